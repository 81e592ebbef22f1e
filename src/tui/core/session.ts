import { contains, intersection, type Point, type Rect, translated } from '../../base/geometry.ts';
import { loadBundle } from '../../base/runtime/bundles.ts';
import { collectOnlyWhenFull, keepNurserySmall } from '../../base/runtime/heap.ts';
import {
  type ClientEvent,
  type ClientPreferences,
  type ClientState,
  type PaneView,
  withRows,
} from '../../protocol/client-events.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { ParamsOf } from '../../protocol/methods/index.ts';
import type { Settings } from '../../protocol/settings.ts';
import type { InputEvent } from '../../vt/input/events.ts';
import { type Areas, areasOf } from './areas.ts';
import { Compositor, type Cursor, type Layer, type TilePainter } from './compositor/compositor.ts';
import type { HostTerminal } from './host/terminal.ts';
import { type Resumption, ServerLink } from './link/server-link.ts';
import { Screens } from './screens.ts';

/** Loading Ink keeps the thread busy, so it waits until there is something to look at, but no longer than this. */
const INTERFACE_DELAY_MS = 120;
const ENDING_SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGTERM: 15 } as const;

/** Everything but the panes' cells: it is loaded after they are first painted. */
export interface Interface {
  handleInput(events: InputEvent[]): void;
  handleEvent(event: ClientEvent): void;
  interrupted(outage: Outage): void;
  resumed(resumption: Resumption): void;
  /** All layers, bottom first. Called when the state, the size or the interface itself has changed. */
  layers(): Layer[];
  /** Undefined leaves the cursor to the focused pane; null hides it. */
  cursor(): Cursor | null | undefined;
}

/** A terminal's screen, and where it is shown. */
export type ScreenPlace = Pick<PaneView, 'content' | 'selectedTabId'>;

/** The time without a server. */
export interface Outage {
  host: string | undefined;
  /** By the wall clock, which goes on while a laptop sleeps. */
  since: number;
  /** Why the last attempt failed. */
  reason?: string;
}

export interface Ending {
  message: string;
  code: number;
}

/** An attached client's core: it keeps what the server sends, and paints it. */
export class Session {
  readonly server = new ServerLink();
  readonly screens = new Screens();
  readonly compositor: Compositor;
  readonly ended: Promise<Ending>;
  areas: Areas;
  /** Counts the changes to anything but the panes' cells. */
  revision = 0;
  /** Set while there is no connection. */
  outage: Outage | undefined;
  /** Set while this client is the inbox and nothing more. */
  inboxOnly: { isInPane: boolean } | undefined;
  hasEnded = false;
  end: (ending: Ending) => void = () => {};

  private latest: ClientState | undefined;
  private ui: Interface | undefined;
  private uiTimer: NodeJS.Timeout | undefined;
  private uiRequested = false;
  private readonly earlyInput: InputEvent[][] = [];
  /** All that the host has said of itself, which a new connection is told again. */
  private hostReport: ParamsOf<'client.report_host'> = {};
  private readonly earlyRequests: ClientEvent[] = [];
  private painterLoading: Promise<void> | undefined;
  private layersAreStale = true;
  private paintQueued = false;

  constructor(
    readonly host: HostTerminal,
    private settings: Settings,
    public preferences: ClientPreferences,
    private readonly loadClass: () => Promise<new (session: Session) => Interface>,
  ) {
    this.areas = areasOf(host.size, settings, preferences);
    this.compositor = new Compositor(host.features, () => {
      this.painterLoading ??= this.loadPainter();
    });
    this.ended = new Promise((resolve) => {
      this.end = (ending) => {
        this.hasEnded = true;
        resolve(ending);
      };
    });
    this.server.onEvent = (event) => this.receive(event as ClientEvent);
    host.listen({
      input: (events) => (this.ui ? this.ui.handleInput(events) : this.earlyInput.push(events)),
      resize: () => this.redraw(),
      drain: () => this.paintSoon(),
      report: (report) => this.reportHost(report),
      hangUp: () => this.end({ message: 'lost the terminal', code: 1 }),
    });
    for (const [signal, number] of Object.entries(ENDING_SIGNALS)) {
      process.on(signal, () => this.end({ message: 'terminated', code: 128 + number }));
    }
    process.on('uncaughtException', (error) => {
      this.end({ message: `the client failed, and your programs keep running: ${messageOf(error)}`, code: 1 });
    });
  }

  /** Nothing reads it before the first one has come. */
  get state(): ClientState {
    return this.latest as ClientState;
  }

  get windowId(): string | undefined {
    return this.latest?.window.id;
  }

  get focusedPane(): PaneView {
    const { panes, focusedPaneId } = this.state.layout;
    return panes.find(({ id }) => id === focusedPaneId) as PaneView;
  }

  get popupScreen(): ScreenPlace | undefined {
    const { popup } = this.state;
    return popup && { content: popup.content, selectedTabId: popup.id };
  }

  get visiblePanes(): PaneView[] {
    return this.state.layout.zoomed ? [this.focusedPane] : this.state.layout.panes;
  }

  /** A rectangle of the pane area in the host's cells, clipped to that area. */
  onHost(rect: Rect): Rect {
    return intersection(translated(rect, this.areas.panes), this.areas.panes);
  }

  paneAt(point: Point): PaneView | undefined {
    return this.visiblePanes.find(({ content }) => contains(this.onHost(content), point));
  }

  paneLayer({ content, selectedTabId }: ScreenPlace): Layer {
    return { rect: this.onHost(content), rows: this.screens.of(selectedTabId).rows };
  }

  setPreferences(changes: ClientPreferences): void {
    this.preferences = { ...this.preferences, ...changes };
    this.server.tell('client.remember', { preferences: this.preferences });
    this.shareOutScreen();
  }

