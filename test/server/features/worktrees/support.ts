import { lstatSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { repository } from '../../host/git/support.ts';
import type { Api } from '../../support.ts';

/** The paths of the files below a folder, sorted. */
export const filesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => !lstatSync(join(folder, name)).isDirectory())
    .toSorted();

/** A worktree's files and git. */
export function inside(repo: ReturnType<typeof repository>, path: string) {
  const git = (...args: string[]) => repo.git('-C', path, ...args);
  function write(name: string, content = 'text\n') {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
    return name;
  }
  function commit(name = 'work.txt') {
    write(name);
    git('add', '.');
    git('commit', '-m', `Add ${name}`);
  }
  return { path, git, write, commit };
}

/** A repository in which programa makes the worktrees. It ignores `.env`, `node_modules` and `nested`. */
export function project(api: Api, name: string) {
  const repo = repository(api.box, name);
  repo.write('.git/info/exclude', '.env\nnode_modules\nnested\n');
  async function open(branch: string, more = {}) {
    const made = await api.call('worktree.create', { repo: repo.path, branch, ...more });
    return { ...made, ...inside(repo, made.worktree.path) };
  }
  /** With its workspace closed again. Its program never was in the worktree. */
  async function closed(branch: string, more = {}) {
    const made = await open(branch, { cwd: '/', argv: ['cat'], ...more });
    await api.call('workspace.close', { workspace_id: made.workspace_id });
    return made;
  }
  return { ...repo, open, closed };
}
