import type { ReactNode } from 'react';
import { clamp } from '../../../base/geometry.ts';
import type { PaneView, TabView } from '../../../protocol/client-events.ts';
import { needsTwoPanes, PINNED_TAB, splitObstacle, splitPane, toggleZoom } from '../actions/panes.ts';
import { closeTabs, newTab, openTabMenu, renameTab } from '../actions/tabs.ts';
import { type App, useApp, useTheme } from '../app.ts';
import { actionHint, button, type Hover, SpanLine, useHover } from '../components/span-line.tsx';
import { gap, replaceCell, type Span, type SpanHit, styled, widthOf } from '../components/spans.ts';
import type { TabInPane } from '../dragging/destinations.ts';
import { Hit } from '../ink/hit.tsx';
import { fixedAt, type RegionPlan } from '../regions/plan.ts';
import type { Theme } from '../theme.ts';
import { selectedTab } from './pane-body.ts';
import { dragTab } from './tab-drag.ts';
import { EDGE_CELLS, useTabScroll } from './tab-scroll.ts';
import { CONTROL_WIDTH, type Control, controlsFor, tabSpans } from './tab-spans.ts';

/** Titles are cut to the first of these at which all tabs fit. If none does, the row scrolls. */
const TITLE_WIDTHS = [40, 24, 16];
/** What a tab has besides its title. */
const TAB_TRIMMINGS = 6;
const WHEEL_CELLS = 8;

export interface TabRowProps {
  pane: PaneView;
  width: number;
  focused: boolean;
  zoomed: boolean;
  /** On a narrow screen, where the others are out of sight: the ids of all the workspace's panes. */
  paneIds?: string[];
  /** What is typed in any pane goes to this one too. */
  synchronized?: boolean;
  minimal: boolean;
  flashing: boolean;
  /** Why a control cannot be used. */
  obstacles: Partial<Record<Control, string>>;
  /** A dragged tab would land before the tab with this index. */
  landingIndex?: number;
}

interface Drawing extends TabRowProps {
  app: App;
  theme: Theme;
  hover: Hover;
}

const selectedOf = (pane: PaneView): TabInPane => ({ pane, tab: selectedTab(pane) });

function controlSpan(control: Control, { app, theme, hover, pane, zoomed, obstacles }: Drawing): Span {
  const { glyphs } = theme;
  const controls: Record<Control, [glyph: string, title: string, run: () => unknown]> = {
    'tab.new': [glyphs.add, 'New tab', () => newTab(app, pane.id)],
    'pane.splitRight': [glyphs.splitRight, 'Split right', () => splitPane(app, pane.id, 'right')],
    'pane.splitDown': [glyphs.splitDown, 'Split down', () => splitPane(app, pane.id, 'down')],
    'pane.zoom': [
      zoomed ? glyphs.unzoom : glyphs.zoom,
      zoomed ? 'Exit zoom' : 'Zoom pane',
      () => toggleZoom(app, pane.id),
    ],
    'tab.close': [glyphs.close, 'Close tab', () => closeTabs(app, [selectedOf(pane).tab])],
  };
  const [glyph, title, run] = controls[control];
  const obstacle = obstacles[control];
  if (obstacle) {
    const hit = { id: control, hint: () => obstacle, onClick: () => app.notices.show(obstacle) };
    // Where `faint` is no dimmer than `muted`, a dot stands in.
    return { text: ` ${theme.blends ? glyph : glyphs.separator} `, color: theme.faint, hit };
  }
  const hit = { id: control, hint: () => actionHint(app, control, title), onClick: run };
  if (control === 'pane.zoom' && zoomed) return button(glyph, hit, hover, theme, theme.accent);
  return button(glyph, hit, hover, theme);
}

function synchronizedTag({ app, theme, width }: Drawing): Span {
  const hit = {
    id: 'synchronized',
    hint: () => 'Your keys go to every pane. Click to stop',
    onClick: () => app.call('workspace.synchronize_panes', { workspace_id: app.workspace.id, enabled: false }),
  };
  return { text: width >= 24 ? ' SYNC ' : 'S', color: theme.onAccent, background: theme.warning, bold: true, hit };
}

/** Like `‹ 2/3 ›`, in two halves that a thumb can hit. */
function paneSwitch({ app, theme, pane, paneIds = [] }: Drawing): Span[] {
  if (paneIds.length < 2) return [];
  const index = paneIds.indexOf(pane.id);
  const half = (text: string, step: number, title: string): Span => {
    const onClick = (): unknown =>
      app.call('pane.focus', { pane_id: paneIds.at((index + step) % paneIds.length) as string });
    return { text, color: theme.accent, background: theme.raised, hit: { id: title, hint: () => title, onClick } };
  };
  const { moreLeft, moreRight } = theme.glyphs;
  return [
    half(`  ${moreLeft}  `, -1, 'Previous pane'),
    half(`${index + 1}/${paneIds.length}  ${moreRight}  `, 1, 'Next pane'),
  ];
}

