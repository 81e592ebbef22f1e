import { isDeepStrictEqual } from 'node:util';
import type { SocketClient } from '../../client/client.ts';
import type { ClientEvent, ClientState, WorkspaceView } from '../../protocol/client-events.ts';
import { toHexColor } from '../../protocol/colors.ts';
import type { InputEvent } from '../../vt/input/events.ts';
import { offerUpgrade } from '../actions/server.ts';
import { landingLayers } from '../components/dragging/plans.tsx';
import type { Cursor, Layer } from '../compositor/compositor.ts';
import { HistoryViews } from '../copy/history-views.ts';
import { Keyboard } from '../input/keyboard.ts';
import { Mouse } from '../input/mouse.ts';
import { PaneInput } from '../input/pane-input.ts';
import type { Resumption } from '../link/server-link.ts';
import type { Outage } from '../link/stay-attached.ts';
import type { Interface, Session } from '../session.ts';
import { TmuxCommands } from '../tmux/commands.ts';
import { PaneBodies } from './bodies.ts';
import { Chrome } from './chrome.ts';
import { dividerLayers, flashLayers } from './dividers.ts';
import { Notices } from './notices.ts';
import { Popups } from './popups.ts';
import { Reconnecting } from './reconnecting.tsx';
import { Regions } from './regions.tsx';
import { chromePlans, floatingPlans } from './scene.tsx';
import { TerminalPopup } from './terminal-popup.tsx';
import { type Theme, type ThemeInput, themeFor } from './theme.ts';

const MAX_RECENT_PANES = 64;

/** The interface around the panes. It routes input, and is what actions and components act through. */
export class App implements Interface {
  readonly regions = new Regions(this);
  readonly paneInput: PaneInput;
  readonly keyboard = new Keyboard(this);
  readonly history = new HistoryViews(this);
  readonly bodies = new PaneBodies(this);
  readonly mouse = new Mouse(this);
  readonly popups = new Popups(
    () => this.session.invalidate(),
    () => this.notices.makeWay(),
  );
  readonly terminalPopup = new TerminalPopup(this);
  readonly tmux = new TmuxCommands(this);
  readonly notices = new Notices(() => this.session.invalidate());
  readonly reconnecting = new Reconnecting(this);
  readonly chrome: Chrome;
  /** As last laid out, bottom first. */
  stack: Layer[] = [];
  /** The windows that this client has shown, the present one first. */
  recentWindowIds: string[] = [];
  /** The panes that have had the focus here, the present one first. */
  recentPaneIds: string[] = [];

  private themed: { input: ThemeInput; theme: Theme } | undefined;
  private heldInput: InputEvent[] = [];
  private callsInFlight = 0;

  constructor(readonly session: Session) {
    this.paneInput = new PaneInput(session);
    this.chrome = new Chrome(this);
    this.stateChanged();
    void offerUpgrade(this);
  }

  get state(): ClientState {
    return this.session.state;
  }

  get workspace(): WorkspaceView {
    return this.state.workspaces.find(({ id }) => id === this.state.selectedWorkspaceId) as WorkspaceView;
  }

  /** The window's name, and the machine that it is on if that is another. */
  get windowLabel(): string {
    const machine = this.session.server.remote?.host.replace(/^ssh:\/\/|[^/]*@/g, '');
    return machine ? `${this.state.window.name}@${machine}` : this.state.window.name;
  }

  get theme(): Theme {
    const { settings } = this.state;
    const { features, colors } = this.session.host;
    const { background, foreground } = colors;
    const input: ThemeInput = {
      appearance: settings['app.appearance'],
      colors: features.plainInterface ? 0 : features.colors,
      ascii: settings['app.asciiOnly'] || !features.unicode,
      host: background === undefined || foreground === undefined ? {} : { background, foreground },
      accent: toHexColor(settings['app.accentColor']),
      sidebarSelection: toHexColor(settings['sidebarAppearance.selectionColor']),
    };
    if (!this.themed || !isDeepStrictEqual(input, this.themed.input)) this.themed = { input, theme: themeFor(input) };
    return this.themed.theme;
  }

