import { renameSync } from 'node:fs';
import { realpath, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { isWithin } from '../../../base/paths.ts';
import { errnoOf, messageOf, ProgramaError } from '../../../protocol/errors.ts';
import { isMissing, measure, pruneFolder, removeFolder } from '../../host/disk/disk.ts';
import type { Measure } from '../../host/disk/walk.ts';
import { type Contents, type Occasion, readContents } from './contents.ts';
import {
  findGitDirectory,
  type GitState,
  gitDirectoryOf,
  readGitState,
  saveLooseCommits,
  saveStagedChanges,
} from './git-directory.ts';
import { KeptFolder } from './kept.ts';
import { dropRecord } from './records.ts';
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

/** Where a worktree's folder and its git directory now are. */
interface Moved {
  kept: KeptFolder;
  files?: string;
  git: string;
}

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
  if (removal.hasLooseCommits) await saveLooseCommits(repo, gitDirectory, join(kept.path, 'commits.bundle'));
  if (removal.hasStagedChanges) await saveStagedChanges(repo, gitDirectory, join(kept.path, 'staged.patch'));
  // Nothing is awaited between the two moves, so that nobody sees one without the other.
  const files = removal.hasFiles ? kept.take('files', worktree.path) : undefined;
  try {
    return { kept, files, git: kept.take('git', gitDirectory) };
  } catch (error) {
    if (files) renameSync(files, worktree.path);
    throw error;
  }
}

/** If it fails, the worktree is as it was. */
async function moveAside(removal: Removal): Promise<Moved> {
  const { repo, deleted } = removal;
  const { path, branch, head } = removal.worktree;
  const base = (branch && (await recordedBase(repo.git, branch))) ?? null;
  const { commonDirectory } = repo;
  const kept = await KeptFolder.create({ path, repo: repo.main.path, commonDirectory, branch, head, base, deleted });
  return moveInto(kept, removal).catch(async (error) => {
    // Should the files not have gone back, this is their only copy.
    if (await isMissing(join(kept.path, 'files/'))) await kept.discard();
    throw error;
  });
}

/** Deletes what is replaceable, and the kept folder too if that leaves nothing. */
async function prune(removal: Removal, { kept, files, git }: Moved): Promise<Removed> {
  const { freedBytes, isEmpty } = files
    ? await pruneFolder(files, removal.replaceable, removal.readAt)
    : { freedBytes: 0, isEmpty: true };
  if (removal.unsaved || removal.hasLooseCommits || removal.isInDoubt) return { freedBytes, kept };
  if (isEmpty) return { freedBytes: freedBytes + (await kept.discard()) };
  const gitBytes = await removeFolder(git);
  await rm(join(kept.path, 'git'), { force: true });
  return { freedBytes: freedBytes + gitBytes, kept };
}

/** Deletes a worktree with no further question. Its branch stays. */
export async function deleteWorktree(removal: Removal): Promise<Removed> {
  const { path } = removal.worktree;
  let freedFirst = 0;
  const moved = await moveAside(removal)
    .catch(async (error) => {
      if (errnoOf(error) !== 'ENOSPC') throw error;
      // A full disk is when worktrees are removed. Their build folders make room for the record.
      const buildFolders = removal.replaceable.filter((name) => name.endsWith('/'));
      freedFirst = (await pruneFolder(path, buildFolders, removal.readAt)).freedBytes;
      return moveAside(removal);
    })
    .catch((error) => {
      throw new ProgramaError('unavailable', `cannot remove ${path}: ${messageOf(error)}`, { path });
    });
  await dropRecord(path);
  // The worktree is gone whatever happens now. What cannot be deleted yet goes when the folder expires.
  const { freedBytes, kept } = await prune(removal, moved).catch(() => ({ freedBytes: 0, kept: moved.kept }));
  return { freedBytes: freedFirst + freedBytes, kept };
}
