import { type ReactNode, useState } from 'react';
import type { LocationView, WorkspaceView } from '../../../protocol/client-events.ts';
import { closeWorkspaces, openWorkspaceMenu, rowActions } from '../../core/actions/workspace-menu.ts';
import { type App, useApp, useTheme } from '../../core/app.ts';
import { logoOf } from '../../core/components/agent-look.ts';
import { actionHint, SpanLine } from '../../core/components/span-line.tsx';
import { fitted, gap, legibleSpan, type Span, type SpanHit, spread } from '../../core/components/spans.ts';
import { detailLines } from '../../core/components/workspace-details.ts';
import { Hit, type HitHandlers, type Pointer } from '../../core/ink/hit.tsx';
import type { InkColor, Theme } from '../../core/theme.ts';
import { dragRow } from './row-drag.ts';
import type { SidebarState } from './state.ts';
import type { ListedRow } from './tree.ts';

const INDENT = 2;
const MAX_INDENTS = 3;
const TIME_WIDTH = 3;

export interface RowLook {
  width: number;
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

export function unreadBadge(
  { unread, unreadCount }: Pick<WorkspaceView, 'unread' | 'unreadCount'>,
  theme: Theme,
): Span[] {
  const count = unreadCount > 99 ? '99+' : unreadCount || '';
  return unread ? [{ text: ` ${theme.glyphs.dot}${count}`, color: theme.accent, bold: true }] : [];
}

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
function badges({ workspace, nested }: SidebarRowProps, app: App, theme: Theme): Span[] {
  const { glyphs } = theme;
  const fold: Span = {
    text: workspace.folded ? ` ${glyphs.folded}${nested}` : ` ${glyphs.unfolded}`,
    color: theme.muted,
    hit: {
      id: 'fold',
      hint: () => (workspace.folded ? 'Unfold' : 'Fold'),
      onClick: () => rowActions.fold.run(app, workspace),
    },
  };
  return [
    ...(nested > 0 ? [fold] : []),
    ...(workspace.worktreePath ? [{ text: ` ${glyphs.worktree}`, color: theme.muted }] : []),
    ...(workspace.pinned ? [{ text: ` ${glyphs.pin}`, color: theme.muted }] : []),
    ...unreadBadge(workspace, theme),
  ];
}

/** One workspace, and the blank line under it. */
export function SidebarRow(props: SidebarRowProps): ReactNode {
  const { sidebar, workspace, width, numberWidth, selection, hasCursor, elapsed } = props;
  const app = useApp();
  const theme = useTheme();
  const { glyphs } = theme;
  const [hovered, setHovered] = useState(false);
  const background = backgroundOf(props, hovered, theme);
  const readable = (spans: Span[]): Span[] => spans.map((span) => legibleSpan(span, background, theme));
  const edge = edgeOf(props, theme);
  const indent = Math.min(workspace.depth, MAX_INDENTS) * INDENT;

  const head: Span[] = [
    { text: `${String(workspace.number).padStart(numberWidth)} `, color: selection ? undefined : theme.muted },
    gap(indent),
    logoOf(workspace.agent, theme) ?? {
      text: glyphs.terminal,
      color: workspace.color ?? (selection === 'active' ? theme.accent : theme.muted),
    },
    gap(),
    { text: workspace.title, bold: selection !== undefined || workspace.unread },
  ];
  const openMenu = ({ rect }: Pointer): void => openWorkspaceMenu(app, workspace, { x: rect.x, y: rect.y + 1 });
  const time: Span = hovered
    ? { text: ` ${glyphs.bullet.repeat(TIME_WIDTH)}`, hit: { id: 'menu', onClick: openMenu } }
    : { text: ` ${elapsed.padStart(TIME_WIDTH)}`, color: theme.muted };
  // The place of the time is kept for a fold mark, which must not move from under the pointer.
  const tail = [...badges(props, app, theme), ...(hovered || elapsed || props.nested > 0 ? [time] : [])];
  const pointer = hasCursor ? { text: glyphs.cursor, color: theme.accent, bold: true } : edge;
  const title = [pointer, ...spread(readable(head), readable(tail), width - 2, theme, background)];

  const margin = numberWidth + 1 + indent;
  const room = width - 2 - margin;
  // Reverse video is too loud for more than the title.
  const detailBackground = theme.blends ? background : undefined;
  const helpersHit = {
    id: 'helpers',
    hint: () => actionHint(app, 'agents.helpers'),
    onClick: ({ rect }: Pointer) =>
      sidebar.linked.agents.openHelpers(app, workspace.id, { x: width + 1, y: rect.y - 1 }),
  };
  const openReview = (surfaceId?: string): unknown => sidebar.linked.review.openReview(app, surfaceId);
  const reviewHit = ({ branch, dirty, hasCommits, surfaceId }: LocationView): SpanHit | undefined =>
    branch && (hovered || ((dirty || hasCommits) && workspace.agent))
      ? { id: 'review', hint: () => actionHint(app, 'review.open'), onClick: () => openReview(surfaceId) }
      : undefined;
  const handlers = workspaceHandlers(app, sidebar, workspace.id);
  return (
    <Hit flexDirection="column" landing={handlers.landing} onWheel={(step) => sidebar.wheel(step)}>
      <Hit
        flexDirection="column"
        {...handlers}
        onHover={() => setHovered(true)}
        onLeave={() => setHovered(false)}
        onDrag={(from) => dragRow(app, workspace, from, () => handlers.onClick?.(from))}
      >
        <SpanLine spans={title} width={width} background={background} />
        {detailLines(app, workspace, theme, room, { background, helpersHit, reviewHit }).map((line, index) => (
          <SpanLine
            key={index}
            spans={[edge, gap(margin), ...fitted(readable(line), room, theme, background)]}
            width={width}
            background={detailBackground}
          />
        ))}
      </Hit>
      <SpanLine spans={[]} width={width} background={theme.panel} />
    </Hit>
  );
}
