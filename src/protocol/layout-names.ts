/** tmux's five ways to arrange panes, in its order. */
export const LAYOUT_NAMES = ['even-horizontal', 'even-vertical', 'main-horizontal', 'main-vertical', 'tiled'] as const;

export type LayoutName = (typeof LAYOUT_NAMES)[number];