function oneTab(tab: TabView, index: number, titleWidth: number, drawing: Drawing): Span[] {
  const { app, theme, hover, pane, focused } = drawing;
  const closeId = `${tab.id} close`;
  const alone = pane.tabs.length === 1;
  const hovered = hover.id === tab.id || hover.id === closeId;
  const look = { selected: tab.id === pane.selectedTabId, focused, alone, hovered, titleWidth };
  const { body, end, closes } = tabSpans(tab, look, theme);
  const hit: SpanHit = {
    id: tab.id,
    hint: widthOf([{ text: tab.title }]) > titleWidth ? () => tab.title : undefined,
    onClick: () => app.call('surface.focus', { surface_id: tab.id }),
    onDoubleClick: () => renameTab(app, tab),
    onMiddleClick: () => closeTabs(app, [tab]),
    onRightClick: ({ x, y }) => openTabMenu(app, { pane, tab }, { x, y: y + 1 }),
    onDrag: (from) => dragTab(app, { pane, tab }, from),
    landing: ({ x, rect }) => ({
      kind: 'tabs',
      paneId: pane.id,
      index: x - rect.x > rect.width / 2 ? index + 1 : index,
    }),
  };
  const endHit: SpanHit = {
    ...hit,
    id: closeId,
    landing: () => ({ kind: 'tabs', paneId: pane.id, index: index + 1 }),
    ...(closes && { hint: () => 'Close tab', onClick: () => closeTabs(app, [tab]), onDoubleClick: undefined }),
  };
  const lit = closes && hover.id === closeId ? end.map((span) => ({ ...span, color: theme.danger })) : end;
  return [...styled(body, { hit }), ...styled(lit, { hit: endHit })];
}

function allTabs(room: number, drawing: Drawing): Span[][] {
  const { tabs } = drawing.pane;
  const at = (titleWidth: number): Span[][] =>
    tabs.map((tab, index) => oneTab(tab, index, Math.max(1, titleWidth), drawing));
  const titles = tabs.map(({ title }) => widthOf([{ text: title }]));
  if (tabs.length === 1) return at(room - widthOf(at(1).flat()) + 1);
  const fits = (most: number): boolean =>
    titles.reduce((sum, title) => sum + Math.min(title, most) + TAB_TRIMMINGS, 0) <= room;
  return at(
    TITLE_WIDTHS.find(fits) ?? clamp(room - TAB_TRIMMINGS - 2 * EDGE_CELLS, Math.min(8, room - TAB_TRIMMINGS), 16),
  );
}

/** The row along the top of a pane: its tabs, a rule that shows whether it has the keys, and its controls. */
export function TabRow(props: TabRowProps): ReactNode {
  const { pane, width, focused, landingIndex } = props;
  const app = useApp();
  const theme = useTheme();
  const hover = useHover();
  const drawing = { ...props, app, theme, hover };
  const { glyphs } = theme;

  const toOthers = paneSwitch(drawing);
  const controls = controlsFor(width, pane.tabs.length, props.minimal || toOthers.length > 0);
  const plus = pane.tabs.length > 1 && controls[0] === 'tab.new' ? controls.splice(0, 1) : [];
  const tag: Span[] = props.zoomed && width >= 60 ? [{ text: ' zoomed', color: theme.accent }] : [];
  if (props.synchronized) tag.push(synchronizedTag(drawing));
  const room = Math.max(0, width - (controls.length + plus.length) * CONTROL_WIDTH - widthOf([...tag, ...toOthers]));
  const tabs = allTabs(room, drawing);
  const { shown, startOf, scrollBy } = useTabScroll(pane, tabs, room);
  const spare = room - widthOf(shown);
  const rule: Span = focused
    ? { text: (theme.blends ? glyphs.rule : glyphs.heavyRule).repeat(Math.max(0, spare - 1)), color: theme.accent }
    : theme.blends
      ? gap(spare - 1)
      : { text: glyphs.rule.repeat(Math.max(0, spare - 1)), color: theme.faint };
  const toSpan = (control: Control): Span => controlSpan(control, drawing);
  let spans = [
    ...shown,
    ...plus.map(toSpan),
    rule,
    gap(Math.min(1, spare)),
    ...tag,
    ...controls.map(toSpan),
    ...toOthers,
  ];
  if (landingIndex !== undefined) {
    const x = clamp(startOf(landingIndex), 0, Math.min(room, width - 1));
    spans = replaceCell(spans, x, { text: glyphs.landing, color: theme.accent, bold: true });
  }
  if (props.flashing) spans = spans.map((span) => ({ ...span, color: theme.onAccent, background: theme.accent }));

  return (
    <Hit
      onClick={() => app.call('pane.focus', { pane_id: pane.id })}
      onRightClick={({ x, y }) => openTabMenu(app, selectedOf(pane), { x, y: y + 1 })}
      onWheel={(step) => scrollBy(step * WHEEL_CELLS)}
      landing={() => ({ kind: 'tabs', paneId: pane.id, index: pane.tabs.length })}
    >
      <SpanLine spans={spans} width={width} background={theme.panel} hover={hover} />
    </Hit>
  );
}

export function tabRowPlans(app: App, pane: PaneView): RegionPlan[] {
  const { session, state, chrome } = app;
  const rect = session.onHost({ ...pane.frame, height: pane.content.y - pane.frame.y });
  if (rect.width === 0 || rect.height === 0) return [];
  const landing = chrome.drag?.landing;
  const look = {
    width: rect.width,
    focused: pane.id === state.layout.focusedPaneId,
    zoomed: state.layout.zoomed,
    paneIds: state.layout.narrow ? state.layout.panes.map(({ id }) => id) : undefined,
    synchronized: pane.synchronized,
    minimal: state.settings['app.minimalMode'],
    flashing: chrome.flashing?.paneId === pane.id,
    obstacles: {
      'pane.splitRight': splitObstacle(app, pane, 'horizontal'),
      'pane.splitDown': splitObstacle(app, pane, 'vertical'),
      'pane.zoom': needsTwoPanes(app),
      'tab.close': selectedTab(pane).pinned ? PINNED_TAB : undefined,
    },
    landingIndex: landing?.kind === 'tabs' && landing.paneId === pane.id ? landing.index : undefined,
  };
  const urgentKey = JSON.stringify([look, pane.selectedTabId, pane.tabs.map(({ id }) => id)]);
  return [{ key: `tabs-${pane.id}`, content: <TabRow pane={pane} {...look} />, urgentKey, ...fixedAt(rect) }];
}
