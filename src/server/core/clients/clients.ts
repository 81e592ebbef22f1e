import { type ClientEvent, type ClientPreferences, isNarrow } from '../../../protocol/client-events.ts';
import { UNKNOWN_HOST } from '../../../vt/host.ts';
import { fitWorkspace, setNewWorkspaceArea } from '../../model/arrange.ts';
import { makeCurrent } from '../../model/focus.ts';
import {
  focusedSurface,
  type Surface,
  sharedView,
  surfacesOf,
  type ViewOf,
  type Window,
  type Workspace,
} from '../../model/state.ts';
import type { Connection } from '../socket/connection.ts';
import type { EnvironmentSources } from '../terminals/environment.ts';
import type { Terminals } from '../terminals/terminals.ts';
import { AttachedClient, type ClientOptions, InputTallies } from './attached-client.ts';

/** However fast titles and statuses change, clients lay out their interface no more often than this. */
const STATE_INTERVAL_MS = 50;
/** A long sidebar takes longer to describe, so it is described less often. */
const STATE_INTERVAL_PER_ROW_MS = 1;

export type ClientSources = EnvironmentSources & { terminals: Terminals };

type ExitReason = Extract<ClientEvent, { event: 'client.exit' }>['reason'];

/** The attached clients, and what they have in common. */
export class Clients {
  readonly inputTallies = new InputTallies();
  preferences: ClientPreferences = {};
  /** The terminal of the client last used that has described its own. It outlasts that client. */
  host = UNKNOWN_HOST;

  /** A window made while nobody was attached. As in tmux, the next client goes there unless it names another. */
  awaitingId: string | undefined;
  /** The number in the ref of the newest window when a client was last used. */
  lastWindowAtUse = 0;

  /** The one last used comes first. */
  private attached: AttachedClient[] = [];
  private stateTimer: NodeJS.Timeout | undefined;
  private stateSentAt = 0;

  constructor(private readonly core: ClientSources) {
    core.terminals.addPart((terminal) => {
      const sendScreen = (): void => {
        for (const { frames } of this.attached) frames.screenChanged(terminal);
      };
      terminal.vt.setHost(this.host);
      terminal.onOutput(sendScreen);
      terminal.hooks
        .on('started', sendScreen)
        .on('clipboard', (base64) => this.copy(terminal.surface, base64))
        .on('resized', () => {
          for (const { frames } of this.attached) frames.markResized(terminal);
        });
    });
  }

  all(): readonly AttachedClient[] {
    return this.attached;
  }

  on(connection: Connection): AttachedClient | undefined {
    return this.attached.find((client) => client.connection === connection);
  }

  of(window: Window): AttachedClient[] {
    return this.attached.filter((client) => client.window === window);
  }

  /** The selection that a connection's requests go by. */
  viewOn(connection: Connection): ViewOf {
    return this.on(connection)?.viewOf ?? sharedView;
  }

  /** A client with its own view starts on `workspace`, if one is given. */
  attach(connection: Connection, window: Window, options: ClientOptions, workspace?: Workspace): AttachedClient {
    const client = new AttachedClient(this.core, connection, window, options);
    if (options.ownView && workspace) client.viewOf(window).selectedId = workspace.id;
    this.attached.push(client);
    connection.onClose(() => {
      this.remove(client);
      this.core.settle();
    });
    this.show(client, window);
    return client;
  }

  /** Makes this the client last used: its window becomes current, and its workspace takes its size. True if that changed anything. */
  activate(client: AttachedClient): boolean {
    const { window, area } = client;
    // Its window may have closed with its last request.
    if (client.readOnly || !this.core.state.windows.includes(window)) return false;
    this.awaitingId = undefined;
    this.lastWindowAtUse = this.core.state.lastRefs.window;
    makeCurrent(this.core.state, window);
    this.core.sshAgent.pointAt(client.sshAuthSock);
    if (!isNarrow(area)) setNewWorkspaceArea(window, area);
    const isResized = fitWorkspace(client.workspace, area);
    if (this.attached[0] === client) return isResized;
    this.attached = [client, ...this.attached.filter((other) => other !== client)];
    return true;
  }

  show(client: AttachedClient, window: Window): void {
    client.window = window;
    this.core.environments.update(window, client.connection);
    this.activate(client);
  }

  /** Switches the client last used to this window. */
  bringTo(window: Window): void {
    this.awaitingId = undefined;
    const client = this.attached.find(({ readOnly }) => !readOnly);
    if (client) this.show(client, window);
  }

  dismiss(client: AttachedClient, reason: ExitReason): void {
    client.connection.send({ event: 'client.exit', reason } as ClientEvent);
    this.remove(client);
  }

