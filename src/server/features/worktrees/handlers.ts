import { ProgramaError } from '../../../protocol/errors.ts';
import { pageOf } from '../../../protocol/paging.ts';
import type { Core } from '../../core/core.ts';
import { pairOf, workspaceIds } from '../../core/results/ids.ts';
import type { Handlers } from '../../core/socket/context.ts';
import { previewEnding } from '../../core/surfaces/ending.ts';
import { checkClosable } from '../../core/workspaces/handlers.ts';
import { isMissing } from '../../host/disk/disk.ts';
import { removeWorkspace } from '../../model/remove.ts';
import { surfacesOf } from '../../model/state.ts';
import type { Worktrees } from './create.ts';
import { findGitDirectory } from './git-directory.ts';
import { noteUse, taskDetails } from './records.ts';
import { deleteWorktree, planRemoval, type Removal, worktreeTurns } from './remove.ts';
import { Repo } from './repo.ts';
import {
  callerOf,
  type OpenedWorktree,
  occupantOf,
  occupants,
  openAsWorkspace,
  ownWorkspace,
  parentAmong,
  workingAgentIn,
} from './workspaces.ts';

/** It names all that force would override, so that nobody forces one thing and gets two. */
function checkNoWork(core: Core, { worktree: { path }, ...removal }: Removal): void {
  const unsaved = removal.unsaved ?? (removal.hasLooseCommits ? 'has commits that are on no branch' : undefined);
  const agent = workingAgentIn(core, path);
  const reason = [unsaved, agent && `has an agent at work in ${agent.ref}`].filter(Boolean).join(', and ');
  if (!reason) return;
  const message = `${path} ${reason}; force removes it anyway, and keeps unsaved work for seven days`;
  throw new ProgramaError(unsaved ? 'worktree_dirty' : 'worktree_busy', message, { path, unsaved, reason });
}

export const worktreeHandlers = (worktrees: Worktrees) =>
  ({
    'worktree.create': async ({ core }, params) => {
      const { cwd, env, argv, remain_on_exit } = params;
      const { worktree, warning, ...at } = await worktrees.create(params, async (repo) => {
        const all = await occupants(core);
        const caller = callerOf(core, params);
        return { cwd, env, argv, remain_on_exit, caller, parent: parentAmong(all, repo, caller) };
      });
      return { ...workspaceIds(at), worktree, warning };
    },

    'worktree.open': ({ core, focus }, params) =>
      worktreeTurns(async () => {
        const repo = await Repo.open(params.repo);
        const { path, branch } = repo.find(params);
        if (await isMissing(path)) throw new ProgramaError('worktree_not_found', `${path} has been deleted`, { path });
        await noteUse(path);
        const gitDirectory = path === repo.main.path ? undefined : await findGitDirectory(repo, path);
        const { portBlock, isUntrustedFork } = gitDirectory ? await taskDetails(path, gitDirectory) : {};
        const task = isUntrustedFork ? ({ setup: 'withheld' } as const) : undefined;
        const all = await occupants(core);
        const caller = callerOf(core, params);
        const at: OpenedWorktree =
          occupantOf(all, path) ??
          openAsWorkspace(
            core,
            repo,
            { path, branch },
            { portBlock, task, caller, parent: parentAmong(all, repo, caller) },
          );
        if (params.focus) focus.workspace(at);
        worktrees.emit('changed');
        return { ...workspaceIds(at), worktree: { path, branch, repo: repo.main.path }, warning: at.warning };
      }),

    'worktree.remove': ({ core, state }, params) =>
      worktreeTurns(async () => {
        const repo = await Repo.open(params.repo);
        const worktree = repo.find(params);
        const open = ownWorkspace(state, worktree.path);
        if (open) checkClosable(open, true);
        const removal = await planRemoval(repo, worktree, 'asked');
        if (!params.force) checkNoWork(core, removal);
        const { path } = worktree;
        if (params.dry_run) {
          const own = ownWorkspace(state, path);
          return previewEnding(core, own ? surfacesOf(own.workspace) : [], { removed: false, path });
        }
        const { kept } = await deleteWorktree(removal);
        worktrees.emit('changed');
        // Last, since the caller may run in that workspace, and the server ends with its last one.
        const closing = ownWorkspace(state, path);
        if (closing) removeWorkspace(state, closing);
        return { removed: true, ...kept?.fields, closed_workspace_id: closing?.workspace.id };
      }),

    'worktree.list': async ({ core }, params) => {
      const repo = await Repo.open(params.repo);
      const all = await occupants(core);
      const { items, nextOffset } = pageOf(repo.worktrees, params);
      const listed = items.map(({ path, branch, head }) => {
        const at = occupantOf(all, path);
        return { path, branch, head, is_open: at !== undefined, ...(at && pairOf('workspace', at.workspace)) };
      });
      return { repo: repo.main.path, worktrees: listed, nextOffset };
    },
  }) satisfies Handlers;
