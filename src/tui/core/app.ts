import { createContext, type ReactNode, useContext } from 'react';
import type { Point, Rect, Size } from '../../base/geometry.ts';
import type { SocketClient } from '../../client/client.ts';
import type { ClientEvent, ClientState, PaneView, SurfaceType, WorkspaceView } from '../../protocol/client-events.ts';
import type { Settings } from '../../protocol/settings.ts';
import type { KeyEvent, MouseEvent, PasteEvent, RawEvent } from '../../vt/input/events.ts';
import type { Span } from './components/spans.ts';
import type { Cursor, Layer } from './compositor/compositor.ts';
import type { TabDestination } from './dragging/destinations.ts';
import type { KeyPress } from './ink/keys.ts';
import type { Region } from './ink/region.tsx';
import type { ActionOn } from './input/action.ts';
import { type Chord, Keymap } from './input/keymap.ts';
import type { PaneInput } from './input/pane-input.ts';
import type { PaneBody } from './panes/pane-body.ts';
import type { Notices } from './popups/notices.ts';
import type { Popups } from './popups/popups.ts';
import type { Chrome } from './regions/chrome.ts';
import type { RegionPlan } from './regions/plan.ts';
import type { Session } from './session.ts';
import { type InkColor, type Theme, themeFor } from './theme.ts';

/** The core, as features, actions and components see it. */
export interface App {
  readonly session: Session;
  readonly features: readonly Feature[];
  readonly state: ClientState;
  readonly workspace: WorkspaceView;
  /** The window's name, and the machine that it is on if that is another. */
  readonly windowLabel: string;
  readonly theme: Theme;
  /** The windows that this client has shown, the present one first. */
  readonly recentWindowIds: string[];
  /** The panes that have had the focus here, the present one first. */
  readonly recentPaneIds: string[];
  readonly chrome: Chrome;
  readonly popups: Popups;
  readonly notices: Notices;
  readonly paneInput: PaneInput;
  readonly regions: { get(key: string): Region | undefined };
  readonly keyboard: Keys;
  readonly mouse: { landingAt(point: Point): TabDestination | undefined; cancelDrag(): boolean };
  readonly bodies: {
    use(pane: PaneView, work: (body: PaneBody) => unknown): void;
    press(pane: PaneView, key: KeyPress): void;
    mouse(pane: PaneView, event: MouseEvent): void;
    clearOfHeaders(rect: Rect): Rect;
  };
  /**
   * Calls a method, and holds back input until the state that follows from it is here: what is typed right after a
   * split goes to the new pane. A call that may take long belongs on `session.server` instead.
   */
  readonly call: SocketClient['call'];
  /** Holds back input until some work of several steps is done. */
  holdInput<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Runs something that the person asked for, and tells them if it fails. */
  attempt(work: () => unknown): void;
  /** Runs a command that the person has bound to a key. */
  runCommand(command: string): unknown;
}

export interface Keys {
  readonly keymap: Keymap<App>;
  readonly prefix: string;
  /** The keys so far of a chord, such as the prefix. The next key is ours. */
  readonly pending: Chord;
  /** The person has waited in the middle of a chord, and is shown the choices. */
  readonly hasPaused: boolean;
  /** The keys that run an action, such as `C-b %`. Empty if it has none. */
  hintFor(actionId: string): string;
  /** True if it was used. */
  pressInPopup(key: KeyPress): boolean;
  /** The next key is looked up in this key table of tmux's. */
  enterTable(name: string): void;
  /** Forgets a chord that was begun. */
  disarm(): void;
}

export type Action = ActionOn<App>;
export type BodyClass = new (app: App, surfaceId: string) => PaneBody;
/** Gets every mouse report until the button is let go. */
export type Captor = (event: MouseEvent) => void;

