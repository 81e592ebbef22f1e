import type { Size } from '../../../base/geometry.ts';
import type { PaneView, TabView } from '../../../protocol/client-events.ts';
import type { Cells } from '../../../vt/cells.ts';
import type { MouseEvent } from '../../../vt/input/events.ts';
import type { KeyPress } from '../ink/keys.ts';
/** The content of a tab that is no terminal. The client draws it, and it has the pane's keys and mouse. */
export interface PaneBody {
  /** It has drawn its content, so keys have something to act on. */
  readonly isReady: boolean;
  /** The rows at its top that no toast may cover. */
  readonly headerHeight?: number;
  /** Settles once it has the tab's content, or cannot get it. */
  fetch(): Promise<void>;
  /** Called for every layout, so it keeps whatever is costly. */
  draw(size: Size, focused: boolean): Cells[];
  press(key: KeyPress, tab: TabView): unknown;
  /** In the pane's own cells. After a press it gets every report until the release, even outside the pane. */
  mouse(event: MouseEvent): unknown;
  search(): unknown;
}

export const selectedTab = ({ tabs, selectedTabId }: PaneView): TabView =>
  tabs.find(({ id }) => id === selectedTabId) as TabView;

export const showsTerminal = (pane: PaneView): boolean => selectedTab(pane).type === 'terminal';
