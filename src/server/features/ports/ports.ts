import { isDeepStrictEqual } from 'node:util';
import { AGENTS } from '../../../agents/index.ts';
import type { ClientState } from '../../../protocol/client-events.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import type { Core } from '../../core/core.ts';
import { oneLine } from '../../core/results/one-line.ts';
import { isShellName } from '../../core/shell/shell-process.ts';
import type { Terminal } from '../../core/terminals/terminal.ts';
import { commandName, type ProcessBackEnd, type ProcessRow } from '../../host/process-table.ts';
import { isAlive, processes } from '../../host/processes.ts';
import { distinctPorts } from '../../model/reports.ts';
import { allWorkspaces, surfacesOf, workspaceTitle } from '../../model/state.ts';
import type { Reaper } from '../reaper/reaper.ts';
import { identityOf, Owners } from './owners.ts';
import { followUpDelay, ScanSchedule, SETTLED_MS } from './schedule.ts';

const MAX_LEFT_RUNNING = 50;
/** A daemon may be seen for the first time after its terminal has closed. */
const MAX_CLOSED_ORIGINS = 500;
const CHECK_ALIVE_MS = 3000;

/** A terminal, as the source of processes. It outlives the terminal. */
export interface Origin {
  surfaceId: string;
  /** Until it closes. */
  terminal?: Terminal;
  workspaceTitle: string;
  /** In Unix milliseconds. */
  closedAt?: number;
  /** When something last started in it, by `performance.now()`. */
  commandAt: number;
  hasPrinted: boolean;
  /** Its processes at the last scan, but for a shell that only waits for a command. */
  jobs: Set<string>;
}

export interface Listener {
  row: ProcessRow;
  command: string;
  commandLine: string;
  /** Empty only for a process that an agent left behind. */
  ports: number[];
  origin: Origin;
  /** When its agent ended or its terminal closed, in Unix milliseconds. */
  leftAt: number | undefined;
}

/** Keeps track of the TCP ports that the terminals' processes listen on. */
export class Ports {
  /** Those of open terminals, and then those left running, the most recent first. */
  listeners: Listener[] = [];
  private summary: ClientState['ports'] = { count: 0, revision: 0 };

