import { ProgramaError } from '../../../protocol/errors.ts';
import type { ParsedParamsOf } from '../../../protocol/methods/index.ts';
import type { Core } from '../../core/core.ts';
import { allWorkspaces, surfacesOf, type Workspace } from '../../model/state.ts';
import { checkRoomForHelper } from '../agents/helpers.ts';
import type { Created, Worktrees } from '../worktrees/create.ts';
import { Repo } from '../worktrees/repo.ts';

type Spawn = ParsedParamsOf<'agent.spawn'>;

const ISOLATION_PARAMS = ['repository_path', 'branch', 'base', 'layout'] as const;

/** A helper that was meant to be isolated must not start in its parent's files. */
export function checkNotIsolated(params: Spawn): void {
  const given = ISOLATION_PARAMS.find((name) => params[name]);
  if (given) throw new ProgramaError('invalid_params', `${given} needs needs_isolation`);
}

async function isIn({ terminals }: Core, workspace: Workspace, repo: Repo): Promise<boolean> {
  for (const directory of new Set(surfacesOf(workspace).map((surface) => terminals.directoryOf(surface)))) {
    if ((await Repo.open(directory).catch(() => undefined))?.commonDirectory === repo.commonDirectory) return true;
  }
  return false;
}

/** The worktree of a spawned helper, nested under its parent. */
export function isolate(
  core: Core,
  worktrees: Worktrees,
  parent: Workspace,
  params: Spawn,
  title: string | undefined,
): Promise<Created> {
  const { repository_path, branch, base, layout, initial_command } = params;
  if (!repository_path || !branch) {
    throw new ProgramaError('invalid_params', 'needs_isolation requires repository_path and branch');
  }
  if (params.initial_env) throw new ProgramaError('invalid_params', 'needs_isolation takes no initial_env');
  let hasMatched = false;
  return worktrees.create({ repo: repository_path, branch, base, layout }, async (repo) => {
    const matches = await isIn(core, parent, repo);
    const at = allWorkspaces(core.state).find(({ workspace }) => workspace === parent);
    if (!at || (hasMatched && !matches)) {
      throw new ProgramaError('parent_changed', `${parent.ref} closed or left the repository during the checkout`);
    }
    if (!matches) throw new ProgramaError('repository_mismatch', `${parent.ref} is not in ${repo.main.path}`);
    hasMatched = true;
    checkRoomForHelper(core.state);
    return { title, initial_command, caller: at, parent: at };
  });
}
