import { ProgramaError } from '../../../protocol/errors.ts';
import type { ParsedParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import { TAB_ACTIONS } from '../../../protocol/methods/surface.ts';
import { checkPreviewable, labelActions, parseAction } from '../../model/actions.ts';
import { markSeen } from '../../model/notifications.ts';
import { removeSurface } from '../../model/remove.ts';
import { type Surface, surfaceTitle } from '../../model/state.ts';
import { allIds, asTab, pairOf } from '../results/ids.ts';
import type { Context } from '../socket/context.ts';
import { previewEnding } from './ending.ts';
import { openTab } from './open.ts';

const BROWSER_ACTIONS = /^(reload|duplicate|new[-_]browser[-_]right)$/i;

export function runTabAction(
  { core, state, find }: Context,
  params: ParsedParamsOf<'tab.action'>,
): ResultOf<'tab.action'> | Promise<ResultOf<'tab.action'>> {
  if (BROWSER_ACTIONS.test(params.action)) {
    throw new ProgramaError('not_supported', `${params.action} is for browser tabs, and a terminal has none`);
  }
  const action = parseAction(params.action, TAB_ACTIONS);
  checkPreviewable(action, params);
  const spot = find.surface(params);
  const { surface } = spot;
  const { surfaces } = spot.pane;
  const index = surfaces.indexOf(surface);

  let closing: Surface[] = [];
  const close = (tabs: Surface[]): { closed: number; skipped_pinned: number } => {
    const others = tabs.filter((other) => other !== surface);
    closing = others.filter(({ pinned }) => !pinned);
    return { closed: closing.length, skipped_pinned: others.length - closing.length };
  };

  const actions = {
    ...labelActions(surfaces, surface, params, surfaceTitle),
    close_left: () => close(surfaces.slice(0, index)),
    close_right: () => close(surfaces.slice(index)),
    close_others: () => close(surfaces),
    new_terminal_right: () => {
      const { spot: opened, warning } = openTab(core, spot, params, index + 1);
      return { ...pairOf('created_surface', opened.surface), ...pairOf('created_tab', asTab(opened.surface)), warning };
    },
  };
  if (action === 'mark_read') markSeen(state, spot.workspace, surface);
  const result = { ...allIds(spot), ...pairOf('tab', asTab(surface)), action, ...actions[action]() };
  if (params.dry_run) return previewEnding(core, closing, result);
  for (const other of closing) removeSurface(state, { ...spot, surface: other });
  return result;
}
