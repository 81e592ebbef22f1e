import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TestContext } from 'vitest';
import { needs, type Sandbox } from './sandbox.ts';

/* The shapes that people's repositories have. Whatever uses git runs through all of them, and must agree with git. */

export interface Checkout {
  path: string;
  /** Plain git, with the sandbox's HOME and variables. It throws if git fails, and drops the last line break. */
  git(...args: string[]): string;
  /** Returns the file's full path. */
  write(file: string, content: string | Uint8Array): string;
  /** Writes the files, and commits only those. */
  commit(message: string, files: Record<string, string>): void;
}

export interface ShapedRepo extends Checkout {
  /** The default branch, which is checked out. */
  branch: string;
  /** Where there is one, it also has the branch `theirs`, which adds `theirs.txt`. */
  origin?: Checkout;
}

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];

/** 5,000 lines, which Git LFS keeps as a pointer of three. */
export const LFS_CONTENT = Array.from({ length: 5000 }, (_, row) => `row ${row}\n`).join('');

/** For any folder, such as a worktree that programa has made. */
export function checkoutAt(box: Sandbox, path: string): Checkout {
  const git = (...args: string[]): string =>
    execFileSync('git', [...IDENTITY, ...args], { cwd: path, env: box.env, encoding: 'utf8', stdio: 'pipe' }).replace(
      /\n$/,
      '',
    );
  const write = (file: string, content: string | Uint8Array): string => {
    mkdirSync(dirname(join(path, file)), { recursive: true });
    writeFileSync(join(path, file), content);
    return join(path, file);
  };
  const commit = (message: string, files: Record<string, string>): void => {
    for (const [file, content] of Object.entries(files)) write(file, content);
    git('add', '--', ...Object.keys(files));
    git('commit', '-m', message);
  };
  return { path, git, write, commit };
}

function empty(box: Sandbox, path: string, branch = 'main'): ShapedRepo {
  mkdirSync(path, { recursive: true });
  const repo = checkoutAt(box, path);
  repo.git('init', '-b', branch);
  return { ...repo, branch };
}

/** Two commits, so that a partial clone lacks something. */
function plain(box: Sandbox, path: string, branch = 'main'): ShapedRepo {
  const repo = empty(box, path, branch);
  repo.commit('First', { 'file.txt': 'zero\n', 'd/inside.txt': 'inside\n', 'e/outside.txt': 'outside\n' });
  repo.commit('Second', { 'file.txt': 'one\n' });
  return repo;
}

function originFor(box: Sandbox, path: string, branch = 'main'): Checkout {
  const origin = plain(box, `${path}-origin`, branch);
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.git('switch', '-c', 'theirs');
  origin.commit('Their work', { 'theirs.txt': 'theirs\n' });
  origin.git('switch', branch);
  return origin;
}

function clone(box: Sandbox, path: string, flags: string[] = [], branch = 'main'): Required<ShapedRepo> {
  const origin = originFor(box, path, branch);
  origin.git('clone', ...flags, `file://${origin.path}`, path);
  return { ...checkoutAt(box, path), branch, origin };
}

/** A bare clone, whose default branch is checked out in the worktree `<path>/main`. */
function bare(box: Sandbox, path: string, gitDirectory: string): ShapedRepo {
  const origin = originFor(box, path);
  origin.git('clone', '--bare', origin.path, gitDirectory);
  const git = (...args: string[]): string => origin.git(`--git-dir=${gitDirectory}`, ...args);
  git('branch', '-D', 'theirs');
  git('config', 'remote.origin.fetch', '+refs/heads/*:refs/remotes/origin/*');
  git('fetch');
  git('worktree', 'add', join(path, 'main'), 'main');
  return { ...checkoutAt(box, join(path, 'main')), branch: 'main', origin };
}

