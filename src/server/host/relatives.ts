import { childPidsOf, readProcFile, readStat } from '../../base/runtime/proc-files.ts';
import { outputOf, wordsOf } from './ps.ts';

export interface Relative {
  pid: number;
  parent: number;
  group: number;
  /** `ps` cannot show where a word with a space in it ends. */
  argv: string[];
}

/** A build may run hundreds of processes. What launches an agent runs a few. */
const MAX_RELATIVES = 32;

interface Table {
  get(pid: number): Relative | undefined;
  childrenOf(pid: number): number[];
}

export async function procTable(): Promise<Table> {
  return {
    get(pid): Relative | undefined {
      const stat = readStat(pid);
      if (!stat) return undefined;
      const argv = (readProcFile(pid, 'cmdline') ?? '').split('\0').filter(Boolean);
      return { pid, parent: stat.parent, group: stat.group, argv };
    },
    childrenOf: (pid) => childPidsOf(pid) ?? [],
  };
}

export async function psTable(): Promise<Table> {
  const text = await outputOf('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=', '-o', 'args=']);
  const all = [...text.matchAll(/^ *(\d+) +(\d+) +(\d+) +(.*)$/gm)].map(([, pid, parent, group, line = '']) => {
    return { pid: Number(pid), parent: Number(parent), group: Number(group), line };
  });
  return {
    get(pid): Relative | undefined {
      const row = all.find((each) => each.pid === pid);
      return row && { pid, parent: row.parent, group: row.group, argv: wordsOf(row.line) };
    },
    childrenOf: (pid) => all.filter(({ parent }) => parent === pid).map((child) => child.pid),
  };
}

export const HAS_EXACT_WORDS = process.platform === 'linux';
const ownTable = HAS_EXACT_WORDS ? procTable : psTable;

/** The command lines of those of these processes that still run. */
export async function relativesAmong(pids: number[], open = ownTable): Promise<Relative[]> {
  const table = await open();
  return pids.flatMap((pid) => table.get(pid) ?? []);
}

/** A process and those above it, nearest first. */
export async function lineageOf(pid: number, open = ownTable): Promise<Relative[]> {
  const table = await open();
  const found: Relative[] = [];
  for (let next = table.get(pid); next && next.pid > 1 && found.length < MAX_RELATIVES; next = table.get(next.parent)) {
    found.push(next);
  }
  return found;
}

/** A process and those below it that share its group, outermost first. */
export async function groupUnder(pid: number, open = ownTable): Promise<Relative[]> {
  const table = await open();
  const top = table.get(pid);
  const found = top ? [top] : [];
  for (const member of found) {
    const children = table.childrenOf(member.pid).slice(0, MAX_RELATIVES - found.length);
    found.push(...children.flatMap((child) => table.get(child) ?? []).filter(({ group }) => group === member.group));
  }
  return found;
}
