import { commandName } from './command-name.ts';
import type { Foreground, ProcessBackEnd } from './processes.ts';
import { runProgram } from './run.ts';

/** Empty if the program failed: these two do when the process has gone. */
async function outputOf(file: string, args: string[]): Promise<string> {
  return (await runProgram(file, args)).stdout.trim();
}

async function describe(pid: number): Promise<Foreground | undefined> {
  const [commandLine, files] = await Promise.all([
    outputOf('ps', ['-o', 'args=', '-p', String(pid)]),
    outputOf('lsof', ['-a', '-d', 'cwd', '-Fn', '-p', String(pid)]),
  ]);
  return commandLine ? { pid, command: commandName(commandLine), directory: /^n(\/.*)$/m.exec(files)?.[1] } : undefined;
}

export const psBackEnd: ProcessBackEnd = {
  async foregroundOf(pid) {
    const group = Number(await outputOf('ps', ['-o', 'tpgid=', '-p', String(pid)]));
    return (group > 0 ? await describe(group) : undefined) ?? describe(pid);
  },
};
