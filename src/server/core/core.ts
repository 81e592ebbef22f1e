import { RELEASE } from '../../protocol/release.ts';
import { Manifests } from '../features/agents/detection/manifests.ts';
import { AgentEvents } from '../features/agents/events.ts';
import { followHelpers } from '../features/agents/helpers.ts';
import { recordEndedSessions } from '../features/agents/resume/record.ts';
import type { SessionsFile } from '../features/agents/resume/sessions-file.ts';
import { Checkpoints } from '../features/checkpoints/checkpoints.ts';
import { Documents } from '../features/markdown/documents.ts';
import { Ports } from '../features/ports/ports.ts';
import { Reaper } from '../features/reaper/reaper.ts';
import { Reviews } from '../features/review/reviews.ts';
import { StatusOwners } from '../features/status/owners.ts';
import { Storage } from '../features/storage/storage.ts';
import { TmuxSupport } from '../features/tmux/tmux.ts';
import type { Log } from '../host/log.ts';
import { Finder } from '../model/find.ts';
import { followSurfaces } from '../model/notifications.ts';
import { emptyState, type State } from '../model/state.ts';
import { PasteBuffers } from './buffers/buffers.ts';
import { Clients } from './clients/clients.ts';
import { Events } from './events/events.ts';
import { Notifier } from './notifications/notifier.ts';
import { PendingRestore } from './saving/pending-restore.ts';
import { Saver } from './saving/saver.ts';
import { SettingsStore } from './settings/store.ts';
import { Connections } from './socket/connections.ts';
import type { Handlers } from './socket/context.ts';
import { Dispatcher } from './socket/dispatch.ts';
import { Listener } from './socket/listener.ts';
import { Standby } from './takeover/standby.ts';
import { Terminals } from './terminals/terminals.ts';

/** How long a server with no window waits for someone to connect and open one. */
const UNUSED_GRACE_MS = 3000;

/** Holds the parts together, and owns the start and the end. */
export class Core {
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
  /** By agent, the last turn that no hook told of, until one does. */
  readonly unreportedTurns = new Map<string, { surface_ref: string; reason?: string }>();
  readonly manifests = new Manifests();
  readonly events = new Events(this);
  readonly checkpoints: Checkpoints;
  readonly reviews: Reviews;
  readonly documents = new Documents(this);
  readonly ports = new Ports(this);
  readonly storage = new Storage(this);
  readonly notifier = new Notifier(this);
  readonly statusOwners = new StatusOwners(this);
  readonly saver: Saver;
  readonly pendingRestore = new PendingRestore(this);
  readonly standby = new Standby(this);
  readonly listener: Listener;
  readonly connections: Connections;
  /** In a restart it is `handingOver` while it could still carry on, and then `retired`. */
  phase: 'serving' | 'handingOver' | 'retired' | 'stopping' = 'serving';

  private unusedTimer: NodeJS.Timeout | undefined;
  private hadWindow = false;

  constructor(
    readonly socketPath: string,
    readonly log: Log,
    handlers: Required<Handlers>,
  ) {
    this.settings = new SettingsStore(log);
    this.saver = new Saver(this);
    this.agentEvents = new AgentEvents(log);
    this.checkpoints = new Checkpoints(this);
    this.reviews = new Reviews(this);
    this.endedSessions = recordEndedSessions(this);
    this.reaper = new Reaper(this);
    this.tmux = new TmuxSupport(this);
    this.terminals = new Terminals(this);
    this.clients = new Clients(this);
    const dispatcher = new Dispatcher(this, handlers);
    this.connections = new Connections(dispatcher.dispatch.bind(dispatcher), () => this.stopIfUnused());
    this.listener = new Listener(socketPath, log, (socket) => this.connections.accept(socket));
    this.listener.onRebound = () => this.settle();
  }

  get isStopping(): boolean {
    return this.phase === 'stopping' || this.phase === 'retired';
  }

  /** Once the listener has the socket. */
  begin(): void {
    this.log.info('server', `release ${RELEASE} listens on ${this.socketPath}, as process ${process.pid}`);
    this.settings.follow(() => this.settle());
    this.saver.followSettings();
    this.tmux.reconcile();
    this.storage.start();
    this.stopIfUnused();
  }

  /**
   * Brings everything else in line with the model: terminals end or change size, and clients are told.
   * The dispatcher calls it after every method that changes something, so handlers only edit the model.
   */
  settle(): void {
    if (this.isStopping) return;
    this.find.forget();
    followSurfaces(this.state);
    this.clients.followMoves();
    followHelpers(this.state);
    this.tmux.reconcile();
    this.saver.reconcile();
    this.terminals.reconcile();
    this.checkpoints.reconcile();
    this.reviews.reconcile();
    this.documents.reconcile();
    this.ports.reconcile();
    this.clients.reconcile();
    this.events.reconcile();
    this.storage.followSettings();
    if (this.state.windows.length === 0) {
      if (this.hadWindow) void this.stop('the last window closed', this.saver.hasKilledProgram ? 'stopped' : 'closed');
      return;
    }
    if (!this.hadWindow) this.pendingRestore.skip();
    this.hadWindow = true;
    this.notifier.reconcile();
    this.keepStandby();
  }

  /** In place of `settle`, after a change to nothing but what the interface says. Its cost does not grow with the model. */
  publish(): void {
    this.clients.stateChanged();
  }

  /** Ends every program. What was `closed` does not come back by itself; what was `stopped` does. */
  async stop(reason: string, ending: 'closed' | 'stopped'): Promise<void> {
    if (this.isStopping) return;
    this.phase = 'stopping';
    this.log.info('server', `stopping: ${reason}`);
    this.standby.dismiss();
    // Callers are turned away first, and the server that they start reads nothing until all is saved.
    const admitNext = this.listener.close();
    for (const terminal of this.terminals.all()) terminal.freeze();
    const saved = this.saver.freeze(ending).catch((error: unknown) => this.log.error('saving', error));
    void saved.then(admitNext);
    this.reviews.logUnsent();
    this.clients.dismissAll();
    await this.terminals.endAll();
    await Promise.all([saved, this.checkpoints.finish(), this.endedSessions.saved()]);
    // The reply to the request that led here is written first.
    await new Promise(setImmediate);
    process.exit(0);
  }

  private keepStandby(): void {
    if (this.phase !== 'serving' || !this.standby.isOutdated) return;
    this.saver.saveModel();
    this.standby.replace();
  }

  private stopIfUnused(): void {
    if (this.hadWindow) return;
    clearTimeout(this.unusedTimer);
    this.unusedTimer = setTimeout(() => {
      if (!this.hadWindow && this.connections.size === 0) void this.stop('no window was opened', 'closed');
    }, UNUSED_GRACE_MS);
  }
}
