import { commandName } from './command-name.ts';
import type { Foreground, ProcessBackEnd } from './processes.ts';
import { runProgram } from './run.ts';

/** Empty if the program failed: these two do when the process has gone. */
async function outputOf(file: string, args: string[]): Promise<string> {
  return (await runProgram(file, args)).stdout.trim();
}

const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', '\\': '\\' };

/** lsof escapes control characters and, outside a UTF-8 locale, every byte past ASCII. */
function unescaped(name: string): string {
  return name.replace(/(?:\\x[0-9a-f]{2})+|\\(.)/g, (all, letter: string | undefined) =>
    letter ? (ESCAPES[letter] ?? all) : Buffer.from(all.replaceAll('\\x', ''), 'hex').toString(),
  );
}

async function describe(pid: number): Promise<Foreground | undefined> {
  const [commandLine, files] = await Promise.all([
    outputOf('ps', ['-o', 'args=', '-p', String(pid)]),
    outputOf('lsof', ['-a', '-d', 'cwd', '-Fn', '-p', String(pid)]),
  ]);
  const name = /^n(\/.*)$/m.exec(files)?.[1];
  if (!commandLine) return undefined;
  const args = commandLine.split(' ').slice(1);
  return { pid, command: commandName(commandLine), args, directory: name && unescaped(name) };
}

export const psBackEnd: ProcessBackEnd = {
  async foregroundOf(pid) {
    const group = Number(await outputOf('ps', ['-o', 'tpgid=', '-p', String(pid)]));
    return (group > 0 ? await describe(group) : undefined) ?? describe(pid);
  },

  async childrenOf(pid) {
    const table = await outputOf('ps', ['-A', '-o', 'ppid=', '-o', 'args=']);
    return [...table.matchAll(/^ *(\d+) (.+)$/gm)].flatMap(([, parent, commandLine = '']) =>
      Number(parent) === pid ? [commandName(commandLine.trim())] : [],
    );
  },
};