/** What a feature adds to the client. Where only one can answer, the first in the list that does so wins. */
export interface Feature {
  actions?: Action[];
  /** The regions that share the screen with the panes, bottom first. */
  regions?(app: App): RegionPlan[];
  /** The regions that float over those, under the popups. */
  overlays?(app: App): RegionPlan[];
  /** For one part of the sidebar, or for the bar that stands in for it. */
  button?(app: App, place: 'header' | 'footer' | 'bar'): StatusButton | undefined;
  /** A line at the end of a workspace's row. */
  rowLine?(row: WorkspaceView, theme: Theme): Span[];
  /** Entries for a workspace's menu. */
  rowMenu?(row: WorkspaceView): ActionItem[];
  /** The kinds of pane that it draws. Each is loaded when it is first shown. */
  bodies?: Partial<Record<SurfaceType, () => Promise<BodyClass>>>;
  /** Shows the start of a markdown text. */
  Excerpt?(props: Size & { text: string }): ReactNode;
  /** What to show in place of a terminal's live screen. */
  paneLayer?(pane: PaneView): Layer | undefined;
  /** Undefined leaves the cursor to the focused program; null hides it. */
  cursor?(): Cursor | null | undefined;
  /** A key on its way to the focused terminal. True if it was used. */
  takeKey?(event: KeyEvent | PasteEvent | RawEvent): boolean;
  /** A report over a terminal. `clicks` counts quick presses on one cell. Undefined leaves it to the program. */
  takeMouse?(pane: PaneView, event: MouseEvent, clicks: number): Captor | undefined;
  runCommand?(command: string): unknown;
  /** The interface has been put together. */
  onStart?(): void;
  onEvent?(event: ClientEvent): void;
  /** The connection is back after an outage. */
  onResume?(): void;
}

/** A line of a menu that runs something. */
export interface ActionItem {
  label: string;
  /** Such as `C-b x`, or `r`. While the menu is open, the last of these keys chooses the item. */
  hint?: string;
  danger?: boolean;
  disabled?: boolean;
  run?(): unknown;
}

export interface StatusButton {
  actionId: string;
  /** Its text, from the longest to the shortest. An empty one lets it go where there is no room. */
  forms: string[];
  /** Lower ones are further left, and are shortened first. */
  order: number;
  color?: InkColor;
  bold?: boolean;
  /** It is filled like an agent that needs input. */
  isAlarm?: boolean;
  /** The help button gives up its word to make room for it. */
  shortensHelp?: boolean;
}

export type ActionSpec = Omit<Action, 'group' | 'keys'> & { keys?: string[] };

export const inGroup = (group: Action['group'], actions: ActionSpec[]): Action[] =>
  actions.map((action) => ({ group, keys: [], ...action }));

export const actionsOf = (features: readonly Feature[]): Action[] => features.flatMap(({ actions }) => actions ?? []);

export const keymapOf = (actions: Action[], settings: Settings, rootTable?: string): Keymap<App> =>
  new Keymap(
    actions,
    settings['shortcuts.prefix'],
    settings['shortcuts.bindings'],
    settings['shortcuts.tmuxBindings'],
    rootTable,
  );

/** The answer of the first feature that has one. */
export function firstOf<Answer>(app: App, ask: (feature: Feature) => Answer | undefined): Answer | undefined {
  for (const feature of app.features) {
    const answer = ask(feature);
    if (answer !== undefined) return answer;
  }
  return undefined;
}

export function runAction(app: App, action: Action): unknown {
  const reason = action.unavailable?.(app);
  return reason ? app.notices.show(reason) : action.run(app);
}

export function runActionById(app: App, id: string): unknown {
  const action = app.keyboard.keymap.action(id);
  if (!action) throw new Error(`There is no action ${id}`);
  return runAction(app, action);
}

export const AppContext = createContext<App | undefined>(undefined);
export const ThemeContext = createContext<Theme>(
  themeFor({ appearance: 'dark', colors: 'true', ascii: false, host: {} }),
);

/** The region's width, and the most rows that it could have. */
export const RoomContext = createContext<Size>({ width: 80, height: 24 });

/** For acting, in handlers. What a component draws must come from its props, or it will not be drawn again. */
export const useApp = (): App => useContext(AppContext) as App;

export const useTheme = (): Theme => useContext(ThemeContext);
