import { EventEmitter } from 'node:events';
import { RELEASE } from '../../protocol/release.ts';
import type { Log } from '../host/log.ts';
import { Finder } from '../model/find.ts';
import { followSurfaces } from '../model/notifications.ts';
import { emptyState, type State } from '../model/state.ts';
import { PasteBuffers } from './buffers/buffers.ts';
import { Clients } from './clients/clients.ts';
import { ClientEnvironments } from './clients/environments.ts';
import { SshAgentLink } from './clients/ssh-agent.ts';
import { Events } from './events/events.ts';
import { Descriptions, type Hooks, type Hub } from './hub.ts';
import { Notifier } from './notifications/notifier.ts';
import { PendingRestore } from './saving/pending-restore.ts';
import { Saver } from './saving/saver.ts';
import { SettingsStore } from './settings/store.ts';
import type { InnerCall } from './socket/connection.ts';
import { Connections } from './socket/connections.ts';
import { Listener } from './socket/listener.ts';
import { Standby } from './takeover/standby.ts';
import { Terminals } from './terminals/terminals.ts';
import { type Condition, type ConditionName, exitCondition } from './waiting/condition.ts';
import { patternCondition } from './waiting/output-watch.ts';

/** How long a server with no window waits for someone to connect and open one. */
const UNUSED_GRACE_MS = 3000;

/** Holds the core's parts, and owns the start and the end. Each part uses only those that are made before it. */
export class Core implements Hub {
  readonly state: State = emptyState();
  readonly find = new Finder(this.state);
  readonly hooks = new EventEmitter<Hooks>().setMaxListeners(0);
  readonly fields = new Descriptions();
  readonly buffers = new PasteBuffers();
  readonly environments = new ClientEnvironments(this);
  readonly settings: SettingsStore;
  readonly sshAgent: SshAgentLink;
  readonly terminals = new Terminals(this);
  readonly clients = new Clients(this);
  readonly events = new Events(this);
  readonly notifier = new Notifier(this);
  readonly saver: Saver;
  readonly pendingRestore = new PendingRestore(this);
  readonly connections = new Connections(() => this.stopIfUnused());
  readonly listener: Listener;
  readonly standby = new Standby(this);
  /** What `surface.wait` can wait for, by the param that asks for it. */
  readonly conditions = new Map<ConditionName, Condition>([
    ['pattern', patternCondition],
    ['exit', exitCondition],
  ]);
  /** In a restart it is `handingOver` while it could still keep serving, and then `retired`. */
  phase: 'serving' | 'handingOver' | 'retired' | 'stopping' = 'serving';

  /** Calls a method from within the server. The dispatcher provides it. */
  call!: InnerCall;

  private readonly finishers: (() => Promise<unknown>)[] = [];
  private unusedTimer: NodeJS.Timeout | undefined;
  private hadWindow = false;

  constructor(
    readonly socketPath: string,
    readonly log: Log,
  ) {
    this.settings = new SettingsStore(log);
    this.sshAgent = new SshAgentLink(socketPath, log);
    this.saver = new Saver(this);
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
    this.hooks.emit('started');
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
    this.hooks.emit('edited');
    this.saver.reconcile();
    this.terminals.reconcile((window) => this.clients.of(window).some(({ isDragging }) => isDragging));
    this.hooks.emit('settled');
    this.clients.reconcile();
    this.events.reconcile();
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
    this.events.treeChanged();
    this.saver.noteChange();
    this.clients.stateChanged();
    this.hooks.emit('published');
  }

  /** The server neither ends nor hands over until this has settled. */
  beforeExit(finish: () => Promise<unknown>): void {
    this.finishers.unshift(finish);
  }

  /** Waits for the features' unfinished writes, from the last feature to the first. */
  async finishWork(): Promise<void> {
    for (const finish of this.finishers) await finish();
  }

  /** Ends every program. What was `closed` does not come back by itself; what was `stopped` does. */
  async stop(reason: string, ending: 'closed' | 'stopped'): Promise<void> {
    if (this.isStopping) return;
    this.pendingRestore.finish();
    this.phase = 'stopping';
    this.log.info('server', `stopping: ${reason}`);
    this.standby.dismiss();
    // Callers are turned away first, and the server that they start reads nothing until all is saved.
    const admitNext = this.listener.close();
    for (const terminal of this.terminals.all()) terminal.freeze();
    const saved = this.saver.freeze(ending).catch((error: unknown) => this.log.error('saving', error));
    void saved.then(admitNext);
    this.hooks.emit('stopping');
    this.clients.dismissAll();
    await this.terminals.endAll();
    await Promise.all([saved, this.finishWork()]);
    // The reply to the request that led here is written first.
    await new Promise(setImmediate);
    process.exit(0);
  }

  private keepStandby(): void {
    if (this.phase !== 'serving' || this.pendingRestore.isUnderWay || !this.standby.isOutdated) return;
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
