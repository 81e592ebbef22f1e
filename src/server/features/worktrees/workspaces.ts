import { basename, resolve } from 'node:path';
import { resolveLinks } from '../../../base/files/text-file.ts';
import { isWithin } from '../../../base/paths.ts';
import type { Core } from '../../core/core.ts';
import { type LaunchParams, openWorkspace, type WorkspaceSeed } from '../../core/surfaces/open.ts';
import { locateRepository } from '../../host/git/locate.ts';
import type { Target } from '../../model/find.ts';
import { nestNew } from '../../model/nesting.ts';
import { removeWorkspace } from '../../model/remove.ts';
import type { InWorkspace, State, Surface, WorkspaceTask } from '../../model/state.ts';
import { allSpots, allWorkspaces, focusedSurface } from '../../model/state.ts';
import { isActive } from '../agents/claims.ts';
import { allHelpers } from '../agents/helpers.ts';
import { applyLayout } from '../layouts/apply.ts';
import type { SavedLayout } from '../layouts/format.ts';
import type { Repo, Worktree } from './repo.ts';

/* The workspaces of worktrees. */

export type OpenedWorktree = InWorkspace & { warning?: string };

/** The workspace that was opened for it, wherever its terminals have gone since. */
export const ownWorkspace = (state: State, path: string): InWorkspace | undefined =>
  allWorkspaces(state).find(({ workspace }) => workspace.worktreePath === path);

/** A tab whose agent, or a subagent of it, is in mid-turn: one that closes with the worktree, or that works in it. */
export function workingAgentIn({ state, terminals }: Core, path: string): Surface | undefined {
  // A spawned helper counts as working until someone says otherwise, so it goes by its tab's own agent.
  const subagents = allHelpers(state).filter((helper) => helper.source !== 'socket' && isActive(helper));
  return allSpots(state).find(({ workspace, surface }) => {
    const { status, session } = surface.agent;
    if (!(status && isActive(status)) && !subagents.some(({ surfaceId }) => surfaceId === surface.id)) return false;
    const directories = [terminals.directoryOf(surface), session?.cwd ?? '/'];
    return workspace.worktreePath === path || directories.some((each) => isWithin(path, resolveLinks(each).target));
  })?.surface;
}

export interface Occupant extends InWorkspace {
  /** Of the worktree that it was opened for, or else that its focused tab is in. */
  root: string | undefined;
}

export async function occupants({ state, terminals }: Core): Promise<Occupant[]> {
  const found = await Promise.all(
    allWorkspaces(state).map(async (at) => {
      const { workspace } = at;
      const directory = terminals.directoryOf(focusedSurface(workspace));
      return [workspace, workspace.worktreePath ?? (await locateRepository(directory))?.root] as const;
    }),
  );
  // Workspaces may have closed or moved meanwhile.
  const roots = new Map(found);
  return allWorkspaces(state).map((at) => ({ ...at, root: roots.get(at.workspace) }));
}

export function occupantOf(all: Occupant[], path: string): Occupant | undefined {
  return all.find(({ workspace }) => workspace.worktreePath === path) ?? all.find(({ root }) => root === path);
}

/** What a worktree is nested under: a workspace of the caller's window that is in the main checkout, its own first. */
export function parentAmong(all: Occupant[], repo: Repo, caller: InWorkspace | undefined): InWorkspace | undefined {
  const inMain = all.filter(({ root, window }) => root === repo.main.path && window === caller?.window);
  return inMain.find(({ workspace }) => workspace === caller?.workspace) ?? inMain[0];
}

export function callerOf({ find }: Core, { window_id, workspace_id, surface_id }: Target): InWorkspace | undefined {
  const target = { window_id, workspace_id, surface_id };
  return find.currentWindow || Object.values(target).some(Boolean) ? find.workspace(target) : undefined;
}

export interface Opening extends LaunchParams {
  title?: string;
  layout?: SavedLayout;
  portBlock?: number;
  task?: Pick<WorkspaceTask, 'setup' | 'layout'>;
  parent: InWorkspace | undefined;
  caller: InWorkspace | undefined;
}

export function openAsWorkspace(
  core: Core,
  repo: Repo,
  { path, branch }: Pick<Worktree, 'path' | 'branch'>,
  { layout, parent, caller, title, portBlock, task, ...launch }: Opening,
): OpenedWorktree {
  const isFree =
    portBlock !== undefined && allWorkspaces(core.state).every((at) => at.workspace.portBlock !== portBlock);
  const seed: WorkspaceSeed = {
    ...(path !== repo.main.path && { task: { branch, mainCheckout: repo.main.path, ...task } }),
    ...(isFree && { portBlock }),
  };
  const place = { window_id: caller?.window.id, cwd: resolve(path, launch.cwd ?? '.'), seed };
  let at: OpenedWorktree;
  if (layout && !launch.argv && !launch.initial_command && !task) {
    at = applyLayout(core, layout, place);
  } else {
    const { spot, warning } = openWorkspace(core, { ...launch, ...place });
    try {
      at = layout ? applyLayout(core, layout, { ...place, workspace_id: spot.workspace.id }) : { ...spot, warning };
    } catch (error) {
      removeWorkspace(core.state, spot);
      core.settle();
      throw error;
    }
  }
  if (path === repo.main.path) return at;
  at.workspace.worktreePath = path;
  at.workspace.customTitle = title ?? branch ?? basename(path);
  if (parent) nestNew(at, parent.workspace);
  return at;
}
