import { allPids, descriptorLinks, readLinks, readStat } from '../../base/runtime/proc-files.ts';
import { unescaped } from './ps.ts';
import { runnerPid, runProgram } from './run.ts';

/** A process, with its working directory, its program and its open files. */
export interface PathUser {
  pid: number;
  parent: number;
  command: string;
  paths: string[];
}

const LSOF_TIMEOUT_MS = 60_000;

export async function procPathUsers(): Promise<PathUser[]> {
  const users: PathUser[] = [];
  for (const pid of allPids()) {
    const targets = await readLinks(pid, ['cwd', 'exe', ...(await descriptorLinks(pid))]);
    const paths = targets.filter((target) => target.startsWith('/'));
    const stat = paths.length > 0 && readStat(pid);
    if (stat) users.push({ pid, parent: stat.parent, command: stat.name, paths });
  }
  return users;
}

export async function lsofPathUsers(): Promise<PathUser[]> {
  const { exitCode, stdout } = await runProgram('lsof', ['-nPw', '-FRcn'], { timeout: LSOF_TIMEOUT_MS });
  if (exitCode === undefined || !stdout) throw new Error('lsof did not list the open files');
  return stdout.split(/^(?=p)/m).map((block) => ({
    pid: Number.parseInt(block.slice(1), 10),
    parent: Number(/^R(\d+)$/m.exec(block)?.[1]),
    command: /^c(.*)$/m.exec(block)?.[1] ?? '',
    paths: [...block.matchAll(/^n(\/.*)$/gm)].map(([, name = '']) => unescaped(name)),
  }));
}

/** Every process that we may look at, except the server's own git. It throws if the system cannot tell. */
export async function pathUsers(): Promise<PathUser[]> {
  const users = await (process.platform === 'linux' ? procPathUsers() : lsofPathUsers());
  return users.filter(({ parent, command }) => parent !== runnerPid() || command !== 'git');
}
