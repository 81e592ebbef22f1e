import { type ReactNode, useState } from 'react';
import type { AgentState } from '../../../protocol/agents.ts';
import type { LocationView, StyledText, WorkspaceView } from '../../../protocol/client-events.ts';
import { closeWorkspaces, openWorkspaceMenu, rowActions } from '../../core/actions/workspace-menu.ts';
import { type App, useApp, useTheme } from '../../core/app.ts';
import { logoOf } from '../../core/components/agent-look.ts';
import { markedState } from '../../core/components/row-status.ts';
import { actionHint, SpanLine } from '../../core/components/span-line.tsx';
import { fitted, gap, legibleSpan, type Span, type SpanHit, spread, widthOf } from '../../core/components/spans.ts';
import { type DetailOptions, detailLines } from '../../core/components/workspace-details.ts';
import { Hit, type HitHandlers, type Pointer } from '../../core/ink/hit.tsx';
import type { InkColor, Theme } from '../../core/theme.ts';
import { dragRow } from './row-drag.ts';
import { type Density, gapOf, type SidebarState } from './state.ts';
import { statusSpans } from './status-line.ts';
import { markOf, summaryLine, taskFacts } from './summary.ts';
import type { ListedRow } from './tree.ts';

const INDENT = 2;
const MAX_INDENTS = 3;
const TIME_WIDTH = 3;
/** A row of one line that is this wide has its status in words, beside a title with this share. */
const MIN_WIDTH_FOR_SUMMARY = 56;
const TITLE_SHARE = 0.38;
/** In a narrower one, a task's facts give way until the number and title have this many cells. */
const MIN_TITLE_WIDTH = 22;

export interface RowLook {
  width: number;
  density: Density;
  /** The digits of the highest number, so that titles line up. */
  numberWidth: number;
  /** `inactive` is selected, while the host terminal does not have the keyboard. */
  selection?: 'active' | 'inactive';
  /** The keys are in the sidebar, and on this row. */
  hasCursor: boolean;
  /** It flashes, or something would be dropped on it. */
  lit: boolean;
}

export interface SidebarRowProps extends ListedRow, RowLook {
  sidebar: SidebarState;
  /** Since its status line changed. Empty if it has none. */
  elapsed: string;
  /** tmux's `window-status-format`, which stands in for the number and the title. */
  label?: StyledText[];
}

/** What the mouse does to a workspace, in the sidebar and in the bar. */
export function workspaceHandlers(app: App, sidebar: SidebarState, id: string): HitHandlers {
  const on =
    (handle: (row: WorkspaceView, pointer: Pointer) => unknown) =>
    (pointer: Pointer): unknown => {
      const row = sidebar.rows.find(({ workspace }) => workspace.id === id);
      return row && handle(row.workspace, pointer);
    };
  return {
    onClick: () => sidebar.choose(id),
    onDoubleClick: on((row) => rowActions.rename.run(app, row)),
    onMiddleClick: on((row) => closeWorkspaces(app, [row])),
    onRightClick: on((row, { x, y }) => openWorkspaceMenu(app, row, { x, y: y + 1 })),
    landing: () => ({ kind: 'workspace', id }),
  };
}

/** Such a state is what its notification tells of, so an unread count would say it twice. */
export const isNews = (state: AgentState | null | undefined): boolean => !!state && state !== 'working';

export function unreadBadge(
  { unread, unreadCount }: Pick<WorkspaceView, 'unread' | 'unreadCount'>,
  theme: Theme,
): Span[] {
  const count = unreadCount > 99 ? '99+' : unreadCount || '';
  return unread ? [{ text: ` ${theme.glyphs.dot}${count}`, color: theme.accent, bold: true }] : [];
}

const readable = (spans: Span[], background: InkColor, theme: Theme): Span[] =>
  spans.map((span) => legibleSpan(span, background, theme));

