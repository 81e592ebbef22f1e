import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { inBatches } from '../../../base/scheduling/batches.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { buildFolderOf, foldersOf } from '../../host/disk/files.ts';
import { locateRepository } from '../../host/git/locate.ts';
import { Git, type GitOptions } from '../../host/git/run.ts';
import { type RawPath, readablePath } from '../../host/git/work-tree.ts';
import { causeOf, GIT_TIMEOUT_MS, gitOutput, outputOf } from './repo.ts';

/* Sorts the files of a worktree and its submodules by whether git or a build can bring them back. */

export interface Contents {
  /** What is in no commit, in words. */
  unsaved: string | undefined;
  hasStagedChanges?: boolean;
  /** Git-ignored files and folders outside build folders. */
  ignored: string[];
  /** Tracked files that are not there. */
  deleted: string[];
  /** Unchanged tracked files, and what is ignored in build folders. A folder ends in a slash. All else must be kept. */
  replaceable: RawPath[];
}

/** Only for a removal that was asked for does git run the filters that the repository's own configuration names. */
export type Occasion = 'asked' | 'looking';

interface IndexEntry {
  name: RawPath;
  isSubmodule: boolean;
  /** Git has been told not to look for changes in it. */
  isOverlooked: boolean;
}

const STATUS = ['--porcelain', '-z', '--no-renames', '--untracked-files=normal', '--ignored=matching'];
/** A monitor may not have heard of the last change yet. Submodules are read one by one. */
const STATUS_WITH_FILTERS = ['-c', 'core.fsmonitor=', '--no-optional-locks', 'status', '--ignore-submodules=dirty'];
/** A filter may leave things out of a commit, such as a notebook's output. LFS does not. */
const FILTERED = ['-z', '--', ':(exclude,attr:!filter)', ':(exclude,attr:filter=lfs)'];

const NOT_COMPARED = "has files that only the repository's own git filter can compare";

const recordsOf = (output: string): string[] => output.split('\0').filter(Boolean);

function indexEntry(record: string): IndexEntry {
  const name = record.slice(record.indexOf('\t') + 1);
  return { name, isSubmodule: record.startsWith('160000', 2), isOverlooked: /^[a-zS]/.test(record) };
}

/** What `git status` says nothing of, in words. */
async function unseenWork(root: string, index: IndexEntry[], folders: Set<RawPath>): Promise<string | undefined> {
  const isThere = (name: RawPath): boolean => existsSync(join(root, readablePath(name)));
  const present = new Set(['.']);
  let found: string | undefined;
  await inBatches(folders, (folder) => {
    if (isThere(folder)) present.add(folder);
    if (isThere(`${folder}/.git`)) found ??= `has another repository in ${readablePath(folder)}`;
  });
  // A sparse checkout overlooks thousands of files, in a few folders that are not there.
  const overlooked = index.find(
    ({ name, isOverlooked }) => isOverlooked && present.has(dirname(name)) && isThere(name),
  );
  return found ?? (overlooked && `has a file whose changes git overlooks: ${readablePath(overlooked.name)}`);
}

/** Whether every change may be only the effect of a filter that did not run. */
async function needsFilter(git: Git, status: string[], options: GitOptions): Promise<boolean> {
  if (git.disabledFilters.length === 0) return false;
  const users = git.disabledFilters.map((name) => `:(attr:filter=${name})`);
  const filtered = new Set(recordsOf((await git.run('ls-files', ['-z', '--', ...users], options)).stdout));
  return status.every((entry) => entry.startsWith('!') || (entry.startsWith(' M') && filtered.has(entry.slice(3))));
}

async function readSubmodule(root: string, name: RawPath, occasion: Occasion): Promise<Contents | undefined> {
  const folder = readablePath(name);
  const path = join(root, folder);
  if ((await readdir(path).catch(() => [])).length === 0) return undefined;
  const found = await locateRepository(path);
  if (found?.root !== path || found.gitDirectory === join(path, '.git')) {
    return { unsaved: `has files in ${folder} that it does not track`, ignored: [], deleted: [], replaceable: [] };
  }
  const { unsaved, ignored, deleted, replaceable } = await readContents(path, occasion);
  return {
    unsaved: unsaved && `${unsaved}, in the submodule ${folder}`,
    ignored: ignored.map((inner) => `${folder}/${inner}`),
    deleted: deleted.map((inner) => `${folder}/${inner}`),
    replaceable: replaceable.map((inner) => `${name}/${inner}`),
  };
}

/** If git cannot tell, all counts as unsaved. */
export const readContents = (root: string, occasion: Occasion): Promise<Contents> =>
  sortFiles(root, occasion).catch((error: unknown) => ({
    unsaved: `has files that git could not check (${messageOf(error)})`,
    ignored: [],
    deleted: [],
    replaceable: ['.git'],
  }));

async function sortFiles(root: string, occasion: Occasion): Promise<Contents> {
  const git = await Git.open(root);
  // Else `core.worktree` could make git speak of another folder than the one that we would delete.
  const options = { env: { GIT_WORK_TREE: root }, encoding: 'latin1', timeout: GIT_TIMEOUT_MS } as const;
  const index = recordsOf(await gitOutput(git, 'ls-files', ['--stage', '-v', '-z'], options)).map(indexEntry);
  const filtered = recordsOf(await gitOutput(git, 'ls-files', FILTERED, options));
  const status = await (occasion === 'asked'
    ? git.runAsUser([...STATUS_WITH_FILTERS, ...STATUS], options)
    : git.run('status', STATUS, options));
  // Of a folder that it cannot read, git only warns.
  if (/could not open directory/.test(status.stderr)) throw new Error(causeOf(status));
  const entries = recordsOf(outputOf('status', status));
  const namesWith = (code: RegExp): RawPath[] => entries.filter((entry) => code.test(entry)).map((e) => e.slice(3));
  const [ignored, changed] = [namesWith(/^!/), namesWith(/^[^!]/)];

  const folders = new Set<RawPath>();
  await inBatches(index, ({ name }) => {
    for (const folder of foldersOf(name)) folders.add(folder);
  });
  // A folder with tracked files is source, whatever its name.
  const isBuilt = (name: RawPath): boolean => {
    const folder = buildFolderOf(name);
    return folder !== undefined && !folders.has(folder.slice(0, -1));
  };
  const differing = new Set([...changed, ...filtered]);
  const unchanged = index.filter((entry) => !entry.isSubmodule && !entry.isOverlooked && !differing.has(entry.name));
  const changes =
    occasion === 'looking' && (await needsFilter(git, entries, options)) ? NOT_COMPARED : 'has uncommitted changes';
  const parts: Contents[] = [
    {
      unsaved: changed.length > 0 ? changes : await unseenWork(root, index, folders),
      ignored: ignored.filter((name) => !isBuilt(name)).map(readablePath),
      deleted: namesWith(/^(D | D|[AMT]D)/).map(readablePath),
      replaceable: ['.git', ...unchanged.map(({ name }) => name), ...ignored.filter(isBuilt)],
    },
  ];
  for (const { name, isSubmodule } of index) {
    const inner = isSubmodule && (await readSubmodule(root, name, occasion));
    if (inner) parts.push(inner);
  }
  return {
    unsaved: parts.find(({ unsaved }) => unsaved)?.unsaved,
    hasStagedChanges: namesWith(/^[ADMT]/).length > 0,
    ignored: parts.flatMap((part) => part.ignored),
    deleted: parts.flatMap((part) => part.deleted),
    replaceable: parts.flatMap((part) => part.replaceable),
  };
}