  /**
   * Calls a method, and holds back input until the state that follows from it is here: what is typed right after a
   * split goes to the new pane. A call that may take long belongs on `session.server` instead.
   */
  readonly call: SocketClient['call'] = (method, params, options) =>
    this.holdInput(() => this.session.server.call(method, params, options));

  /** Holds back input until some work of several steps is done. */
  async holdInput<Result>(work: () => Promise<Result>): Promise<Result> {
    this.callsInFlight++;
    try {
      return await work();
    } finally {
      // After the caller has had its turn, in which it may make the next call.
      setImmediate(() => {
        this.callsInFlight--;
        this.handleInput(this.heldInput.splice(0));
      });
    }
  }

  /** Runs something that the person asked for, and tells them if it fails. */
  attempt(work: () => unknown): void {
    new Promise((resolve) => resolve(work())).catch((error: unknown) => this.notices.showFailure(error));
  }

  handleInput(events: InputEvent[]): void {
    if (this.session.outage) {
      this.reconnecting.hold(this.heldInput.splice(0).concat(events));
      return;
    }
    if (events.length === 1 && this.callsInFlight === 0 && this.paneInput.continueRun(events[0] as InputEvent)) {
      this.regions.pacer.noteKey();
      return;
    }
    for (const [index, event] of events.entries()) {
      this.paneInput.endRun();
      if (this.callsInFlight > 0) {
        this.heldInput = this.heldInput.concat(events.slice(index));
        break;
      }
      // What was typed before a change of focus goes first.
      if (event.type === 'focus') this.paneInput.flush();
      if (event.type !== 'mouse') this.mouse.rest();
      if (event.type === 'key' && !this.popups.top) this.regions.pacer.noteKey();
      if (event.type === 'key') this.notices.hurry();
      if (event.type === 'mouse') this.mouse.handle(event);
      else if (event.type === 'focus') this.chrome.setHostFocused(event.focused);
      else this.keyboard.handle(event);
      if (event.type === 'mouse' && event.action === 'release') this.keyboard.disarm();
    }
    this.paneInput.flush();
    if (this.keyboard.keymap.takesCharacters) this.paneInput.endRun();
  }

  handleEvent(event: ClientEvent): void {
    if (event.event === 'client.state') this.stateChanged();
    this.chrome.handleEvent(event);
    this.tmux.handleEvent(event);
  }

  interrupted({ since }: Outage): void {
    this.reconnecting.begin(since);
  }

  resumed(resumption: Resumption): void {
    this.bodies.refetch();
    this.history.reopen();
    this.handleInput(this.reconnecting.end(resumption));
  }

  layers(): Layer[] {
    const { session, theme } = this;
    const panes = session.visiblePanes.map(
      (pane) => this.bodies.layerOf(pane) ?? this.history.layerOf(pane) ?? session.paneLayer(pane),
    );
    const below = [...chromePlans(this), ...this.terminalPopup.plans()];
    const regions: Layer[] = this.regions.update([...below, ...floatingPlans(this)], theme);
    regions.splice(below.length, 0, ...this.terminalPopup.layers());
    this.stack = [...panes, ...dividerLayers(this), ...flashLayers(this), ...landingLayers(this), ...regions];
    session.host.setTitle(`${this.workspace.title} - ${this.windowLabel}`);
    return this.stack;
  }

  private stateChanged(): void {
    const { window, windows, settingsWarnings } = this.state;
    const others = this.recentWindowIds.filter((id) => id !== window.id && windows.some((other) => other.id === id));
    this.recentWindowIds = [window.id, ...others];
    this.recentPaneIds = [...new Set([this.state.layout.focusedPaneId, ...this.recentPaneIds])].slice(
      0,
      MAX_RECENT_PANES,
    );
    this.notices.showSettingsWarnings([...settingsWarnings, ...this.keyboard.warnings]);
  }

  cursor(): Cursor | null | undefined {
    if (this.reconnecting.isShown) return null;
    const { top } = this.popups;
    if (!top && this.state.popup) return this.state.popup.exitCode === null ? undefined : null;
    if (!top) return this.history.cursor();
    const caret = this.regions.get(top.key)?.caret;
    return caret ? { ...caret, shape: 0 } : null;
  }
}
