import { allPids, descriptorLinks, readLinks, readStat } from '../../base/runtime/proc-files.ts';
import { unescaped } from './ps.ts';
import { runProgram } from './run.ts';

/** A process, with its working directory, its program and its open files. */
export interface PathUser {
  pid: number;
  command: string;
  paths: string[];
}

const LSOF_TIMEOUT_MS = 60_000;

export async function procPathUsers(): Promise<PathUser[]> {
  const users: PathUser[] = [];
  for (const pid of allPids()) {
    const targets = await readLinks(pid, ['cwd', 'exe', ...(await descriptorLinks(pid))]);
    const paths = targets.filter((target) => target.startsWith('/'));
    if (paths.length > 0) users.push({ pid, command: readStat(pid)?.name ?? '', paths });
  }
  return users;
}

export async function lsofPathUsers(): Promise<PathUser[]> {
  const { exitCode, stdout } = await runProgram('lsof', ['-nPw', '-Fcn'], { timeout: LSOF_TIMEOUT_MS });
  if (exitCode === undefined || !stdout) throw new Error('lsof did not list the open files');
  return stdout.split(/^(?=p)/m).map((block) => ({
    pid: Number.parseInt(block.slice(1), 10),
    command: /^c(.*)$/m.exec(block)?.[1] ?? '',
    paths: [...block.matchAll(/^n(\/.*)$/gm)].map(([, name = '']) => unescaped(name)),
  }));
}

/** Every process that we may look at. It throws if the system cannot tell. */
export const pathUsers = process.platform === 'linux' ? procPathUsers : lsofPathUsers;
