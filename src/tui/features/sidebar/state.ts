import { clamp, type Point, type Rect } from '../../../base/geometry.ts';
import { isNarrow, type WorkspaceView } from '../../../protocol/client-events.ts';
import type { App } from '../../core/app.ts';
import { hasRoomForSidebar, sidebarWidth } from '../../core/areas.ts';
import type { Popup } from '../../core/popups/popups.ts';
import { type ListedRow, listedRows } from './tree.ts';

const WHEEL_LINES = 3;
/** Over the panes of a small screen it costs them nothing, so it is wider. */
const OVERLAY_WIDTH = 44;

/** From the roomiest. `short` is a title and one line, `tight` is that with no blank line, and `line` has both in one. */
export const DENSITIES = ['full', 'short', 'tight', 'line'] as const;

export type Density = (typeof DENSITIES)[number];

/** The blank lines under a row. */
export const gapOf = (density: Density): number => (density === 'full' || density === 'short' ? 1 : 0);

/** The features that the links in a row lead to. */
export interface Linked {
  agents: { openHelpers(app: App, workspaceId: string, at: Point): unknown };
  review: { openReview(app: App, surfaceId?: string): unknown };
}

/** What one person has done with the sidebar: how far it is scrolled, and whether their keys are in it. */
export class SidebarState {
  isResizing = false;
  /** As it was last laid out, with that many rows in that height. */
  fit: { density: Density; count: number; height: number } | undefined;
  /** The popup that takes the keys, while they are in the sidebar. */
  keys: Popup | undefined;

  private cursorId = '';
  private scroll = 0;
  private pageLines = 1;
  /** The row that was kept in view until the person scrolled. */
  private scrolledFrom: string | undefined;

  constructor(
    private readonly app: App,
    readonly linked: Linked,
  ) {}

  get hasKeys(): boolean {
    return this.keys !== undefined;
  }

  /** Where it is: in its own area, or over the panes while it has the keys. */
  get rect(): Rect | undefined {
    return this.rectFor(this.fit?.density ?? 'full');
  }

  rectFor(density: Density): Rect | undefined {
    const { areas, host, preferences } = this.app.session;
    if (areas.sidebar || !this.keys) return areas.sidebar;
    const usual = sidebarWidth(host.size, preferences);
    const overlay = density === 'line' || isNarrow(host.size) ? host.size.width : Math.max(usual, OVERLAY_WIDTH);
    return { x: 0, y: 0, width: hasRoomForSidebar(host.size) ? usual : overlay, height: areas.panes.height };
  }

  get rows(): ListedRow[] {
    return listedRows(this.app.state.workspaces, this.app.state.selectedWorkspaceId);
  }

  latest(workspace: WorkspaceView): WorkspaceView {
    return this.rows.find((row) => row.workspace.id === workspace.id)?.workspace ?? workspace;
  }

  get cursorRow(): WorkspaceView {
    return this.rows.find(({ workspace }) => workspace.id === this.cursorId)?.workspace ?? this.app.workspace;
  }

  leave(): void {
    this.keys?.close();
  }

  choose(workspace_id: string): unknown {
    this.leave();
    return this.app.call('workspace.select', { workspace_id });
  }

  putCursor(id: string): void {
    this.cursorId = id;
    this.scrolledFrom = undefined;
    this.app.session.invalidate();
  }

  moveCursor(step: number): void {
    const ids = this.rows.map(({ workspace }) => workspace.id);
    this.putCursor(ids[clamp(ids.indexOf(this.cursorRow.id) + step, 0, ids.length - 1)] as string);
  }

  wheel(step: number): void {
    this.scrollBy(step * WHEEL_LINES);
  }

  page(step: number): void {
    this.scrollBy(step * Math.max(1, this.pageLines - WHEEL_LINES));
  }

  /** The row that is kept in view. */
  get followedId(): string {
    return this.keys ? this.cursorRow.id : this.app.state.selectedWorkspaceId;
  }

  /** The first line to show of `total`, given the lines of the followed row. */
  scrollFor(followed: { top: number; bottom: number }, total: number, height: number): number {
    if (this.scrolledFrom !== this.followedId) {
      this.scrolledFrom = undefined;
      this.scroll = Math.min(Math.max(this.scroll, followed.bottom - height), followed.top);
    }
    this.pageLines = height;
    this.scroll = clamp(this.scroll, 0, total - height);
    return this.scroll;
  }

  private scrollBy(lines: number): void {
    this.scroll += lines;
    this.scrolledFrom = this.followedId;
    this.app.session.invalidate();
  }
}
