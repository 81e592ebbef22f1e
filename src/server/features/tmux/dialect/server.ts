import type { ChildProcess } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { shimFolder, tmuxVariable } from '../../../../protocol/tmux/shim.ts';
import { toEnvironment } from '../../../../protocol/tmux/snapshot.ts';
import type { AttachedClient } from '../../../core/clients/attached-client.ts';
import type { Core } from '../../../core/core.ts';
import { findRealTmux } from '../../../host/real-tmux.ts';
import { sharedView, type ViewOf } from '../../../model/state.ts';
import type { TmuxSession, TmuxSnapshot } from '../tree.ts';
import { Channels } from './channels.ts';

/**
 * What the server hands to the dialect. The dialect is a bundle of its own, so it would get a second copy of any module
 * of the core that it imported, without that module's state.
 */
export interface Host {
  core: Core;
  snapshot(viewOf: ViewOf): TmuxSnapshot;
  fetchForegrounds(): Promise<unknown> | undefined;
  /** Where a command from this pane acts. */
  currentOf(caller: string, viewOf: ViewOf): string | undefined;
  panePath(path: string | undefined): string;
  spawn(command: string, options: { cwd: string; env: NodeJS.ProcessEnv }, stdio: ('ignore' | 'pipe')[]): ChildProcess;
}

/** A client in control mode, as commands see it. */
export interface Control {
  readonly name: string;
  sessionId: string | undefined;
  lastSessionId?: string;
  size: { cols: number; rows: number } | undefined;
  /** Those of `refresh-client -f`, like `pause-after` with its seconds. */
  readonly flags: Map<string, string>;
  setPaneState(surfaceId: string, state: string): void;
  /** Without a format, it ends the subscription. */
  subscribe(name: string, what?: string, format?: string): void;
  /** A line that is a notification, unless a command's block is open. */
  tell(line: string): void;
  exit(reason?: string): void;
}

export interface TmuxClient {
  name: string;
  sessionId: string;
  cols: number;
  rows: number;
  readOnly: boolean;
  /** It is one or the other. */
  attached?: AttachedClient;
  control?: Control;
}

/** Its things may have gone by the time that it is heard, so it holds their names. */
export interface Notice {
  /** That of its hook. */
  name: string;
  session?: { id: string; ref: string; name: string };
  window?: { id: string; ref: string; title: string };
  surface?: { id: string; ref: string };
  client?: string;
  buffer?: string;
  /** A hook has caused it, so no hook runs for it. */
  isFromHook?: boolean;
}

export type Alert = 'activity' | 'bell' | 'silence';

interface Events {
  notice: [Notice];
  /** A command is about to run, or has run. It may have changed something. */
  step: [isHook: boolean];
  /** An option has been set or unset, or a control client has come or gone. */
  configured: [];
  /** `refresh-client`. */
  refresh: [];
}

const MAX_MESSAGE_LENGTH = 1000;

/** What all runs of tmux commands share. */
export class TmuxServer {
  readonly core: Core;
  readonly events = new EventEmitter<Events>();
  readonly channels = new Channels();
  readonly controls = new Set<Control>();
  /** By workspace id. */
  readonly alerts = new Map<string, Set<Alert>>();
  readonly keyTables = new WeakMap<AttachedClient, string>();
  /** Grows whenever the snapshot is outdated. */
  revision = 0;

  private taken: { viewOf: ViewOf; snapshot: TmuxSnapshot } | undefined;
  private readonly names = new WeakMap<AttachedClient, string>();
  private clientCount = 0;
  private marked: string | undefined;

  constructor(readonly host: Host) {
    this.core = host.core;
    this.core.hooks.on('settled', () => this.outdate());
  }

  /** The marked pane, for as long as it lasts. */
  get markedId(): string | undefined {
    return this.marked && this.core.find.spotOf(this.marked) && this.marked;
  }

  set markedId(id: string | undefined) {
    this.marked = id;
  }

  outdate(): void {
    this.revision++;
    this.taken = undefined;
  }

  /** Before commands begin, or go on after a wait: they must see all that has happened meanwhile. */
  catchUp(): void {
    this.core.terminals.steadyOutput.catchUp();
    this.events.emit('step', false);
    this.outdate();
  }

  snapshot(viewOf = sharedView): TmuxSnapshot {
    if (this.taken?.viewOf !== viewOf) this.taken = { viewOf, snapshot: this.host.snapshot(viewOf) };
    return this.taken.snapshot;
  }

  newClientName(): string {
    return `client-${++this.clientCount}`;
  }

  describe(attached: AttachedClient): TmuxClient {
    const name = this.names.get(attached) ?? this.newClientName();
    this.names.set(attached, name);
    const { cols, rows, readOnly, namedView, window } = attached;
    return { name, sessionId: (namedView ?? window).id, cols, rows, readOnly, attached };
  }

  describeControl(control: Control): TmuxClient {
    const { name, sessionId = '', size, flags } = control;
    return {
      name,
      sessionId,
      cols: size?.cols ?? 80,
      rows: size?.rows ?? 24,
      readOnly: flags.has('read-only'),
      control,
    };
  }

  /** People come first, and of those the one last used. */
  get clients(): TmuxClient[] {
    const clients = this.core.clients.all().map((attached) => this.describe(attached));
    for (const control of this.controls) if (control.sessionId) clients.push(this.describeControl(control));
    return clients;
  }

  /** Shows a line to that client, else to the one last used. With nobody there, it does nothing. */
  tell(text: string, isError: boolean, to?: AttachedClient): void {
    const people = this.core.clients.all().filter(({ readOnly }) => !readOnly);
    const client = people.find((each) => each === to) ?? people[0];
    const message = { kind: 'message', text: text.trim().slice(0, MAX_MESSAGE_LENGTH), isError } as const;
    // It fails only if the client has gone.
    if (message.text) client?.requests.ask(message).catch(() => {});
  }

  /** Whatever the settings say, the `tmux` of a command that we run is ours, and reaches this server. */
  environmentFor(
    session: TmuxSession | undefined,
    from: { path?: string; surfaceId?: string } = {},
  ): NodeJS.ProcessEnv {
    const { socketPath, state } = this.core;
    const variables = toEnvironment([...this.snapshot().environment, ...(session?.environment ?? [])]);
    const isPathSet = state.tmux?.environment.some(({ name }) => name === 'PATH');
    const path = this.host.panePath((!isPathSet && from.path) || variables.PATH);
    return {
      ...variables,
      PATH: `${shimFolder()}:${path}`,
      PROGRAMA_REAL_TMUX: findRealTmux(path),
      PROGRAMA_TMUX_TMPDIR: variables.TMUX_TMPDIR ?? '',
      PROGRAMA_SOCKET_PATH: socketPath,
      PROGRAMA_SURFACE_ID: from.surfaceId,
      PROGRAMA_WORKSPACE_ID: undefined,
      TMUX: tmuxVariable(socketPath, process.pid, session),
    };
  }
}
