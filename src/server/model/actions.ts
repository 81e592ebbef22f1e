import { toHexColor } from '../../protocol/colors.ts';
import { ProgramaError } from '../../protocol/errors.ts';
import { setPinned } from './order.ts';
import type { Surface, Workspace } from './state.ts';

/* What `workspace.action` and `tab.action` have in common. */

export function parseAction<Action extends string>(given: string, supported: readonly Action[]): Action {
  const name = given.trim().toLowerCase().replaceAll('-', '_');
  const action = supported.find((known) => known === name);
  if (action) return action;
  const message = `unknown action "${given.slice(0, 80)}". Use one of ${supported.join(', ')}`;
  throw new ProgramaError('invalid_params', message, { supported_actions: supported });
}

/** No other action may run unasked for a caller who only wanted a preview. */
export function checkPreviewable(action: string, { dry_run }: { dry_run: boolean }): void {
  if (dry_run && !action.startsWith('close_')) {
    throw new ProgramaError('invalid_params', `dry_run is for the actions that close, not for ${action}`);
  }
}

export function required<Value>(value: Value | undefined, name: string): Value {
  if (value === undefined) throw new ProgramaError('invalid_params', `this action requires ${name}`);
  return value;
}

interface LabelResult {
  pinned?: boolean;
  title?: string;
  color?: string | null;
}

type LabelAction =
  'pin' | 'unpin' | 'rename' | 'clear_name' | 'set_color' | 'clear_color' | 'mark_read' | 'mark_unread';

/** The actions that name, colour, pin or mark an item of a list. */
export function labelActions<Item extends Workspace | Surface>(
  list: Item[],
  item: Item,
  params: { title?: string; color?: string },
  titleOf: (item: Item) => string,
): Record<LabelAction, () => LabelResult> {
  const pin = (pinned: boolean): LabelResult => {
    setPinned(list, item, pinned);
    return { pinned };
  };
  const rename = (title: string | null): LabelResult => {
    item.customTitle = title;
    return { title: titleOf(item) };
  };
  const paint = (color: string | null): LabelResult => {
    item.color = color;
    return { color };
  };
  const mark = (unread: boolean): LabelResult => {
    item.unread = unread;
    return {};
  };
  return {
    pin: () => pin(true),
    unpin: () => pin(false),
    rename: () => rename(required(params.title, 'title')),
    clear_name: () => rename(null),
    set_color: () => paint(toHexColor(required(params.color, 'color')) ?? null),
    clear_color: () => paint(null),
    mark_read: () => mark(false),
    mark_unread: () => mark(true),
  };
}
