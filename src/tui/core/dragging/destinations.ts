import type { Direction, Point } from '../../../base/geometry.ts';
import type { PaneView, TabView, WorkspaceView } from '../../../protocol/client-events.ts';
export interface TabInPane {
  pane: PaneView;
  tab: TabView;
}

/** Where a tab can go, by a drag or from a list. */
export type TabDestination =
  /** Before the tab that has this index now. */
  | { kind: 'tabs'; paneId: string; index: number }
  /** Among the pane's tabs, or with an `edge`, into a new pane on that side of it. */
  | { kind: 'pane'; paneId: string; edge?: Direction }
  | { kind: 'workspace'; id: string }
  | { kind: 'newWorkspace' }
  | { kind: 'window'; id: string }
  | { kind: 'newWindow' };

/** Where a workspace can go, by a drag or from a list. Before or after another, it takes that one's level. */
export type RowDestination =
  { kind: 'before' | 'after' | 'under'; row: WorkspaceView } | { kind: 'window'; id: string } | { kind: 'newWindow' };

export type Landing = TabDestination | RowDestination;

/** What the interface shows of a drag. */
export interface DragView {
  title: string;
  at: Point;
  /** What a drop would do, or why it would do nothing. */
  outcome: string;
  landing?: Landing;
  offersNewWindow: boolean;
}
