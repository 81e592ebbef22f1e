import { promises, readdirSync, readFileSync } from 'node:fs';

/** Processes end, and other users' are closed to us, at any moment. */
export function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const readProcFile = (pid: number, name: string): string | undefined =>
  attempt(() => readFileSync(`/proc/${pid}/${name}`, 'utf8'));

interface Stat {
  name: string;
  /** It has ended, and waits for its parent to collect it. */
  isZombie: boolean;
  parent: number;
  group: number;
  session: number;
  terminal: string | undefined;
  foregroundGroup: number;
  startTicks: number;
}

export function readStat(pid: number): Stat | undefined {
  const stat = readProcFile(pid, 'stat');
  if (!stat) return undefined;
  // The name, in parentheses, may itself hold spaces and parentheses.
  const end = stat.lastIndexOf(')');
  const fields = stat.slice(end + 2).split(' ');
  return {
    name: stat.slice(stat.indexOf('(') + 1, end),
    // The state is that of the first thread. Others may still run, and hold its files and sockets.
    isZombie: fields[0] === 'Z' && Number(fields[17]) <= 1,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    terminal: fields[4] === '0' ? undefined : fields[4],
    foregroundGroup: Number(fields[5]),
    startTicks: Number(fields[19]),
  };
}

/** Undefined on a kernel that is built without this file. */
export function childPidsOf(pid: number): number[] | undefined {
  return readProcFile(pid, `task/${pid}/children`)?.split(' ').filter(Boolean).map(Number);
}

/** What each of these links of a process points to. It is empty for one that has just closed. */
export function readLinks(pid: number, names: string[]): Promise<string[]> {
  return Promise.all(names.map((name) => promises.readlink(`/proc/${pid}/${name}`).catch(() => '')));
}

/** The names of the links to its open files. */
export async function descriptorLinks(pid: number): Promise<string[]> {
  return (await promises.readdir(`/proc/${pid}/fd`).catch(() => [])).map((fd) => `fd/${fd}`);
}

export const allPids = (): number[] => (attempt(() => readdirSync('/proc')) ?? []).map(Number).filter(Boolean);
