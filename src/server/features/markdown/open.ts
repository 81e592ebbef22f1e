import { hasCode } from '../../../protocol/errors.ts';
import type { Core } from '../../core/core.ts';
import { newTab } from '../../model/create.ts';
import { insertSplit, planSplit, type SplitPlan } from '../../model/insert.ts';
import { placeAt } from '../../model/order.ts';
import { type MarkdownSurface, type Spot, surfacesOf } from '../../model/state.ts';
import type { Documents } from './documents.ts';

/** Shows a text that has no file. It lives as long as its pane, and a pane that shows it already is used again. */
export function openText(core: Core, documents: Documents, beside: Spot, title: string, text: string): Spot {
  const same = surfacesOf(beside.workspace).find(
    (tab) => tab.type === 'markdown' && tab.title === title && documents.of(tab).text === text,
  );
  if (same) return core.find.surface({ surface_id: same.id });
  const tab = newTab(core.state, core.terminals.directoryOf(beside.surface));
  const surface: MarkdownSurface = { ...tab, type: 'markdown', title, source: { text } };
  const plan = roomBeside(core, beside);
  if (plan) return insertSplit(core.state, plan, surface);
  placeAt(beside.pane.surfaces, surface, beside.pane.surfaces.length);
  return { ...beside, surface };
}

function roomBeside({ settings }: Core, beside: Spot): SplitPlan | undefined {
  try {
    return planSplit(beside, { direction: 'right' }, settings.values['panes.max']);
  } catch (error) {
    if (hasCode(error, 'limit_reached')) return undefined;
    throw error;
  }
}
