import { EventEmitter } from 'node:events';
import { ProgramaError } from '../../../protocol/errors.ts';
import type { Core } from '../../core/core.ts';
import type { SavedLayout } from '../layouts/format.ts';
import { layoutNames, readLayout } from '../layouts/store.ts';
import { type CheckoutRequest, checkOut } from './checkout.ts';
import { worktreeTurns } from './remove.ts';
import { Repo } from './repo.ts';
import { type OpenedWorktree, type Opening, openAsWorkspace } from './workspaces.ts';

export interface CreateRequest extends CheckoutRequest {
  repo: string;
  layout?: string;
  /** Runs between the checkout and the workspace. Returns warnings. */
  prepare?(path: string): Promise<string[]>;
}

export type Created = OpenedWorktree & { worktree: { path: string; branch: string; repo: string } };

export function layoutNamed(name: string): SavedLayout {
  if (layoutNames().includes(name)) return readLayout(name);
  throw new ProgramaError('layout_not_found', `no such layout: ${name}`, { layout: name });
}

/** `changed`: a worktree was made, opened or removed. */
export class Worktrees extends EventEmitter<{ changed: [] }> {
  constructor(private readonly core: Core) {
    super();
  }

  /**
   * Makes a worktree and its workspace, or neither. `plan` says where the workspace goes, or throws. It is asked before
   * the checkout, and again after, since a checkout can take minutes.
   */
  create(request: CreateRequest, plan: (repo: Repo) => Promise<Omit<Opening, 'layout'>>): Promise<Created> {
    const { core } = this;
    const { branch } = request;
    const layout = request.layout === undefined ? undefined : layoutNamed(request.layout);
    return worktreeTurns(async () => {
      const repo = await Repo.open(request.repo);
      await plan(repo);
      const { path, warnings, undo } = await checkOut(repo, core.settings.values['worktrees.directory'], request);
      try {
        warnings.push(...((await request.prepare?.(path)) ?? []));
        const at = openAsWorkspace(core, repo, { path, branch }, { ...(await plan(repo)), layout });
        this.emit('changed');
        const warning = [...warnings, ...(at.warning ? [at.warning] : [])].join('. ') || undefined;
        return { ...at, warning, worktree: { path, branch, repo: repo.main.path } };
      } catch (error) {
        await undo();
        throw error;
      }
    });
  }
}