function withLfs(box: Sandbox, path: string, flag: string): ShapedRepo {
  const repo = plain(box, path);
  repo.git('lfs', 'install', flag);
  repo.commit('Add data', { '.gitattributes': '*.csv filter=lfs diff=lfs merge=lfs -text\n', 'data.csv': LFS_CONTENT });
  return repo;
}

/** All but `unborn` have `file.txt` ("one") and `d/inside.txt`. All but `mid-merge` are clean. */
const SHAPES = {
  plain,
  clone,
  'ahead of origin': (box, path) => {
    const repo = clone(box, path);
    repo.commit('Not pushed yet', { 'unpushed.txt': 'unpushed\n' });
    return repo;
  },
  'behind origin': (box, path) => {
    const repo = clone(box, path);
    repo.origin.commit('Not pulled yet', { 'unpulled.txt': 'unpulled\n' });
    repo.git('fetch');
    return repo;
  },
  'default branch master': (box, path) => clone(box, path, [], 'master'),
  'default branch develop': (box, path) => clone(box, path, [], 'develop'),
  'trunk, with no remote': (box, path) => plain(box, path, 'trunk'),
  'bare, in .bare': (box, path) => {
    const repo = bare(box, path, join(path, '.bare'));
    writeFileSync(join(path, '.git'), 'gitdir: ./.bare\n');
    return repo;
  },
  'bare, beside its worktrees': (box, path) => bare(box, path, `${path}.git`),
  partial: (box, path) => clone(box, path, ['--filter=blob:none']),
  sparse: (box, path) => {
    const repo = clone(box, path);
    repo.git('sparse-checkout', 'set', '--cone', 'd');
    return repo;
  },
  /** `lib` is a submodule, with a `file.txt` of its own. */
  submodule: (box, path) => {
    const repo = plain(box, path);
    repo.git('config', '--global', 'protocol.file.allow', 'always');
    repo.git('submodule', 'add', plain(box, `${path}-lib`).path, 'lib');
    repo.git('commit', '-m', 'Add a submodule');
    return repo;
  },
  /** Both keep `data.csv` in Git LFS. */
  LFS: (box, path) => withLfs(box, path, '--skip-repo'),
  'LFS, set up in the repository': (box, path) => withLfs(box, path, '--local'),
  /** The repository's own filter keeps `loud.up` in lower case, and checks it out in upper case. */
  'clean filter': (box, path) => {
    const repo = plain(box, path);
    repo.git('config', 'filter.case.clean', 'tr A-Z a-z');
    repo.git('config', 'filter.case.smudge', 'tr a-z A-Z');
    repo.commit('Add a filter', { '.gitattributes': '*.up filter=case\n', 'loud.up': 'LOUD\n' });
    return repo;
  },
  unborn: empty,
  /** `both.txt` is in conflict. */
  'mid-merge': (box, path) => {
    const repo = plain(box, path);
    repo.git('switch', '-c', 'other');
    repo.commit('One way', { 'both.txt': 'theirs\n' });
    repo.git('switch', 'main');
    repo.commit('Another way', { 'both.txt': 'ours\n' });
    try {
      repo.git('merge', 'other');
    } catch {
      // A conflict is git's failure, and our aim.
    }
    repo.git('rev-parse', '--verify', 'MERGE_HEAD');
    return repo;
  },
} satisfies Record<string, (box: Sandbox, path: string) => ShapedRepo>;

export type Shape = keyof typeof SHAPES;

export const SHAPE_NAMES = Object.keys(SHAPES) as Shape[];

/** Makes a repository at or below `name` in the sandbox's HOME. Call it before the server starts. */
export function shapedRepo(t: TestContext, box: Sandbox, shape: Shape, name = 'repo'): ShapedRepo {
  needs(t, 'git', ...(shape.startsWith('LFS') ? ['git-lfs'] : []));
  // Installing Git LFS may have set it up for the whole machine.
  box.env.GIT_CONFIG_NOSYSTEM = '1';
  return SHAPES[shape](box, join(box.home, name));
}
