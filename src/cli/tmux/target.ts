import type { ResultOf } from '../../protocol/methods/index.ts';
import { type Found, findIn, type TargetKind } from '../../protocol/tmux/target.ts';
import type { Context } from '../context.ts';

/** The `-t` of our own commands that take tmux's flags. */
export async function findTarget(
  context: Context,
  target: string | undefined,
  kind: TargetKind,
): Promise<Found<ResultOf<'system.tree'>['windows'][number]>> {
  const { windows } = await context.tree();
  const namesPlace = /[.{](top|bottom|left|right|up|down)/.test(target ?? '');
  for (const { id, panes } of namesPlace ? windows.flatMap(({ workspaces }) => workspaces) : []) {
    const listed = await context.call('pane.list', { workspace_id: id });
    for (const pane of panes) Object.assign(pane, { frame: listed.panes.find(({ id }) => id === pane.id)?.frame });
  }
  return findIn(windows, target, kind, [context.target()]);
}