function backgroundOf({ selection, hasCursor, lit }: RowLook, hovered: boolean, theme: Theme): InkColor {
  if (lit) return theme.blends ? theme.fade(theme.accent, 0.6) : theme.selection;
  if (selection === 'active') return theme.sidebarSelection;
  if (selection || hasCursor) return theme.raised;
  return hovered ? theme.hover : theme.panel;
}

function edgeOf({ selection, workspace }: SidebarRowProps, theme: Theme): Span {
  if (selection) return { text: theme.glyphs.accentBar, color: selection === 'active' ? theme.accent : theme.muted };
  return workspace.color && theme.blends ? { text: theme.glyphs.colorBar, color: workspace.color } : gap();
}

/** What follows the title, from left to right. */
function badges({ sidebar, workspace, nested }: SidebarRowProps, app: App, theme: Theme): Span[] {
  const { glyphs } = theme;
  const fold: Span = {
    text: workspace.folded ? ` ${glyphs.folded}${nested}` : ` ${glyphs.unfolded}`,
    color: theme.muted,
    hit: {
      id: 'fold',
      hint: () => (workspace.folded ? 'Unfold' : 'Fold'),
      onClick: () => rowActions.fold.run(app, sidebar.latest(workspace)),
    },
  };
  const isSaid = !workspace.folded && isNews(markedState(workspace));
  return [
    ...(nested > 0 ? [fold] : []),
    ...(workspace.worktreePath && !workspace.task ? [{ text: ` ${glyphs.worktree}`, color: theme.muted }] : []),
    ...(workspace.pinned ? [{ text: ` ${glyphs.pin}`, color: theme.muted }] : []),
    ...(isSaid ? [] : unreadBadge(workspace, theme)),
  ];
}

type Shape = Pick<RowLook, 'width' | 'numberWidth' | 'density'>;

const indentOf = ({ depth }: WorkspaceView, { density }: Shape): number =>
  Math.min(depth, MAX_INDENTS) * (density === 'full' ? INDENT : 1);

const marginOf = (workspace: WorkspaceView, shape: Shape): number => shape.numberWidth + 1 + indentOf(workspace, shape);

/** The lines under its title, not yet cut to their room. */
export function linesBelow(
  app: App,
  workspace: WorkspaceView,
  shape: Shape,
  theme: Theme,
  options: DetailOptions = {},
): Span[][] {
  if (shape.density === 'line') return [];
  const room = shape.width - 2 - marginOf(workspace, shape);
  if (shape.density === 'full') return detailLines(app, workspace, theme, room, options);
  const summary = summaryLine(workspace, room - 1, theme, options.background);
  return summary.length > 0
    ? [[gap(), ...summary]]
    : detailLines(app, workspace, theme, room - 2, options)
        .slice(0, 1)
        .map((line) => [gap(2), ...line]);
}

function titleLine(app: App, props: SidebarRowProps, hovered: boolean, theme: Theme): Span[] {
  const { sidebar, workspace, numberWidth, selection, elapsed, density, label } = props;
  const { glyphs } = theme;
  const width = props.width - 2;
  const background = backgroundOf(props, hovered, theme);
  const line = (left: Span[], right: Span[], cells: number): Span[] =>
    spread(readable(left, background, theme), readable(right, background, theme), cells, theme, background);
  const head: Span[] = [
    {
      text: `${String(label ? '' : workspace.number).padStart(numberWidth)} `,
      color: selection ? undefined : theme.muted,
    },
    gap(indentOf(workspace, props)),
    logoOf(workspace.agent, theme) ?? {
      text: glyphs.terminal,
      color: workspace.color ?? (selection === 'active' ? theme.accent : theme.muted),
    },
    gap(),
    ...(label ? statusSpans(label) : [{ text: workspace.title, bold: selection !== undefined || workspace.unread }]),
  ];
  const openMenu = ({ rect }: Pointer): void =>
    openWorkspaceMenu(app, sidebar.latest(workspace), { x: rect.x, y: rect.y + 1 });
  const menu = { text: ` ${glyphs.bullet.repeat(TIME_WIDTH)}`, hit: { id: 'menu', onClick: openMenu } };
  const time: Span = hovered ? menu : { text: ` ${elapsed.padStart(TIME_WIDTH)}`, color: theme.muted };
  const marks = badges(props, app, theme);
  // The place of the time is kept for a fold mark, which must not move from under the pointer.
  if (density !== 'line') return line(head, hovered || elapsed || props.nested > 0 ? [...marks, time] : marks, width);
  if (width >= MIN_WIDTH_FOR_SUMMARY) {
    const titleWidth = Math.round(width * TITLE_SHARE);
    const rest = width - titleWidth - 1;
    return [
      ...line(head, marks, titleWidth),
      gap(),
      ...line(summaryLine(workspace, rest - widthOf([time]), theme, background), [time], rest),
    ];
  }
  const end = hovered ? menu : markOf(workspace, theme);
  const facts = taskFacts(workspace.task, width - MIN_TITLE_WIDTH - widthOf(marks) - TIME_WIDTH, theme);
  // Its last cell is the margin of other rows.
  return line(
    head,
    [...marks, ...(facts.length ? [gap(), ...facts] : []), ...(hovered ? [] : [gap()]), end],
    width + 1,
  );
}