  /** For a restart: each learns where its input stopped, and brings the rest to the next server. */
  handOver(): void {
    for (const client of this.attached.filter(({ inputTally }) => inputTally)) {
      client.connection.send({ event: 'client.handover', inputsReceived: client.inputTally?.count } as ClientEvent);
      this.remove(client);
    }
  }

  dismissAll(): void {
    for (const client of this.attached) this.dismiss(client, 'server exited');
    this.core.sshAgent.remove();
  }

  /** When the last thing in a window is moved away, the window closes, and its clients go with what they looked at. */
  followMoves(): void {
    const { state, find } = this.core;
    for (const client of this.attached.toReversed()) {
      const { window, lastFocusedId } = client;
      if (state.windows.includes(window)) client.lastFocusedId = focusedSurface(client.workspace).id;
      const moved = !state.windows.includes(window) && lastFocusedId && find.spotOf(lastFocusedId);
      if (moved) this.show(client, moved.window);
      // The inbox is of all sessions, so it lasts as long as any does.
      else if (client.cover && !state.windows.includes(window) && find.currentWindow)
        this.show(client, find.currentWindow);
    }
    for (const client of this.attached) {
      const { workspace, lastWorkspace } = client;
      if (workspace === lastWorkspace || !state.windows.includes(client.window)) continue;
      client.lastWorkspace = workspace;
      for (const changed of [workspace, lastWorkspace]) this.refit(changed);
    }
  }

  /** Lets go of the clients whose window has closed, and tells programs and the other clients what has changed. */
  reconcile(): void {
    const { state, terminals } = this.core;
    for (const client of this.attached) if (!state.windows.includes(client.window)) this.dismiss(client, 'exited');
    const focused = new Set(this.attached.map(({ surfaceInView }) => surfaceInView));
    // Programs repaint when they hear of other colours or cells, so a phone does not speak for a desktop.
    const described = this.attached.filter(({ host }) => host);
    this.host = (described.find(({ area }) => !isNarrow(area)) ?? described[0])?.host ?? this.host;
    const { host } = this;
    const shown = new Set(this.attached.flatMap(({ workspace }) => surfacesOf(workspace)));
    for (const { vt, surface } of terminals.all()) {
      // Another size of cell is a resize, and so waits until the workspace is shown.
      const keepsCell = vt.host.cell !== host.cell && !shown.has(surface);
      if (!keepsCell) vt.setHost(host);
      else if (vt.host.colors !== host.colors) vt.setHost({ ...host, cell: vt.host.cell });
      vt.setFocused(focused.has(surface));
    }
    this.core.publish();
  }

  stateChanged(): void {
    if (this.stateTimer || this.attached.length === 0) return;
    const rows = this.attached.reduce((sum, { window }) => sum + window.workspaces.length, 0);
    const interval = Math.max(STATE_INTERVAL_MS, rows * STATE_INTERVAL_PER_ROW_MS);
    const delay = Math.max(0, this.stateSentAt + interval - performance.now());
    this.stateTimer = setTimeout(() => this.sendState(), delay);
  }

  ring(surface: Surface): void {
    this.sendToWindowOf(surface, { event: 'client.bell' });
  }

  copy(surface: Surface, base64: string): void {
    this.sendToWindowOf(surface, { event: 'client.clipboard', base64 });
  }

  /** After a client has come to a workspace or left it: it fits the last used of those that show it, if any does. */
  private refit(workspace: Workspace | undefined): void {
    const client = this.attached.find((each) => !each.readOnly && each.workspace === workspace);
    if (workspace && client) fitWorkspace(workspace, client.area);
  }

  private sendToWindowOf(surface: Surface, event: ClientEvent): void {
    const spot = this.core.find.spotOf(surface.id);
    for (const client of spot ? this.of(spot.window) : []) client.send(event);
  }

  private sendState(): void {
    this.stateTimer = undefined;
    this.stateSentAt = performance.now();
    for (const client of this.attached) if (!client.connection.isBacklogged) client.sendState();
    for (const terminal of this.core.terminals.all()) {
      terminal.vt.watched = this.attached.some(({ frames }) => frames.shows(terminal));
    }
  }

  private remove(client: AttachedClient): void {
    client.popup?.close();
    client.requests.abandon();
    client.frames.dispose();
    this.attached = this.attached.filter((other) => other !== client);
    const remaining = this.of(client.window).find(({ readOnly, area }) => !readOnly && !isNarrow(area));
    if (remaining) setNewWorkspaceArea(client.window, remaining.area);
    this.refit(client.workspace);
    // Its SSH agent goes with its login.
    this.core.sshAgent.pointAt(
      this.attached.find(({ readOnly, sshAuthSock }) => sshAuthSock && !readOnly)?.sshAuthSock,
    );
  }
}
