import { renameSync } from 'node:fs';
import { readdir, realpath, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import { isWithin } from '../../../base/paths.ts';
import { errnoOf, messageOf, ProgramaError } from '../../../protocol/errors.ts';
import { isMissing, measure, pruneFolder, removeFolder } from '../../host/disk/disk.ts';
import type { Measure } from '../../host/disk/walk.ts';
import { STORE_FOLDER } from '../checkpoints/store.ts';
import { deleteBranch, saveBranch, settingsOf } from './branch.ts';
import { type Contents, type Occasion, readContents } from './contents.ts';
import {
  findGitDirectory,
  type GitState,
  gitDirectoryOf,
  readGitState,
  saveLooseCommits,
  saveStagedChanges,
} from './git-directory.ts';
import { BRANCH_BUNDLE, type Dropped, KeptFolder, LOOSE_BUNDLE, STAGED_PATCH } from './kept.ts';
import { dropRecord, recordOf } from './records.ts';
import { type Repo, recordedBase, type Worktree } from './repo.ts';

/*
 * The one way to delete a worktree. Its folder and its git directory are moved aside, both or neither. Only then is
 * anything deleted, and only what is known to be replaceable. The rest is kept for seven days.
 */

/** Creating, opening and removing take turns, so that none acts on what another is halfway through. */
export const worktreeTurns = pLimit(1);

/** A worktree that may be deleted, and what is in it. */
export interface Removal extends Contents, GitState {
  repo: Repo;
  worktree: Worktree;
  gitDirectory: string;
  hasFiles: boolean;
  /** A file that has changed since is not replaceable after all. */
  readAt: number;
}

export interface Removed {
  freedBytes: number;
  /** Undefined if there was nothing to keep. */
  kept?: KeptFolder;
}

/** Makes a removal a drop: the branch goes too, and enough is kept for `restoreWorktree`. */
export interface Dropping {
  landed: boolean;
  /** The worktree and its branch have gone. Deleting its files may take a while longer. */
  onGone(): void;
}

/** Where a worktree's folder and its git directory now are. */
interface Moved {
  kept: KeptFolder;
  files?: string;
  git: string;
}

/** In a git directory, where `Forecast` keeps its objects. */
export const FORECAST_PREFIX = 'programa-forecast-';

const NO_FILES: Contents = { unsaved: undefined, ignored: [], deleted: [], replaceable: [] };

/** Why not even force may remove it. */
export async function protectionOf(repo: Repo, worktree: Worktree): Promise<string | undefined> {
  const { path, isLocked } = worktree;
  if (worktree === repo.main) return 'is the main checkout';
  if (isLocked) return 'is locked';
  if (isWithin(path, await realpath(homedir()))) return 'holds the home folder';
  const holds = (other: Worktree): boolean => other !== worktree && isWithin(path, other.path);
  return repo.worktrees.some(holds) || isWithin(path, repo.commonDirectory) ? 'holds another worktree' : undefined;
}

/** Changes nothing. It fails for a worktree that must stay. Whether unsaved work may go is up to the caller. */
export async function planRemoval(
  repo: Repo,
  worktree: Worktree,
  occasion: Occasion,
  size?: Measure,
): Promise<Removal> {
  const { path } = worktree;
  const refusal = (why: string): ProgramaError => new ProgramaError('invalid_state', `${path} ${why}`, { path });
  const protection = await protectionOf(repo, worktree);
  if (protection) throw refusal(protection);
  const hasFiles = !(await isMissing(path));
  const gitDirectory = await (hasFiles ? gitDirectoryOf : findGitDirectory)(repo, path);
  if (!gitDirectory) throw refusal('is no longer a worktree of this repository');
  if (hasFiles && (size ?? (await measure(path))).hasMount) throw refusal('holds a mounted volume');
  const state = await readGitState(repo, gitDirectory);
  const readAt = Date.now();
  const contents = hasFiles ? await readContents(path, occasion) : NO_FILES;
  const unsaved = contents.unsaved ?? state.unsaved;
  return { ...contents, ...state, unsaved, repo, worktree, gitDirectory, hasFiles, readAt };
}

async function moveInto(kept: KeptFolder, removal: Removal): Promise<Moved> {
  const { repo, worktree, gitDirectory } = removal;
  if (removal.hasLooseCommits) await saveLooseCommits(repo, gitDirectory, join(kept.path, LOOSE_BUNDLE));
  if (removal.hasStagedChanges) await saveStagedChanges(repo, gitDirectory, join(kept.path, STAGED_PATCH));
  if (kept.record.dropped && worktree.branch) await saveBranch(repo, worktree.branch, join(kept.path, BRANCH_BUNDLE));
  // Nothing is awaited between the two moves, so that nobody sees one without the other.
  const files = removal.hasFiles ? kept.take('files', worktree.path) : undefined;
  try {
    return { kept, files, git: kept.take('git', gitDirectory) };
  } catch (error) {
    if (files) renameSync(files, worktree.path);
    throw error;
  }
}

async function describeDrop({ repo, worktree, gitDirectory }: Removal, { landed }: Dropping): Promise<Dropped> {
  const record = await recordOf(worktree.path, gitDirectory);
  const settings = worktree.branch ? await settingsOf(repo, worktree.branch) : [];
  return { landed, gitName: basename(gitDirectory), settings, task: record && { ...record.task } };
}

/** If it fails, the worktree is as it was. */
async function moveAside(removal: Removal, dropping: Dropping | undefined): Promise<Moved> {
  const { repo, deleted } = removal;
  const { path, branch, head } = removal.worktree;
  const base = (branch && (await recordedBase(repo.git, branch))) ?? null;
  const { commonDirectory } = repo;
  const dropped = dropping && (await describeDrop(removal, dropping));
  const kept = await KeptFolder.create({
    path,
    repo: repo.main.path,
    commonDirectory,
    branch,
    head,
    base,
    deleted,
    dropped,
  });
  return moveInto(kept, removal).catch(async (error) => {
    // Should the files not have gone back, this is their only copy.
    if (await isMissing(join(kept.path, 'files/'))) await kept.discard();
    throw error;
  });
}

/** Deletes what is replaceable, and the kept folder too if that leaves nothing. */
async function prune(removal: Removal, { kept, files, git }: Moved): Promise<Removed> {
  const { dropped } = kept.record;
  // A submodule's `.git` file says where its repository is.
  const replaceable = removal.replaceable.filter((name) => !(dropped && name.endsWith('/.git')));
  const { freedBytes, isEmpty } = files
    ? await pruneFolder(files, replaceable, removal.readAt)
    : { freedBytes: 0, isEmpty: true };
  if (dropped) {
    const own = (await readdir(git)).filter((name) => name === STORE_FOLDER || name.startsWith(FORECAST_PREFIX));
    for (const name of own) await rm(join(git, name), { recursive: true });
    return { freedBytes, kept };
  }
  if (removal.unsaved || removal.hasLooseCommits || removal.isInDoubt) return { freedBytes, kept };
  if (isEmpty) return { freedBytes: freedBytes + (await kept.discard()) };
  const gitBytes = await removeFolder(git);
  await rm(join(kept.path, 'git'), { force: true });
  return { freedBytes: freedBytes + gitBytes, kept };
}

/** Deletes a worktree with no further question. Its branch stays, unless this is a drop. */
export async function deleteWorktree(removal: Removal, dropping?: Dropping): Promise<Removed> {
  const { path, branch, head } = removal.worktree;
  let freedFirst = 0;
  const moved = await moveAside(removal, dropping)
    .catch(async (error) => {
      if (errnoOf(error) !== 'ENOSPC') throw error;
      // A full disk is when worktrees are removed. Their build folders make room for the record.
      const buildFolders = removal.replaceable.filter((name) => name.endsWith('/'));
      freedFirst = (await pruneFolder(path, buildFolders, removal.readAt)).freedBytes;
      return moveAside(removal, dropping);
    })
    .catch((error) => {
      throw new ProgramaError('unavailable', `cannot remove ${path}: ${messageOf(error)}`, { path });
    });
  await dropRecord(path);
  if (dropping && branch && head) await deleteBranch(removal.repo, branch, head);
  dropping?.onGone();
  // The worktree is gone whatever happens now. What cannot be deleted yet goes when the folder expires.
  const { freedBytes, kept } = await prune(removal, moved).catch(() => ({ freedBytes: 0, kept: moved.kept }));
  return { freedBytes: freedFirst + freedBytes, kept };
}