/** All that a row shows, line by line. What the mouse does there reads the row anew, since a row that looks the same is not redrawn. */
export function rowLines(app: App, props: SidebarRowProps, hovered: boolean, theme: Theme): Span[][] {
  const { sidebar, workspace, width, hasCursor } = props;
  const background = backgroundOf(props, hovered, theme);
  const edge = edgeOf(props, theme);
  const pointer = hasCursor ? { text: theme.glyphs.cursor, color: theme.accent, bold: true } : edge;
  const margin = marginOf(workspace, props);
  const helpersHit = {
    id: 'helpers',
    hint: () => actionHint(app, 'agents.helpers'),
    onClick: ({ rect }: Pointer) =>
      sidebar.linked.agents.openHelpers(app, workspace.id, { x: width + 1, y: rect.y - 1 }),
  };
  const reviewHit = ({ branch, dirty, hasCommits, surfaceId }: LocationView): SpanHit | undefined =>
    branch && (hovered || ((dirty || hasCommits) && (workspace.agent || workspace.task)))
      ? {
          id: `review ${surfaceId}`,
          hint: () => actionHint(app, 'review.open'),
          onClick: () => {
            sidebar.leave();
            return sidebar.linked.review.openReview(app, surfaceId);
          },
        }
      : undefined;
  const below = linesBelow(app, workspace, props, theme, { background, helpersHit, reviewHit }).map((line) => [
    edge,
    gap(margin),
    ...fitted(readable(line, background, theme), width - 2 - margin, theme, background),
  ]);
  return [[pointer, ...titleLine(app, props, hovered, theme)], ...below];
}

/** One workspace and, if there is room, the blank line under it. */
export function SidebarRow(props: SidebarRowProps): ReactNode {
  const { sidebar, workspace, width, density } = props;
  const app = useApp();
  const theme = useTheme();
  const [hovered, setHovered] = useState(false);
  const background = backgroundOf(props, hovered, theme);
  const handlers = workspaceHandlers(app, sidebar, workspace.id);
  return (
    <Hit flexDirection="column" landing={handlers.landing} onWheel={(step) => sidebar.wheel(step)}>
      <Hit
        flexDirection="column"
        {...handlers}
        onHover={() => setHovered(true)}
        onLeave={() => setHovered(false)}
        onDrag={(from) => dragRow(app, sidebar.latest(workspace), from, () => handlers.onClick?.(from))}
      >
        {rowLines(app, props, hovered, theme).map((spans, index) => (
          // Reverse video is too loud for more than the title.
          <SpanLine
            key={index}
            spans={spans}
            width={width}
            background={index === 0 || theme.blends ? background : undefined}
          />
        ))}
      </Hit>
      {gapOf(density) > 0 && <SpanLine spans={[]} width={width} background={theme.panel} />}
    </Hit>
  );
}
