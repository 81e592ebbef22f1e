import type { Size } from '../../../base/geometry.ts';
import { type ClientEvent, type ClientState, isNarrow } from '../../../protocol/client-events.ts';
import type { Host } from '../../../vt/host.ts';
import type { NamedView, Surface, View, ViewOf, Window, Workspace } from '../../model/state.ts';
import {
  focusedPane,
  focusedSurface,
  isTerminal,
  selectedSurface,
  selectedWorkspace,
  sharedView,
} from '../../model/state.ts';
import { namedViewOf } from '../../model/tmux.ts';
import { openWaitingCopyMode } from '../history/copy-mode.ts';
import type { Hub } from '../hub.ts';
import type { Popup } from '../popups/popup.ts';
import type { Connection } from '../socket/connection.ts';
import type { Terminal } from '../terminals/terminal.ts';
import type { Terminals } from '../terminals/terminals.ts';
import { FrameSender, type Shown } from './frame-sender.ts';
import { Requests } from './requests.ts';
import { clientState } from './view.ts';

/** Of clients that have gone, only the latest can come back for their count. */
const MAX_TALLIES = 256;

interface InputTally {
  count: number;
}

/** How many inputs each client has delivered, so that one whose connection broke sends exactly the rest. */
export class InputTallies {
  private readonly byClientId = new Map<string, { tally: InputTally; connection: WeakRef<Connection> }>();

  /** Moves a client's tally to its new connection. `former` may not have noticed yet that it is broken. */
  claim(
    clientId: string,
    connection: Connection,
    countIfNew: number,
  ): { tally: InputTally; isNew: boolean; former: Connection | undefined } {
    const { byClientId } = this;
    const known = byClientId.get(clientId);
    const tally = known?.tally ?? { count: countIfNew };
    byClientId.delete(clientId);
    byClientId.set(clientId, { tally, connection: new WeakRef(connection) });
    if (byClientId.size > MAX_TALLIES) byClientId.delete(byClientId.keys().next().value as string);
    return { tally, isNew: !known, former: known?.connection.deref() };
  }
}

export interface ClientOptions {
  /** Its pane area. */
  cols: number;
  rows: number;
  readOnly: boolean;
  /** It selects workspaces for itself alone. */
  ownView: boolean;
  viewId?: string;
  inboxOnly: boolean;
  sshAuthSock: string | undefined;
}

/** Each view starts as a copy of its window's. When its workspace has gone, it goes back to the one before. */
function ownViews(): ViewOf {
  const views = new WeakMap<Window, View>();
  return (window) => {
    const { selectedId, previousId } = views.get(window) ?? { selectedId: window.selectedId, previousId: null };
    const [selected = window.selectedId, previous = null] = [selectedId, previousId].flatMap(
      (wanted) => window.workspaces.find(({ id }) => id === wanted)?.id ?? [],
    );
    const view = { selectedId: selected, previousId: previous };
    views.set(window, view);
    return view;
  };
}

/** A page of a client's own, which hides its panes. */
export interface Cover {
  /** The terminal that it shows. That keeps its size. */
  previewId: string | undefined;
  state(): Partial<ClientState>;
}

/** A person's terminal, showing one window. */
export class AttachedClient {
  readonly frames: FrameSender;
  readonly requests: Requests;
  readonly viewOf: ViewOf;
  /** It may change nothing. */
  readonly onlyWatches: boolean;
  isInboxOnly: boolean;
  readonly sshAuthSock: string | undefined;
  cols: number;
  rows: number;
  /** Its terminal has the keyboard, as far as we know. */
  hostFocused = true;
  /** Its terminal's colours and cell size, once it has reported any. */
  host: Host | undefined;
  /** While a divider is held, programs are not told of each step. */
  isDragging = false;
  /** The terminal that its last input went to, unless that was the popup. */
  inputTarget: Terminal | undefined;
  popup: Popup | undefined;
  cover: Cover | undefined;
  /** The session of a group that it is attached to, if that is not the window itself. */
  viewId: string | undefined;
  /** What it shows of tmux's status line. */
  describeStatus: (() => ClientState['statusLine']) | undefined;
  /** Set by `client.resume`, which follows the attach. */
  inputTally: InputTally | undefined;

