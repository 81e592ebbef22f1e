import type { Socket } from 'node:net';
import { RELEASE } from '../protocol/release.ts';
import { Manifests } from './agents/detection/manifests.ts';
import { AgentEvents } from './agents/events.ts';
import { PasteBuffers } from './buffers/buffers.ts';
import { Checkpoints } from './checkpoints/checkpoints.ts';
import { Clients } from './clients/clients.ts';
import { Events } from './events/events.ts';
import type { Log } from './log.ts';
import { Documents } from './markdown/documents.ts';
import { Finder } from './model/find.ts';
import { followHelpers } from './model/helpers.ts';
import { followSurfaces } from './model/notifications.ts';
import { emptyState, type State } from './model/state.ts';
import { Notifier } from './notifications/notifier.ts';
import { Ports } from './ports/ports.ts';
import { Reaper } from './reaper/reaper.ts';
import { recordEndedSessions } from './resume/record.ts';
import type { SessionsFile } from './resume/sessions-file.ts';
import { Reviews } from './review/reviews.ts';
import { SettingsStore } from './settings/store.ts';
import { StatusOwners } from './sidebar/status-owners.ts';
import { Connection } from './socket/connection.ts';
import type { Handlers } from './socket/context.ts';
import { Dispatcher } from './socket/dispatch.ts';
import { Listener } from './socket/listener.ts';
import { Storage } from './storage/storage.ts';
import { Terminals } from './terminals/terminals.ts';
import { TmuxSupport } from './tmux/tmux.ts';

/** How long a server with no window waits for someone to connect and open one. */
const UNUSED_GRACE_MS = 3000;

/** Holds the parts together, and owns the start and the end. */
export class Server {
  readonly state: State = emptyState();
  readonly find = new Finder(this.state);
  readonly buffers = new PasteBuffers();
  readonly settings: SettingsStore;
  readonly terminals: Terminals;
  readonly clients: Clients;
  readonly agentEvents: AgentEvents;
  readonly endedSessions: SessionsFile;
  readonly reaper: Reaper;
  readonly tmux: TmuxSupport;
  readonly manifests = new Manifests();
  readonly events = new Events(this);
  readonly checkpoints: Checkpoints;
  readonly reviews: Reviews;
  readonly documents = new Documents(this);
  readonly ports = new Ports(this);
  readonly storage = new Storage(this);
  readonly notifier = new Notifier(this);
  readonly statusOwners = new StatusOwners(this);

  private readonly dispatcher: Dispatcher;
  private readonly listener: Listener;
  private readonly connections = new Set<Connection>();
  private unusedTimer: NodeJS.Timeout | undefined;
  private hadWindow = false;
  private stopping = false;

  constructor(
    readonly socketPath: string,
    readonly log: Log,
    handlers: Required<Handlers>,
  ) {
    this.settings = new SettingsStore(log);
    this.agentEvents = new AgentEvents(log);
    this.checkpoints = new Checkpoints(this);
    this.reviews = new Reviews(this);
    this.endedSessions = recordEndedSessions(this);
    this.reaper = new Reaper(this);
    this.tmux = new TmuxSupport(this);
    this.terminals = new Terminals(this);
    this.clients = new Clients(this);
    this.dispatcher = new Dispatcher(this, handlers);
    this.listener = new Listener(socketPath, log, (socket) => this.accept(socket));
  }

  get isStopping(): boolean {
    return this.stopping;
  }

  /** False if another server has the socket. */
  async start(): Promise<boolean> {
    if (!(await this.listener.start())) return false;
    this.log.info('server', `release ${RELEASE} listens on ${this.socketPath}, as process ${process.pid}`);
    this.settings.follow(() => this.settle());
    this.tmux.matchModel();
    this.storage.start();
    this.stopIfUnused();
    return true;
  }

  /**
   * Brings everything else in line with the model: terminals end or change size, and clients are told.
   * The dispatcher calls it after every method that changes something, so handlers only edit the model.
   */
  settle(): void {
    if (this.stopping) return;
    this.find.forget();
    followSurfaces(this.state);
    this.clients.followMoves();
    followHelpers(this.state);
    this.tmux.matchModel();
    this.terminals.matchModel();
    this.checkpoints.matchModel();
    this.reviews.matchModel();
    this.documents.matchModel();
    this.ports.matchModel();
    this.clients.matchModel();
    this.events.matchModel();
    this.storage.followSettings();
    if (this.state.windows.length > 0) this.hadWindow = true;
    else if (this.hadWindow) void this.stop('the last window closed');
  }

  /** In place of `settle`, after a change to nothing but what the interface says. Its cost does not grow with the model. */
  publish(): void {
    this.clients.stateChanged();
  }

  async stop(reason: string): Promise<void> {
    if (this.stopping) return;
    this.stopping = true;
    this.log.info('server', `stopping: ${reason}`);
    this.reviews.logUnsent();
    this.listener.close();
    this.clients.dismissAll();
    await this.terminals.endAll();
    await this.checkpoints.finish();
    await this.endedSessions.saved();
    // The reply to the request that led here is written first.
    await new Promise(setImmediate);
    process.exit(0);
  }

  private accept(socket: Socket): void {
    const connection = new Connection(socket, (line) => this.dispatcher.dispatch(connection, line));
    this.connections.add(connection);
    connection.onClose(() => {
      this.connections.delete(connection);
      this.stopIfUnused();
    });
  }

  private stopIfUnused(): void {
    if (this.hadWindow) return;
    clearTimeout(this.unusedTimer);
    this.unusedTimer = setTimeout(() => {
      if (!this.hadWindow && this.connections.size === 0) void this.stop('no window was opened');
    }, UNUSED_GRACE_MS);
  }
}
