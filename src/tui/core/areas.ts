import { clamp, type Rect, type Size } from '../../base/geometry.ts';
import type { ClientPreferences } from '../../protocol/client-events.ts';
import type { Settings } from '../../protocol/settings.ts';

/** Until the person sets one, it grows with the screen between these. */
const DEFAULT_SIDEBAR_WIDTH = { least: 28, most: 36, share: 0.18 };
const MIN_SIDEBAR_WIDTH = 18;
/** In a narrower terminal the panes need every column, and a one-line bar stands in for the sidebar. */
const MIN_WIDTH_FOR_SIDEBAR = 100;
const MIN_HEIGHT_FOR_BAR = 4;
const MAX_WINDOW = { width: 2000, height: 1000 };

/** How the host's screen is shared out. */
export interface Areas {
  sidebar?: Rect;
  bar?: Rect;
  panes: Rect;
  /** The size of `panes`, within what the server accepts. */
  windowSize: Size;
}

export function sidebarWidth({ width }: Size, preferences: ClientPreferences): number {
  const { least, most, share } = DEFAULT_SIDEBAR_WIDTH;
  return Math.min(
    width,
    clamp(
      preferences.sidebarWidth ?? clamp(Math.round(width * share), least, most),
      MIN_SIDEBAR_WIDTH,
      Math.floor(width / 2),
    ),
  );
}

export const hasRoomForSidebar = ({ width }: Size): boolean => width >= MIN_WIDTH_FOR_SIDEBAR;

/** `isBare` is tmux's `status off`. */
export function areasOf(host: Size, settings: Settings, preferences: ClientPreferences, isBare = false): Areas {
  const { width, height } = host;
  const left = hasRoomForSidebar(host) && !preferences.sidebarHidden && !isBare ? sidebarWidth(host, preferences) : 0;
  const bottom = left === 0 && height >= MIN_HEIGHT_FOR_BAR && !settings['app.minimalMode'] && !isBare ? 1 : 0;
  const panes = { x: left, y: 0, width: width - left, height: height - bottom };
  return {
    sidebar: left ? { x: 0, y: 0, width: left, height } : undefined,
    bar: bottom ? { x: 0, y: height - 1, width, height: 1 } : undefined,
    panes,
    windowSize: { width: clamp(panes.width, 1, MAX_WINDOW.width), height: clamp(panes.height, 1, MAX_WINDOW.height) },
  };
}
