import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isWithin } from '../../../base/paths.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { Core } from '../../core/core.ts';
import type { Measure } from '../../host/disk/walk.ts';
import { defaultBranches } from '../../host/git/branches.ts';
import { allSpots } from '../../model/state.ts';
import { isOurs, lastUse } from '../worktrees/records.ts';
import { planRemoval, protectionOf, type Removal } from '../worktrees/remove.ts';
import { gitOutput, type Repo, type Worktree } from '../worktrees/repo.ts';
import { type Obstacle, type Users, useOf } from './obstacle.ts';

/** What a person may waive. Nothing waives open, busy, dirty or unmerged. */
export interface Waivers {
  include_external?: boolean;
  ignore_grace_period?: boolean;
}

export type Verdict = { ignored: string[] } & ({ obstacle: Obstacle } | { obstacle?: undefined; removal: Removal });

export interface Case {
  repo: Repo;
  worktree: Worktree;
  size: Measure;
}

const HOUR_MS = 3_600_000;

export function isOpen({ state }: Core, path: string): boolean {
  return allSpots(state).some(
    ({ workspace, surface }) => workspace.worktreePath === path || isWithin(path, surface.directory),
  );
}

/** Whether a default branch holds all its commits. */
async function isMerged({ git }: Repo, { head, branch }: Worktree): Promise<boolean> {
  const targets = (await defaultBranches(git)).filter((ref) => ref !== `refs/heads/${branch}`);
  return targets.length > 0 && (await gitOutput(git, 'for-each-ref', [`--contains=${head}`, ...targets])) !== '';
}

async function isRecent({ settings }: Core, { worktree, size }: Case, gitDirectory: string): Promise<boolean> {
  const graceMs = settings.values['worktrees.autoRemoveAfterHours'] * HOUR_MS;
  const logs = ['HEAD', 'logs/HEAD'].map((name) => stat(join(gitDirectory, name)).catch(() => undefined));
  const times = (await Promise.all(logs)).map((stats) => stats?.mtimeMs ?? 0);
  return graceMs > 0 && Date.now() - Math.max(size.changedAt, await lastUse(worktree.path), ...times) < graceMs;
}

async function judge(core: Core, subject: Case, waivers: Waivers, users: Users): Promise<Verdict> {
  const { repo, worktree, size } = subject;
  const { path } = worktree;
  let ignored: string[] = [];
  const keep = (blocker: Obstacle['blocker'], reason: string): Verdict => ({ obstacle: { blocker, reason }, ignored });

  if (isOpen(core, path)) return keep('open', 'is open');
  const protection = await protectionOf(repo, worktree);
  if (protection) return keep('busy', protection);
  const use = await useOf(path, size, users);
  if (use) return keep(use.blocker, use.reason);
  const merged = await isMerged(repo, worktree);
  // The files are looked at last, as close to their removal as can be.
  const removal = await planRemoval(repo, worktree, 'looking', size);
  const { gitDirectory, unsaved } = removal;
  ({ ignored } = removal);
  if (unsaved) return keep('dirty', unsaved);
  if (!merged || removal.hasLooseCommits) return keep('unmerged', 'has unmerged commits');
  if (isOpen(core, path)) return keep('open', 'is open');
  if (!waivers.include_external && !(await isOurs(path, gitDirectory))) {
    return keep('external', 'was not created by programa');
  }
  if (waivers.ignore_grace_period) return { ignored, removal };
  if (ignored.length > 0) return keep('ignored_files', `has ignored files, such as ${ignored[0]}`);
  return (await isRecent(core, subject, gitDirectory)) ? keep('too_new', 'was used recently') : { ignored, removal };
}

/** The first reason to keep a worktree, with those that cannot be waived first. Any doubt is one. */
export function judgeWorktree(core: Core, subject: Case, waivers: Waivers, users: Users): Promise<Verdict> {
  return judge(core, subject, waivers, users).catch((error: unknown) => ({
    obstacle: { blocker: 'dirty', reason: `could not be checked: ${messageOf(error)}` },
    ignored: [],
  }));
}
