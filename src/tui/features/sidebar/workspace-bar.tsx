import type { ReactNode } from 'react';
import type { AgentView } from '../../../protocol/agents.ts';
import type { StatusLineView, WorkspaceView } from '../../../protocol/client-events.ts';
import { type App, type StatusButton, useApp, useTheme } from '../../core/app.ts';
import { logoOf, needsInput, stateMark } from '../../core/components/agent-look.ts';
import { markedState } from '../../core/components/row-status.ts';
import { actionHit, button, SpanLine, useHover } from '../../core/components/span-line.tsx';
import { fitted, gap, legibleSpan, type Span, spread, styled, widthOf } from '../../core/components/spans.ts';
import { Hit } from '../../core/ink/hit.tsx';
import { fixedAt, type RegionPlan } from '../../core/regions/plan.ts';
import type { Theme } from '../../core/theme.ts';
import { buttonSpans, buttonsAt, helpButton, windowButton } from './buttons.ts';
import { isNews, unreadBadge, workspaceHandlers } from './row.tsx';
import type { SidebarState } from './state.ts';
import { statusSpans } from './status-line.ts';

/** Titles are cut to the first of these at which all fit. */
const TITLE_WIDTHS = [24, 16, 12, 9];
const WINDOW_NAME_WIDTH = 13;
/** The room for ` +12 `. */
const MORE_WIDTH = 5;
/** The most that tmux's `status-left` and `status-right` take of the width. */
const STATUS_SHARES = { left: 0.25, right: 0.45 };

/** The fields that the bar shows, so that others can change without a redraw. */
export type BarEntry = Pick<WorkspaceView, 'id' | 'number' | 'title' | 'color' | 'unread' | 'unreadCount'> & {
  agent: Pick<AgentView, 'provider' | 'state' | 'stale'> | null;
};

export interface WorkspaceBarProps {
  sidebar: SidebarState;
  width: number;
  windowName: string;
  entries: BarEntry[];
  selectedId: string;
  /** It flashes, or a tab would be dropped on it. */
  litId?: string;
  hostFocused: boolean;
  buttons: StatusButton[];
  helpKeys: string;
  status?: StatusLineView;
}

interface Item {
  entry: BarEntry;
  /** 0 shows only its number. */
  titleWidth: number;
}

const wantsAttention = ({ unread, agent }: BarEntry): boolean => unread || needsInput(agent);

function itemSpans({ entry, titleWidth }: Item, props: WorkspaceBarProps, hovered: boolean, theme: Theme): Span[] {
  const selected = entry.id === props.selectedId;
  const selection = props.hostFocused ? theme.sidebarSelection : theme.raised;
  const resting = selected ? selection : hovered ? theme.hover : theme.panel;
  const background = entry.id === props.litId ? theme.fade(theme.accent, 0.6) : resting;
  const isBright = selected || wantsAttention(entry) || hovered;
  const title = { text: ` ${entry.title}`, bold: selected, color: entry.color ?? (isBright ? undefined : theme.muted) };
  const readable = (span: Span): Span => legibleSpan(span, background, theme);
  const logo = logoOf(entry.agent, theme);
  const label = titleWidth > 0 && props.status?.labels[entry.id];
  const spans = [
    selected ? { text: theme.glyphs.pointer, color: props.hostFocused ? theme.accent : theme.muted } : gap(),
    ...(label
      ? fitted(statusSpans(label), titleWidth + 3, theme, background)
      : [readable({ text: String(entry.number), color: isBright ? undefined : theme.muted })]),
    ...(logo ? [gap(), readable(logo)] : []),
    ...(titleWidth > 0 && !label ? fitted([readable(title)], titleWidth + 1, theme, background) : []),
    ...stateMark(entry.agent, theme),
    ...(isNews(entry.agent?.state) ? [] : unreadBadge(entry, theme).map(readable)),
    gap(),
  ];
  return styled(spans, { background });
}

