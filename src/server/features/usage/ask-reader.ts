import { packagePath } from '../../../base/paths.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { type RunOptions, runProgram } from '../../host/run.ts';
import type { ReaderJobs } from './reader.ts';

/** Runs a job in a reader process of its own. */
export async function askReader<Name extends keyof ReaderJobs>(
  name: Name,
  args: Parameters<ReaderJobs[Name]>,
  options: RunOptions = {},
): Promise<Awaited<ReturnType<ReaderJobs[Name]>>> {
  const words = [packagePath('dist', 'usage-reader.cjs'), name, ...args.map((arg) => JSON.stringify(arg))];
  const { exitCode, stdout, stderr } = await runProgram(process.execPath, words, options);
  if (exitCode !== 0) throw new ProgramaError('unavailable', `cannot read usage: ${stderr || 'it took too long'}`);
  return JSON.parse(stdout).result;
}