  /** As JSON: the sidebar's rows, and all the rest. */
  private sent = { rows: [] as string[], rest: '' };
  /** The surface that had its focus when the model last settled. */
  lastFocusedId: string | undefined;
  /** The workspace that it showed then. */
  lastWorkspace: Workspace | undefined;

  constructor(
    private readonly core: Hub & { terminals: Terminals },
    readonly connection: Connection,
    public window: Window,
    options: ClientOptions,
  ) {
    ({ cols: this.cols, rows: this.rows, readOnly: this.onlyWatches, sshAuthSock: this.sshAuthSock } = options);
    const unnamed = options.ownView ? ownViews() : sharedView;
    this.viewOf = (window) => namedViewOf(window, this.viewId) ?? unnamed(window);
    this.viewId = options.viewId;
    this.isInboxOnly = options.inboxOnly;
    this.frames = new FrameSender(connection);
    this.requests = new Requests(connection);
    connection.onDrain = () => core.publish();
  }

  get workspace(): Workspace {
    return selectedWorkspace(this.window, this.viewOf(this.window));
  }

  get namedView(): NamedView | undefined {
    return namedViewOf(this.window, this.viewId);
  }

  get area(): Size {
    return { width: this.cols, height: this.rows };
  }

  /** It types in no pane, so it sizes none, and is never the client last used. */
  get readOnly(): boolean {
    return this.onlyWatches || this.isInboxOnly;
  }

  /** The surface that the person's keys go to, unless they are in another program or only watching. */
  get surfaceInView(): Surface | undefined {
    return this.hostFocused && !this.readOnly && !this.cover ? focusedSurface(this.workspace) : undefined;
  }

  send(event: ClientEvent): void {
    if (!this.connection.isBacklogged) this.connection.send(event);
  }

  /** Sends the state if it has changed, and then the screens that it brings into view. */
  sendState(): void {
    this.connection.batch(() => {
      this.sendView();
      this.sendScreens();
    });
  }

  redraw(): void {
    this.send({ event: 'client.redraw' });
    this.frames.reset();
  }

  private sendView(): void {
    const { window, workspace, area } = this;
    const tmux = { viewId: this.namedView?.id, statusLine: this.describeStatus?.() };
    const own = { popup: this.popup?.view, previewId: this.cover?.previewId, ...tmux, ...this.cover?.state() };
    const state = { ...clientState(this.core, { window, workspace }, area), ...own };
    const { workspaces } = state;
    const before = this.sent;
    this.sent = {
      rows: workspaces.map((row) => JSON.stringify(row)),
      rest: JSON.stringify({ ...state, workspaces: workspaces.map(({ id }) => id) }),
    };
    const rows = workspaces.filter((_, index) => this.sent.rows[index] !== before.rows[index]);
    if (this.sent.rest !== before.rest) this.connection.send({ event: 'client.state', state } as ClientEvent);
    else if (rows.length > 0) this.connection.send({ event: 'client.rows', rows } as ClientEvent);
  }

  private sendScreens(): void {
    const { workspace } = this;
    const panes = workspace.zoomed || isNarrow(this.area) ? [focusedPane(workspace)] : workspace.panes;
    const terminals = panes
      .map(selectedSurface)
      .filter(isTerminal)
      .map((surface) => this.core.terminals.of(surface));
    this.popup?.fit();
    const preview = this.core.terminals.get(this.cover?.previewId ?? '');
    const shown: Shown[] = [...(this.cover || this.isInboxOnly ? [preview] : terminals), this.popup].filter(
      (each) => !!each,
    );
    for (const { vt } of shown) vt.watched = true;
    for (const terminal of terminals) openWaitingCopyMode(this, terminal);
    this.frames.show(shown);
    this.frames.sendDue();
  }
}