  reportHost(report: ParamsOf<'client.report_host'>): void {
    Object.assign(this.hostReport, report);
    this.server.tell('client.report_host', report);
    this.invalidate();
  }

  interrupted(outage: Outage): void {
    this.outage = outage;
    this.ui?.interrupted(outage);
    this.invalidate();
  }

  resumed(resumption: Resumption): void {
    this.outage = undefined;
    this.reportHost(this.hostReport);
    this.redraw();
    this.ui?.resumed(resumption);
  }

  /** Has the layers gathered again before the next paint. */
  invalidate(): void {
    this.layersAreStale = true;
    this.revision++;
    this.paintSoon();
  }

  /** Paints every cell again, whatever the host is thought to show. */
  redraw(): void {
    this.compositor.reset();
    this.shareOutScreen();
  }

  /** Gathers the layers now, if they have changed: input must meet the interface as it is about to be shown. */
  layOut(): void {
    if (!this.layersAreStale) return;
    const layers = this.ui?.layers() ?? this.visiblePanes.map((pane) => this.paneLayer(pane));
    this.compositor.setLayers(this.host.size, layers);
    this.layersAreStale = false;
  }

  /** Shows a character at the cursor, ahead of the frame that holds it. */
  showEcho(character: string): void {
    if (!this.paintQueued && this.host.isReady) this.host.write(this.compositor.putAtCursor(character));
  }

  paintSoon(): void {
    if (this.paintQueued) return;
    this.paintQueued = true;
    queueMicrotask(() => this.paint());
  }

  private shareOutScreen(): void {
    const before = this.areas.windowSize;
    this.areas = areasOf(this.host.size, this.settings, this.preferences, this.latest?.tmux?.hidesStatus);
    const { width, height } = this.areas.windowSize;
    if (width !== before.width || height !== before.height)
      this.server.tell('client.resize', { cols: width, rows: height });
    this.invalidate();
  }

  private receive(event: ClientEvent): void {
    switch (event.event) {
      case 'client.frame':
        this.receiveFrame(event);
        break;
      case 'client.state':
        this.receiveState(event.state);
        break;
      case 'client.rows':
        if (this.latest) this.receive({ event: 'client.state', state: withRows(this.latest, event.rows) });
        return;
      case 'client.redraw':
        this.redraw();
        break;
      case 'client.request':
      case 'client.notification':
        if (!this.ui) this.earlyRequests.push(event);
        break;
      case 'client.bell':
        this.host.write('\x07');
        break;
      case 'client.clipboard':
        this.host.copy(event.base64);
        break;
      case 'client.exit': {
        const from = event.reason === 'detached' && this.latest ? ` (from session ${this.latest.window.name})` : '';
        this.end({ message: event.reason + from, code: 0 });
        break;
      }
    }
    this.ui?.handleEvent(event);
  }

  private receiveState(state: ClientState): void {
    this.latest = state;
    this.settings = state.settings;
    const shown = [...this.visiblePanes, this.popupScreen].flatMap((place) => place?.selectedTabId ?? []);
    this.screens.keepOnly([...shown, state.previewId ?? '']);
    this.host.enter();
    this.shareOutScreen();
    this.uiTimer ??= setTimeout(() => this.loadInterface(), INTERFACE_DELAY_MS);
  }

  private receiveFrame({ screens, ack }: Extract<ClientEvent, { event: 'client.frame' }>): void {
    if (ack) this.server.tell('client.ack', {});
    for (const update of screens) {
      const { rows } = this.screens.apply(update);
      for (const [y] of update.rows) this.compositor.damage(rows, y);
      if (!this.uiRequested && update.rows.some(([, packed]) => packed !== ''))
        setImmediate(() => this.loadInterface());
    }
    this.paintSoon();
  }

  private loadInterface(): void {
    if (this.uiRequested) return;
    this.uiRequested = true;
    keepNurserySmall();
    collectOnlyWhenFull();
    void this.loadClass().then((Loaded) => {
      this.ui = new Loaded(this);
      if (this.outage) this.ui.interrupted(this.outage);
      this.invalidate();
      for (const event of this.earlyRequests.splice(0)) this.ui.handleEvent(event);
      this.ui.handleInput(this.earlyInput.splice(0).flat());
    });
  }

  private async loadPainter(): Promise<void> {
    const [{ ImagePainter }] = await Promise.all([
      loadBundle<{ ImagePainter: new (session: Session) => TilePainter }>('tui-images'),
      this.host.askAboutImages(),
    ]);
    this.compositor.painter = new ImagePainter(this);
    this.redraw();
  }

  private paint(): void {
    // A terminal that has not taken the last frame gets only the newest, once it has.
    if (this.latest && this.host.isReady) {
      this.layOut();
      const pane = this.popupScreen ?? this.focusedPane;
      const uiCursor = this.ui?.cursor();
      const cursor = uiCursor === undefined ? this.cursorOf(pane) : uiCursor;
      const keyFlags = this.screens.of(pane.selectedTabId).status?.keyFlags ?? 0;
      this.host.setModes(this.settings['app.mouse'], keyFlags, cursor?.shape ?? 0);
      this.host.write(this.compositor.paint(cursor));
    }
    this.paintQueued = false;
  }

  private cursorOf({ content, selectedTabId }: ScreenPlace): Cursor | null {
    const { status } = this.screens.of(selectedTabId);
    if (!status) return null;
    const rect = this.onHost(content);
    const cursor = {
      x: rect.x + status.cursorX,
      y: rect.y + status.cursorY,
      shape: status.cursorShape,
      hidden: !status.cursorVisible,
    };
    return contains(rect, cursor) ? cursor : null;
  }
}
