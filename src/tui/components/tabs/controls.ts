/** The controls of a pane's header, from left to right. Each is named for its action. */
const CONTROLS = ['tab.new', 'pane.splitRight', 'pane.splitDown', 'pane.zoom', 'tab.close'] as const;
const DROP_ORDER: Control[] = ['pane.splitDown', 'pane.splitRight', 'tab.new', 'pane.zoom'];

export type Control = (typeof CONTROLS)[number];

export const CONTROL_WIDTH = 3;
/** Controls give way until the title, or the tabs, have this many cells. */
const MIN_TITLE_ROOM = 14;
const MIN_TABS_ROOM = 28;

/** The controls that a row has room for. */
export function controlsFor(width: number, tabCount: number, minimal: boolean): Control[] {
  if (minimal) return tabCount > 1 ? ['tab.new'] : [];
  const fitting = Math.floor((width - (tabCount > 1 ? MIN_TABS_ROOM : MIN_TITLE_ROOM)) / CONTROL_WIDTH);
  const dropped = DROP_ORDER.slice(0, Math.max(0, CONTROLS.length - fitting));
  return CONTROLS.filter((control) => !dropped.includes(control));
}