/** Every workspace if they fit. Else the selected one, those that need input or are unread, and then the selected one's neighbours. */
function chooseItems(props: WorkspaceBarProps, room: number, theme: Theme): Item[] {
  const { entries, selectedId } = props;
  const sizeOf = (items: Item[]): number => widthOf(items.flatMap((item) => itemSpans(item, props, false, theme)));
  const titled = (some: BarEntry[], titleWidth: number): Item[] => some.map((entry) => ({ entry, titleWidth }));
  const mayFit = entries.length * 4 <= room;
  const titleWidth = mayFit ? TITLE_WIDTHS.find((cells) => sizeOf(titled(entries, cells)) <= room) : undefined;
  if (titleWidth) return titled(entries, titleWidth);

  const at = entries.findIndex(({ id }) => id === selectedId);
  const others = entries
    .map((entry, index) => ({ entry, distance: Math.abs(index - at) }))
    .filter(({ distance }) => distance > 0)
    .sort((a, b) => a.distance - b.distance)
    .map(({ entry }) => entry);
  const least = TITLE_WIDTHS.at(-1) as number;
  const chosen = titled(entries.slice(at, at + 1), Math.max(0, Math.min(least + 3, room - MORE_WIDTH - 4)));
  let spare = room - MORE_WIDTH - sizeOf(chosen);
  const unread = others
    .filter(wantsAttention)
    .sort((a, b) => Number(needsInput(b.agent)) - Number(needsInput(a.agent)));
  // Unread ones give up their titles sooner than their places.
  const unreadItems = titled(unread, sizeOf(titled(unread, least)) <= spare ? least : 0);
  for (const item of [
    ...unreadItems,
    ...titled(
      others.filter((entry) => !wantsAttention(entry)),
      least,
    ),
  ]) {
    spare -= sizeOf([item]);
    if (spare < 0) break;
    chosen.push(item);
  }
  return chosen.sort((a, b) => entries.indexOf(a.entry) - entries.indexOf(b.entry));
}

/** Stands in for the sidebar, on one line. */
export function WorkspaceBar(props: WorkspaceBarProps): ReactNode {
  const { width, entries, helpKeys } = props;
  const app = useApp();
  const theme = useTheme();
  const hover = useHover();
  const { glyphs } = theme;
  const opener = button(glyphs.sidebar, actionHit(app, 'sidebar.toggle'), hover, theme);
  const status = (side: 'left' | 'right'): Span[] =>
    fitted(statusSpans(props.status?.[side]), Math.floor(width * STATUS_SHARES[side]), theme, theme.panel);
  const name = props.status?.left
    ? [gap(), ...status('left')]
    : fitted([windowButton(app, props.windowName)], WINDOW_NAME_WIDTH, theme, theme.panel);
  const left =
    width >= 60
      ? [{ ...opener, text: opener.text.trimEnd() }, ...name, gap()]
      : width >= 30
        ? [{ ...opener, text: ` ${opener.text} ` }]
        : [];
  const help = helpButton(app, helpKeys, hover, theme);
  const right = [
    ...status('right'),
    ...buttonSpans(app, props.buttons, width, hover, theme),
    ...(width >= 16 ? [width >= 100 || !helpKeys ? help : { ...help, text: ` ${helpKeys} ` }] : []),
  ];
  const plus = width >= 60 ? [button(glyphs.add, actionHit(app, 'workspace.new'), hover, theme)] : [];
  const items = chooseItems(props, width - widthOf([...left, ...plus, ...right]), theme);
  const listed = items.flatMap((item) => {
    const { id, title } = item.entry;
    const hit = { id, hint: () => title, ...workspaceHandlers(app, props.sidebar, id) };
    return styled(itemSpans(item, props, hover.id === id, theme), { hit });
  });
  const rest = entries.filter((entry) => !items.some((item) => item.entry === entry));
  const restColor = rest.some(({ unread }) => unread) ? theme.accent : undefined;
  const more =
    rest.length > 0 ? [button(`+${rest.length}`, actionHit(app, 'sidebar.focus'), hover, theme, restColor)] : plus;
  const spans = spread([...left, ...listed, ...more], right, width, theme, theme.panel);
  return (
    <Hit
      onWheel={(step) =>
        app.call(step < 0 ? 'workspace.previous' : 'workspace.next', { window_id: app.state.window.id })
      }
      landing={() => ({ kind: 'newWorkspace' })}
    >
      <SpanLine spans={spans} width={width} background={theme.panel} hover={hover} />
    </Hit>
  );
}

export function barPlans(app: App, sidebar: SidebarState): RegionPlan[] {
  const { session, state, windowLabel, chrome, keyboard } = app;
  const { bar } = session.areas;
  if (!bar) return [];
  const entries = sidebar.rows.map(({ workspace }) => {
    const { id, number, title, color, unread, unreadCount, agent } = workspace;
    const marked = { provider: agent?.provider ?? null, state: markedState(workspace) ?? null, stale: !!agent?.stale };
    return { id, number, title, color, unread, unreadCount, agent: marked };
  });
  const landing = chrome.drag?.landing;
  const look = {
    width: bar.width,
    windowName: windowLabel,
    selectedId: state.selectedWorkspaceId,
    litId: landing?.kind === 'workspace' ? landing.id : chrome.flashingOutOfSight,
    hostFocused: chrome.hostFocused,
    helpKeys: keyboard.hintFor('help.keys'),
  };
  const content = (
    <WorkspaceBar
      {...look}
      status={state.statusLine}
      sidebar={sidebar}
      entries={entries}
      buttons={buttonsAt(app, 'bar')}
    />
  );
  return [{ key: 'bar', content, urgentKey: JSON.stringify([look, entries.map(({ id }) => id)]), ...fixedAt(bar) }];
}
