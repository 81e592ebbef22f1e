import { commitOf } from '../../../host/git/branches.ts';
import type { Git, GitOptions } from '../../../host/git/run.ts';
import { GIT_TIMEOUT_MS, gitOutput } from '../../worktrees/repo.ts';
import { type Base, LOCAL } from '../base.ts';
import { recordsOf } from './commit.ts';
import type { Snapshot } from './snapshot.ts';

/* How a task stands against its base. It only looks, so it runs none of the repository's programs. */

/** How many of the base's commits are tried as the one that took the task in. */
const MAX_CANDIDATES = 20;
const MAKES_A_COMMIT = /^(commit|cherry-pick|revert|am)\b/;

export interface Standing {
  additions: number;
  deletions: number;
  ahead: number;
  behind: number;
  /** The files that it changes. */
  files: string[];
  /** The ref that has its work: the base, or the base's copy of a remote. */
  mergedIn?: string;
  /** The files in which it conflicts with its base. */
  conflicts: string[];
}

export interface Merge {
  tree: string;
  isClean: boolean;
  conflicts: string[];
}

/** `merge-tree --write-tree` came with git 2.38. */
export async function canForecast(git: Git): Promise<boolean> {
  return (await git.run('merge-tree', ['-h'])).stdout.includes('--write-tree');
}

/** Undefined if git cannot tell: it is too old, a partial clone lacks a file, or the two share no history. */
export async function tryMerge(
  git: Git,
  ours: string,
  theirs: string,
  objects: GitOptions,
): Promise<Merge | undefined> {
  const args = ['--name-only', '--no-messages', '-z', ours, theirs];
  const { exitCode = 2, stdout } = await git.run('merge-tree', args, { timeout: GIT_TIMEOUT_MS, ...objects });
  const [tree, ...conflicts] = recordsOf(stdout);
  if (exitCode > 1 || !tree) return undefined;
  // A merge driver of the repository's own does not run here, and git takes that for a conflict.
  const driven =
    conflicts.length > 0 && git.repositorySets(/^merge\..*\.driver$/s) ? await withOwnDriver(git, conflicts) : [];
  return { tree, isClean: exitCode === 0, conflicts: conflicts.filter((file) => !driven.includes(file)) };
}

async function withOwnDriver(git: Git, files: string[]): Promise<string[]> {
  const { stdout } = await git.run('check-attr', ['--stdin', '-z', 'merge'], { input: Buffer.from(files.join('\0')) });
  const pairs = [...stdout.matchAll(/([^\0]+)\0merge\0([^\0]*)\0/g)];
  return pairs.flatMap(([, file = '', name]) => (git.setting(`merge.${name}.driver`) === undefined ? [] : file));
}

/** The base's copies of remotes, where a pull request is merged before the base itself has it. */
export const copiesOf = (git: Git, { ref }: Base): string[] =>
  ref.startsWith(LOCAL) ? git.remotes.map((remote) => `refs/remotes/${remote}/${ref.slice(LOCAL.length)}`) : [];

/** A branch with nothing that its base lacks may be merged, or may be new. Its reflog tells which. */
async function hasCommitted(git: Git): Promise<boolean> {
  const entries = (await git.run('log', ['--walk-reflogs', '--format=%gs', 'HEAD', '--'])).stdout.split('\n');
  // `git worktree add` and `git stash` reset to HEAD, which moves nothing.
  const last = entries.find((entry) => MAKES_A_COMMIT.test(entry) || /^reset: moving to (?!HEAD$)/.test(entry));
  return MAKES_A_COMMIT.test(last ?? '');
}

/** Whether merging the task would add nothing to the target, or would have added nothing at some time since they parted. */
async function holds(git: Git, target: string, work: string, files: string[], objects: GitOptions): Promise<boolean> {
  const args = ['-z', '--first-parent', '--reverse', '--name-only', '--no-renames', '--diff-merges=first-parent'];
  const log = await gitOutput(git, 'log', [...args, '--format=%x01%H %T', target, `^${work}`, '--'], objects);
  const wanted = new Set(files);
  const untouched = new Set(files);
  let tries = 0;
  for (const entry of log.split('\x01').slice(1)) {
    const [ids = '', ...names] = entry.replace('\0\n', '\0').split('\0');
    const touched = names.filter((name) => wanted.has(name));
    for (const name of touched) untouched.delete(name);
    if (touched.length === 0 || untouched.size > 0) continue;
    const [commit = '', tree] = ids.split(' ');
    const merge = await tryMerge(git, commit, work, objects);
    if (merge?.isClean && merge.tree === tree) return true;
    if (++tries === MAX_CANDIDATES) break;
  }
  return false;
}

export async function measureStanding(
  git: Git,
  work: Pick<Snapshot, 'head' | 'commit'>,
  base: Base,
  objects: GitOptions,
): Promise<Standing> {
  const counts = await gitOutput(git, 'rev-list', ['--left-right', '--count', `${work.head}...${base.commit}`, '--']);
  const [ahead = 0, behind = 0] = counts.split('\t').map(Number);
  const numstat = await gitOutput(
    git,
    'diff',
    ['--numstat', '-z', '-M', `${base.commit}...${work.commit}`, '--'],
    objects,
  );
  const standing: Standing = { additions: 0, deletions: 0, ahead, behind, files: [], conflicts: [] };
  for (const [, added, deleted, from, to, file] of numstat.matchAll(
    /(\S+)\t(\S+)\t(?:\0([^\0]+)\0([^\0]+)|([^\0]+))\0/g,
  )) {
    standing.additions += Number(added) || 0;
    standing.deletions += Number(deleted) || 0;
    standing.files.push(...[from, to, file].flatMap((name) => name ?? []));
  }
  const { files } = standing;
  if (files.length === 0)
    return ahead === 0 && (await hasCommitted(git)) ? { ...standing, mergedIn: base.ref } : standing;
  if (behind > 0 && (await holds(git, base.commit, work.commit, files, objects)))
    return { ...standing, mergedIn: base.ref };
  for (const ref of copiesOf(git, base)) {
    const copy = await commitOf(git, ref);
    if (!copy || copy === base.commit) continue;
    const hasAll = (await gitOutput(git, 'rev-list', ['-1', work.commit, `^${copy}`, '--'], objects)) === '';
    if (hasAll ? await hasCommitted(git) : await holds(git, copy, work.commit, files, objects)) {
      return { ...standing, mergedIn: ref };
    }
  }
  const merge = behind > 0 ? await tryMerge(git, base.commit, work.commit, objects) : undefined;
  return { ...standing, conflicts: merge?.conflicts ?? [] };
}