  private readonly open = new Map<string, Origin>();
  private closed: Origin[] = [];
  /** What agents left behind and the reaper did not stop, by identity. */
  private readonly spared = new Map<string, { row: ProcessRow; origin: Origin; leftAt: number }>();
  private readonly owners: Owners<Origin>;
  private readonly schedule: ScanSchedule;
  private shown: unknown = [];
  private aliveTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly core: Core,
    reaper: Reaper,
    readonly machine: ProcessBackEnd = processes,
  ) {
    this.owners = new Owners(machine, (id) => this.originOf(id));
    this.schedule = new ScanSchedule(
      () => this.scan(),
      (error) => core.log.error('ports', error),
    );
    core.terminals.addPart((terminal) => this.follow(terminal));
    core.fields.clientState.add(() => ({ ports: this.summary }));
    core.hooks.on('settled', () => this.reconcile());
    core.hooks.on('reportsRead', () => this.listeners.length > 0 && this.schedule.soon('output'));
    reaper.on('spared', (surfaceId, rows) => this.leaveRunning(surfaceId, rows));
  }

  private follow(terminal: Terminal): void {
    const { id } = terminal.surface;
    const origin: Origin = {
      surfaceId: id,
      terminal,
      workspaceTitle: '',
      commandAt: 0,
      hasPrinted: false,
      jobs: new Set(),
    };
    this.open.set(id, origin);
    const noteCommand = (): void => this.noteCommand(id);
    terminal.shell.on('commandStarted', noteCommand).on('prompt', noteCommand);
    terminal.onOutput(() => {
      // At a prompt with no job behind it, output is the echo of typing.
      if (terminal.shell.state === 'promptIdle' && origin.jobs.size === 0) return;
      origin.hasPrinted = true;
      this.schedule.soon('output');
    });
    terminal.hooks.on('started', noteCommand).on('resumed', noteCommand).on('exit', noteCommand);
    terminal.hooks.on('close', () => {
      noteCommand();
      this.open.delete(id);
      origin.terminal = undefined;
      origin.closedAt = Date.now();
      this.closed = [origin, ...this.closed].slice(0, MAX_CLOSED_ORIGINS);
    });
  }

  /** Something has started or ended in this terminal. */
  noteCommand(surfaceId: string): void {
    const origin = this.open.get(surfaceId);
    if (origin) origin.commandAt = performance.now();
    this.scanSoon();
  }

  /** Lists these processes as left running, whether or not they listen on a port. */
  private leaveRunning(surfaceId: string, rows: ProcessRow[]): void {
    const origin = this.originOf(surfaceId);
    if (!origin) return;
    for (const row of rows) this.spared.set(identityOf(row), { row, origin, leftAt: Date.now() });
    this.scanSoon();
  }

  scanSoon(): void {
    this.schedule.soon('command');
  }

  refresh(): Promise<void> {
    return this.schedule.now();
  }

  /** Notes each terminal's workspace, which cannot be asked for once the terminal has closed. */
  private reconcile(): void {
    for (const { workspace } of allWorkspaces(this.core.state)) {
      const title = workspaceTitle(workspace);
      for (const { id } of surfacesOf(workspace)) {
        const origin = this.open.get(id);
        if (origin) origin.workspaceTitle = title;
      }
    }
    this.watchForDeaths();
  }

  private originOf(surfaceId: string): Origin | undefined {
    return this.open.get(surfaceId) ?? this.closed.find((old) => old.surfaceId === surfaceId);
  }

  private async scan(): Promise<void> {
    const table = await this.machine.table();
    if (!table.get(process.pid)) throw new ProgramaError('unavailable', 'cannot list ports: no list of processes');
    const programs = new Map<number, Origin>();
    for (const origin of this.open.values()) if (origin.terminal?.pty) programs.set(origin.terminal.pty.pid, origin);
    for (const [identity, { row, origin }] of this.spared) {
      if (table.find(row)) this.owners.remember(row, origin);
      else this.spared.delete(identity);
    }
    const sparedAt = (row: ProcessRow | undefined): number | undefined =>
      row && this.spared.get(identityOf(row))?.leftAt;
    const claimed = await this.owners.claim(table, programs);
    const owned = new Map([...claimed].filter(([row, origin]) => !isWaitingShell(row, origin)));
    const sockets = await this.machine.listeningOf([...owned.keys()].map(({ pid }) => pid));
    const before = new Map(this.listeners.map((listener) => [identityOf(listener.row), listener]));
    const found: Listener[] = [];
    for (const [row, origin] of owned) {
      const ports = distinctPorts(sockets.filter(({ pid }) => pid === row.pid).map(({ port }) => port));
      // One row stands for a process and its children.
      if (ports.length === 0 && (!sparedAt(row) || sparedAt(table.get(row.parentPid)))) continue;
      const { command, commandLine } = before.get(identityOf(row)) ?? (await this.namesOf(row));
      found.push({ row, command, commandLine, ports, origin, leftAt: sparedAt(row) ?? origin.closedAt });
    }
    this.show(found);
    this.followUp(owned);
  }

  private async namesOf({ pid, name }: ProcessRow): Promise<Pick<Listener, 'command' | 'commandLine'>> {
    const commandLine = (await this.machine.detailsOf(pid, []))?.commandLine ?? name;
    return { command: oneLine(commandName(commandLine) || name), commandLine: oneLine(commandLine) };
  }

  private show(found: Listener[]): void {
    const inTerminals = found.filter(({ origin }) => origin.terminal);
    this.listeners = [...inTerminals.filter(({ leftAt }) => !leftAt), ...leftRunning(found)];
    // An agent such as Codex listens for its own ends, and a person has nothing to open there.
    const inRows = inTerminals.filter(({ command }) => !AGENTS.some((agent) => agent.command === command));
    for (const origin of this.open.values()) {
      const ports = inRows.flatMap((listener) => (listener.origin === origin ? listener.ports : []));
      if (origin.terminal) origin.terminal.surface.reports.foundPorts = ports;
    }
    this.reconcile();
    const shown = this.listeners.map(({ row, ports, leftAt }) => [identityOf(row), ports, leftAt]);
    if (isDeepStrictEqual(shown, this.shown)) return;
    this.shown = shown;
    const portless = this.listeners.filter(({ ports }) => ports.length === 0);
    const count = distinctPorts(this.listeners.flatMap(({ ports }) => ports)).length + portless.length;
    this.summary = { count, revision: this.summary.revision + 1 };
    this.core.publish();
  }

  /** Plans the next look at the commands that still run. */
  private followUp(owned: Map<ProcessRow, Origin>): void {
    const now = performance.now();
    const jobs = new Map<Origin, Set<string>>();
    for (const [row, origin] of owned) {
      jobs.set(origin, (jobs.get(origin) ?? new Set<string>()).add(identityOf(row)));
    }
    for (const origin of [...this.open.values(), ...this.closed]) {
      const current = jobs.get(origin) ?? new Set();
      // An agent, or a shell without our marks, has started something.
      if (origin.hasPrinted && [...current].some((job) => !origin.jobs.has(job))) {
        origin.commandAt = Math.max(origin.commandAt, now - SETTLED_MS);
      }
      origin.hasPrinted = false;
      origin.jobs = current;
      const delay = current.size > 0 && followUpDelay(now - origin.commandAt);
      if (delay) this.schedule.after(delay);
    }
  }

  /** Nothing tells us when a daemon ends. While a person can see its port, we ask, which is far cheaper than a scan. */
  private watchForDeaths(): void {
    const { state, clients } = this.core;
    if (this.aliveTimer || this.listeners.length === 0) return;
    if (!state.windows.some((window) => clients.of(window).length > 0)) return;
    this.aliveTimer = setTimeout(() => {
      this.aliveTimer = undefined;
      if (this.listeners.every(({ row }) => isAlive(row.pid))) this.watchForDeaths();
      else this.scanSoon();
    }, CHECK_ALIVE_MS);
  }
}

function isWaitingShell({ pid, name }: ProcessRow, { terminal }: Origin): boolean {
  return pid === terminal?.pty?.pid && terminal.shell.state !== 'commandRunning' && isShellName(commandName(name));
}

export function leftRunning(listeners: Listener[]): Listener[] {
  return listeners
    .filter(({ leftAt }) => leftAt !== undefined)
    .sort((a, b) => Number(b.leftAt) - Number(a.leftAt) || b.row.startTime - a.row.startTime)
    .slice(0, MAX_LEFT_RUNNING);
}
