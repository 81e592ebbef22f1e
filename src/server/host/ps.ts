import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { listeningByLsof } from './listening.ts';
import type { Foreground, ProcessBackEnd, ProcessDetails, ProcessRow } from './process-table.ts';
import { commandName, hangUpFrom, ProcessTable } from './process-table.ts';
import { runProgram } from './run.ts';

/** Empty if the program failed: these two do when the process has gone. */
export async function outputOf(file: string, args: string[]): Promise<string> {
  return (await runProgram(file, args)).stdout.trim();
}

const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', '\\': '\\' };

/** lsof escapes control characters and, outside a UTF-8 locale, every byte past ASCII. */
export function unescaped(name: string): string {
  return name.replace(/(?:\\x[0-9a-f]{2})+|\\(.)/g, (all, letter: string | undefined) =>
    letter ? (ESCAPES[letter] ?? all) : Buffer.from(all.replaceAll('\\x', ''), 'hex').toString(),
  );
}

/** No path is cut into more pieces than this. */
const MAX_PIECES = 8;

/** `ps` joins arguments with spaces. Pieces that together name a file, as under `Application Support`, are joined again. */
export function wordsOf(commandLine: string): string[] {
  const pieces = commandLine.trim().split(' ');
  const words: string[] = [];
  while (pieces.length > 0) {
    let count = pieces[0]?.startsWith('/') ? Math.min(MAX_PIECES, pieces.length) : 1;
    while (count > 1 && !existsSync(pieces.slice(0, count).join(' '))) count--;
    words.push(pieces.splice(0, count).join(' '));
  }
  return words;
}

async function describe(pid: number): Promise<Foreground | undefined> {
  const [commandLine, files] = await Promise.all([
    outputOf('ps', ['-o', 'args=', '-p', String(pid)]),
    outputOf('lsof', ['-a', '-d', 'cwd', '-Fn', '-p', String(pid)]),
  ]);
  const name = /^n(\/.*)$/m.exec(files)?.[1];
  if (!commandLine) return undefined;
  const [program = '', ...args] = wordsOf(commandLine);
  return { pid, command: commandName(program), args, directory: name && unescaped(name) };
}

const columns = (...names: string[]): string[] => names.flatMap((name) => ['-o', `${name}=`]);

/** `lstart` is five words, like `Fri Dec 25 04:12:10 2026`. */
const TABLE_LINE = /^ *(\d+) +(\d+) +(\d+) +(-?\d+) +([^Z ]\S*) +(\S+) +((?:\S+ +){4}\d+) +(.*)$/gm;

async function table(): Promise<ProcessTable> {
  const args = ['-A', ...columns('pid', 'ppid', 'pgid', 'uid', 'stat', 'tty', 'lstart', 'comm')];
  const { stdout } = await runProgram('ps', args, { env: { LC_ALL: 'C', TZ: 'UTC' } });
  const rows = [...stdout.matchAll(TABLE_LINE)].map(
    ([, pid, parent, group, uid, stat = '', terminal = '', start, name = '']): ProcessRow => ({
      pid: Number(pid),
      parentPid: Number(parent),
      groupId: Number(group),
      leadsSession: stat.includes('s'),
      uid: Number(uid),
      name: basename(name.trim()),
      terminal: terminal.startsWith('?') ? undefined : terminal,
      startTime: Date.parse(`${start} UTC`),
    }),
  );
  return new ProcessTable(rows);
}

async function detailsOf(pid: number, variableNames: string[]): Promise<ProcessDetails | undefined> {
  const only = ['-p', String(pid)];
  const [commandLine, withEnvironment, signals, files] = await Promise.all([
    outputOf('ps', ['-ww', ...columns('args'), ...only]),
    outputOf('ps', ['eww', ...columns('args'), ...only]),
    outputOf('ps', [...columns('ignored', 'caught'), ...only]),
    outputOf('lsof', ['-a', '-d', '0,txt', '-Fftn', ...only]),
  ]);
  if (!commandLine) return undefined;
  // `ps` cannot show where a value with a space in it ends.
  const environment = withEnvironment.slice(commandLine.length);
  const valueFor = (name: string): string | undefined => new RegExp(` ${name}=(\\S*)`).exec(environment)?.[1];
  const executable = /^ftxt\nt.*\nn(.*)$/m.exec(files)?.[1];
  const [, ignored, caught] = /^([\da-f]+) +([\da-f]+)$/i.exec(signals) ?? [];
  return {
    commandLine,
    executable: executable && unescaped(executable),
    variables: Object.fromEntries(variableNames.map((name) => [name, valueFor(name)])),
    readsPipe: /^f0\nt(FIFO|PIPE|unix)$/m.test(files),
    hangUp: hangUpFrom(ignored, caught),
  };
}

export const psBackEnd: ProcessBackEnd = {
  table,
  listeningOf: listeningByLsof,
  detailsOf,

  async foregroundOf(pid) {
    const group = Number(await outputOf('ps', ['-o', 'tpgid=', '-p', String(pid)]));
    return (group > 0 ? await describe(group) : undefined) ?? describe(pid);
  },

  async childrenOf(pid) {
    const table = await outputOf('ps', ['-A', '-o', 'ppid=', '-o', 'args=']);
    return [...table.matchAll(/^ *(\d+) (.+)$/gm)].flatMap(([, parent, commandLine = '']) =>
      Number(parent) === pid ? [commandName(wordsOf(commandLine)[0] ?? '')] : [],
    );
  },
};
