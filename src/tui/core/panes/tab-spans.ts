import type { TabView } from '../../../protocol/client-events.ts';
import { knownCode } from '../../../protocol/exit-code.ts';
import { logoOf, stateMark } from '../components/agent-look.ts';
import { fitted, gap, legible, type Span, styled } from '../components/spans.ts';
import type { InkColor, Theme } from '../theme.ts';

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

export interface TabLook {
  selected: boolean;
  /** Its pane has the keys. */
  focused: boolean;
  /** The only tab of its pane: a plain header, with no shape and no close mark. */
  alone: boolean;
  hovered: boolean;
  /** The most cells that its title may take. */
  titleWidth: number;
}

function tabBackground({ color }: TabView, look: TabLook, theme: Theme): InkColor {
  if (look.alone) return undefined;
  if (!look.selected) return look.hovered ? theme.hover : undefined;
  if (color && theme.blends) return theme.fade(color, look.focused ? 0.72 : 0.85);
  return look.focused ? theme.selection : theme.raised;
}

function icon({ type, agent, color, exitCode }: TabView, isCurrent: boolean, theme: Theme): Span {
  const { glyphs } = theme;
  if (exitCode === 0) return { text: glyphs.passed, color: theme.muted };
  if (exitCode === 'unknown') return { text: glyphs[type], color: theme.muted };
  if (exitCode !== null) return { text: glyphs.failed, color: theme.danger };
  return (
    logoOf(agent, theme) ?? {
      text: glyphs[type],
      color: legible(color ?? (isCurrent ? theme.accent : theme.muted), theme.panel, theme),
    }
  );
}

function badges({ agent, exitCode, progress, unread }: TabView, theme: Theme): Span[] {
  const spans = stateMark(agent, theme);
  if (exitCode !== null)
    spans.push({ text: ` exit ${exitCode}`, color: knownCode(exitCode) ? theme.danger : theme.muted });
  else if (progress) {
    const text = progress.value === null ? theme.glyphs.busy : `${Math.floor(progress.value * 100)}%`;
    spans.push({ text: ` ${text}`, color: progress.state === 'error' ? theme.danger : theme.muted });
  }
  if (unread) spans.push({ text: ` ${theme.glyphs.dot}`, color: theme.accent });
  return spans;
}

/** A tab: all up to its end, and then the cells of its close mark. Hover and selection never change its width. */
export function tabSpans(tab: TabView, look: TabLook, theme: Theme): { body: Span[]; end: Span[]; closes: boolean } {
  const { glyphs } = theme;
  const { selected, focused, alone, hovered } = look;
  const isCurrent = selected && focused;
  const background = tabBackground(tab, look, theme);
  const isBright = isCurrent || hovered || tab.unread || (selected && !alone);
  const title: Span = {
    text: tab.title,
    color: legible(tab.color ?? (isBright ? undefined : theme.muted), background ?? theme.panel, theme),
    // Without tints, the selected tab of another pane has only its weight to show for it.
    bold: isCurrent || (selected && !alone && !theme.blends),
    italic: tab.exitCode !== null,
  };
  const body = [
    isCurrent ? { text: glyphs.pointer, color: theme.accent } : gap(),
    icon(tab, isCurrent, theme),
    gap(),
    ...fitted([title], look.titleWidth, theme, background ?? theme.panel),
    ...badges(tab, theme),
    gap(),
  ];
  const closes = !alone && !tab.pinned && (selected || hovered);
  const mark = tab.pinned ? glyphs.pin : closes ? glyphs.close : ' ';
  const end = alone && !tab.pinned ? [] : [{ text: `${mark} `, color: theme.muted }];
  return { body: styled(body, { background }), end: styled(end, { background }), closes };
}
