import { EventEmitter } from 'node:events';
import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { claude } from '../../../agents/claude-code.ts';
import { isDaemonOf } from '../../../agents/kit/agent.ts';
import { counted } from '../../../base/wording/counted.ts';
import { safeText } from '../../../vt/safe-text.ts';
import type { Core } from '../../core/core.ts';
import { isInteractiveShell } from '../../core/shell/shell-process.ts';
import type { Terminal } from '../../core/terminals/terminal.ts';
import { commandName, type ProcessBackEnd, type ProcessRow, type ProcessTable } from '../../host/process-table.ts';
import { isAlive, processes } from '../../host/processes.ts';
import { relativesAmong } from '../../host/relatives.ts';
import type { AgentSession } from '../../model/agents.ts';
import type { Agents } from '../agents/agents.ts';
import { Leftovers, type Look } from './leftovers.ts';

const LOOK_EVERY_MS = 10_000;
const GRACE_MS = 3000;

/** Returns those that got it. */
function signalEach(rows: ProcessRow[], signal: NodeJS.Signals): ProcessRow[] {
  return rows.filter(({ pid }) => {
    try {
      return process.kill(pid, signal);
    } catch {
      // It has just ended.
      return false;
    }
  });
}

function listed(rows: ProcessRow[]): string {
  const names = rows.map(({ name, pid }) => `${safeText(name)} (${pid})`).join(', ');
  return `${counted(rows.length, 'process', 'processes')}${names && `: ${names}`}`;
}

/** Stops what Claude Code leaves running. It acts only once the agent's process has gone, never on a session's end. */
export class Reaper extends EventEmitter<{ spared: [surfaceId: string, rows: ProcessRow[]] }> {
  /** By the agent's pid. */
  private readonly followed = new Map<number, Leftovers>();
  private readonly considered = new WeakSet<AgentSession>();
  private readonly turns = pLimit(1);
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly core: Core,
    { events }: Agents,
    private readonly machine: ProcessBackEnd = processes,
  ) {
    super();
    core.hooks.on('resumed', () => {
      for (const terminal of core.terminals.all()) void this.consider(terminal);
    });
    events.on('sessionStarted', ({ terminal }) => this.consider(terminal));
    // The pid may become known, or the setting be turned on, in the middle of a session.
    events.on('stateChanged', ({ terminal }) => this.consider(terminal));
    // What a turn has started can no longer be traced to an agent that is killed before the next look.
    events.on('stateChanged', ({ terminal }) => {
      const { session, status } = terminal.surface.agent;
      return status?.state === 'working' || this.inTurn(() => this.lookAt([session?.pid ?? null], 'routine'));
    });
    events.on('sessionEnded', ({ session }) => this.inTurn(() => this.lookAt([session.pid], 'ending')));
    events.on('processDied', ({ pid }) => this.inTurn(() => this.finish(pid)));
  }

  private get isOn(): boolean {
    return this.core.settings.values['app.reapLeftoverAgentProcesses'];
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    return this.turns(work).catch((error: unknown) => this.core.log.error('reaper', error));
  }

  private async consider(terminal: Terminal): Promise<void> {
    const { session } = terminal.surface.agent;
    const pid = session?.pid;
    if (!this.isOn || !pid || session.provider !== claude.id || this.considered.has(session)) return;
    this.considered.add(session);
    await this.inTurn(() => this.follow(terminal, pid));
  }

  private async follow({ pty, surface }: Terminal, pid: number): Promise<void> {
    if (!pty || this.followed.has(pid)) return;
    const table = await this.machine.table();
    const agent = table.treeOf(pty.pid).find((row) => row.pid === pid);
    // Anyone can report a pid. The children of a shell, or of a process outside the pane, are not an agent's.
    if (!agent || (await this.isShell(pid))) return;
    const leftovers = new Leftovers(this.machine, agent, surface.id);
    await leftovers.update(table, 'routine');
    this.followed.set(pid, leftovers);
    this.core.log.info('reaper', `following claude (${pid}) in ${surface.ref}`);
    this.timer ??= setInterval(
      () => void this.inTurn(() => this.lookAt([...this.followed.keys()], 'routine')),
      LOOK_EVERY_MS,
    );
  }

  private async isShell(pid: number): Promise<boolean> {
    const [argv0 = '', ...args] = (await this.machine.detailsOf(pid, []))?.commandLine.split(' ') ?? [];
    return isInteractiveShell({ command: commandName(argv0), args });
  }

  private async lookAt(pids: (number | null)[], look: Look): Promise<void> {
    const agents = [...this.followed.values()].filter(({ agent }) => pids.includes(agent.pid));
    if (!this.isOn || agents.length === 0) return;
    const table = await this.machine.table();
    for (const leftovers of agents) {
      if (table.find(leftovers.agent)) await leftovers.update(table, look);
      // Another process has its pid, so we shall never be told that it has ended.
      else if (table.get(leftovers.agent.pid)) this.forget(leftovers.agent.pid);
    }
  }

  private forget(pid: number): void {
    this.followed.delete(pid);
    if (this.followed.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private async finish(pid: number): Promise<void> {
    const leftovers = this.followed.get(pid);
    this.forget(pid);
    if (!leftovers || !this.isOn) return;
    await leftovers.update(await this.machine.table(), 'last');
    // That took time, in which a pid may have changed hands.
    const mayBeHandedOver = await this.hasBackgroundSessions(leftovers.agent.uid);
    const table = await this.machine.table();
    if (isAlive(pid)) return;
    const inUse = this.inUse(table);
    const remaining = (rows: ProcessRow[]): ProcessRow[] =>
      rows.flatMap((row) => table.find(row) ?? []).filter((row) => !inUse.has(row));
    const stopped = mayBeHandedOver ? [] : signalEach(remaining(leftovers.stoppable), 'SIGTERM');
    const spared = remaining(leftovers.all).filter((row) => !stopped.includes(row));
    this.core.log.info('reaper', `claude (${pid}) has ended. Stopped ${listed(stopped)}`);
    if (spared.length > 0) this.emit('spared', leftovers.surfaceId, spared);
    if (stopped.length > 0) void this.killSurvivors(stopped);
  }

  /** A session that moves to Claude's daemon takes its shells along, and nothing about those shows it. */
  private async hasBackgroundSessions(uid: number): Promise<boolean> {
    const detached = (await this.machine.table()).rows.filter((row) => row.uid === uid && row.leadsSession);
    const hosts = (await relativesAmong(detached.map(({ pid }) => pid))).filter(({ argv }) => isDaemonOf(claude, argv));
    const homes = await Promise.all(hosts.map(({ pid }) => this.machine.detailsOf(pid, ['HOME'])));
    // Compared up to a space, where `ps` cuts a value.
    const isOurs = (home = homedir()): boolean => home.split(' ')[0] === homedir().split(' ')[0];
    return homes.some((details) => isOurs(details?.variables.HOME));
  }

  /** An agent that restarts itself is the child of its former self. */
  private inUse(table: ProcessTable): Set<ProcessRow> {
    const agents = [...this.core.terminals.all()].flatMap(
      ({ surface }) => table.get(surface.agent.session?.pid ?? -1) ?? [],
    );
    return new Set(table.withDescendants(agents));
  }

  private async killSurvivors(rows: ProcessRow[]): Promise<void> {
    await sleep(GRACE_MS);
    if (!rows.some(({ pid }) => isAlive(pid))) return;
    const table = await this.machine.table();
    const survivors = rows.filter((row) => table.find(row));
    this.core.log.info('reaper', `killed ${listed(signalEach(survivors, 'SIGKILL'))}`);
  }
}
