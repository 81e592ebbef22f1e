import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { expandHome } from '../../../base/paths.ts';
import { allRecords } from './records.ts';
import type { Repo } from './repo.ts';

/** `api`, whether the repository is in `api`, `api.git` or `api/.bare`. */
function projectName({ main }: Repo): string {
  const name = basename(main.path);
  return main.head === null && name.startsWith('.') ? basename(dirname(main.path)) : name.replace(/\.git$/, '');
}

function firstFree(path: string, taken: string[]): string {
  let free = path;
  for (let number = 2; taken.includes(free); number++) free = `${path}-${number}`;
  return free;
}

/** Where a branch's worktree goes. Projects of one name, and branches such as `fix/a` and `fix-a`, get a folder each. */
export async function defaultPath(repo: Repo, directory: string, branch: string): Promise<string> {
  const own = repo.worktrees.map(({ path }) => path);
  const others = (await allRecords())
    .filter((record) => record.repo !== repo.main.path && !own.includes(record.path) && existsSync(record.path))
    .map(({ path }) => dirname(path));
  const project = firstFree(repo.resolve(resolve(homedir(), expandHome(directory), projectName(repo))), others);
  return firstFree(join(project, branch.replace(/[^\p{L}\p{M}\p{N}_.-]/gu, '-')), own);
}
