import { isDeepStrictEqual } from 'node:util';
import type { SocketClient } from '../client/client.ts';
import type { ClientEvent, ClientState, WorkspaceView } from '../protocol/client-events.ts';
import { toHexColor } from '../protocol/colors.ts';
import type { InputEvent } from '../vt/input/events.ts';
import { offerUpgrade } from './core/actions/server.ts';
import { type App, firstOf } from './core/app.ts';
import type { Cursor, Layer } from './core/compositor/compositor.ts';
import { landingLayers } from './core/dragging/plans.tsx';
import { Keyboard } from './core/input/keyboard.ts';
import { Mouse } from './core/input/mouse.ts';
import { PaneInput } from './core/input/pane-input.ts';
import type { Resumption } from './core/link/server-link.ts';
import { PaneBodies } from './core/panes/bodies.ts';
import { dividerLayers, flashLayers } from './core/panes/dividers.ts';
import { Notices } from './core/popups/notices.ts';
import { Popups } from './core/popups/popups.ts';
import { Reconnecting } from './core/popups/reconnecting.tsx';
import { TerminalPopup } from './core/popups/terminal-popup.tsx';
import { Chrome } from './core/regions/chrome.ts';
import { Regions } from './core/regions/regions.tsx';
import { chromePlans, floatingPlans } from './core/regions/scene.ts';
import type { Interface, Outage, Session } from './core/session.ts';
import { type Theme, type ThemeInput, themeFor } from './core/theme.ts';
import { startFeatures } from './features.ts';

const MAX_RECENT_PANES = 64;

/** The interface around the panes: it puts the core and the features together, routes input, and stacks the layers. */
export class ClientInterface implements App, Interface {
  readonly features = startFeatures(this);
  readonly regions = new Regions(this);
  readonly bodies = new PaneBodies(this);
  readonly terminalPopup = new TerminalPopup(this);
  readonly keyboard = new Keyboard(this, this.terminalPopup);
  readonly mouse = new Mouse(this, this.terminalPopup);
  readonly popups = new Popups(
    () => this.session.invalidate(),
    () => this.notices.makeWay(),
  );
  readonly notices = new Notices(() => this.session.invalidate());
  readonly reconnecting = new Reconnecting(this);
  readonly paneInput: PaneInput;
  readonly chrome: Chrome;
  recentWindowIds: string[] = [];
  recentPaneIds: string[] = [];

  private themed: { input: ThemeInput; theme: Theme } | undefined;
  private heldInput: InputEvent[] = [];
  private callsInFlight = 0;

  constructor(readonly session: Session) {
    this.paneInput = new PaneInput(session);
    this.chrome = new Chrome(session);
    this.stateChanged();
    for (const feature of this.features) feature.onStart?.();
    void offerUpgrade(this);
  }

  get state(): ClientState {
    return this.session.state;
  }

  get workspace(): WorkspaceView {
    return this.state.workspaces.find(({ id }) => id === this.state.selectedWorkspaceId) as WorkspaceView;
  }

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

  readonly call: SocketClient['call'] = (method, params, options) =>
    this.holdInput(() => this.session.server.call(method, params, options));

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

  attempt(work: () => unknown): void {
    new Promise((resolve) => resolve(work())).catch((error: unknown) => this.notices.showFailure(error));
  }

  runCommand(command: string): unknown {
    return firstOf(this, (feature) => feature.runCommand)?.(command);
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
    if (event.event === 'client.flash') this.chrome.flash(event);
    for (const feature of this.features) feature.onEvent?.(event);
  }

  interrupted({ since }: Outage): void {
    this.reconnecting.begin(since);
  }

  resumed(resumption: Resumption): void {
    this.bodies.refetch();
    for (const feature of this.features) feature.onResume?.();
    this.handleInput(this.reconnecting.end(resumption));
  }

  layers(): Layer[] {
    const { session, theme, mouse } = this;
    const panes = session.visiblePanes.map(
      (pane) =>
        this.bodies.layerOf(pane) ?? firstOf(this, ({ paneLayer }) => paneLayer?.(pane)) ?? session.paneLayer(pane),
    );
    const { page } = this.popups;
    const below = page ? [] : [...chromePlans(this), ...this.terminalPopup.plans()];
    const above = floatingPlans(this, this.reconnecting.plans(), mouse.hint);
    const regions: Layer[] = this.regions.update([...below, ...above], theme);
    if (page) regions.splice(above.findIndex(({ key }) => key === page.key) + 1, 0, ...(page.page?.() ?? []));
    regions.splice(below.length, 0, ...this.terminalPopup.layers());
    const lines = [...dividerLayers(this, mouse.splitId), ...flashLayers(this), ...landingLayers(this)];
    mouse.stack = page ? regions : [...panes, ...lines, ...regions];
    session.host.setTitle(`${this.workspace.title} - ${this.windowLabel}`);
    return mouse.stack;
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
    if (!top) return firstOf(this, ({ cursor }) => cursor?.());
    const caret = this.regions.get(top.key)?.caret;
    return caret ? { ...caret, shape: 0 } : null;
  }
}
