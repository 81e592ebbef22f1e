import { ProgramaError } from '../../protocol/errors.ts';
import { packagePath } from '../../protocol/paths.ts';
import { runProgram } from '../machine/run.ts';
import type { Measure } from './walk.ts';
import type { WalkJob } from './walker.ts';

/* The server's end of the walker. Paths have no links in them. */

const TIMEOUT_MS = { measure: 60_000, remove: 3_600_000, empty: 3_600_000 };

async function walk<Outcome>(job: WalkJob, path: string, cancelSignal?: AbortSignal): Promise<Outcome> {
  const args = [packagePath('dist', 'walker.cjs'), job, path];
  const options = { cwd: '/', timeout: TIMEOUT_MS[job], cancelSignal };
  const { exitCode, stdout, stderr } = await runProgram(process.execPath, args, options);
  if (exitCode === 0) return JSON.parse(stdout);
  throw new ProgramaError('unavailable', `cannot ${job} ${path}: ${stderr || 'it took too long'}`, { path });
}

export const UNMEASURED: Measure = { bytes: 0, isPartial: true, hasMount: false, changedAt: 0, buildFolders: {} };

/** A folder that cannot be measured counts as just changed. */
export const measure = (path: string, signal?: AbortSignal): Promise<Measure> =>
  walk<Measure>('measure', path, signal).catch(() => ({ ...UNMEASURED, changedAt: Date.now() }));

export const sizeFields = ({ bytes, isPartial }: Measure): { size_bytes: number; size_partial: boolean } => ({
  size_bytes: bytes,
  size_partial: isPartial,
});

/* These return the bytes freed. They cannot be cancelled, which would leave half a folder. */
export const removeFolder = (path: string): Promise<number> => walk('remove', path);
export const emptyFolder = (path: string): Promise<number> => walk('empty', path);
