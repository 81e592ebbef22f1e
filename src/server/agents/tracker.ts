import { isAlive } from '../machine/alive.ts';
import {
  type AgentSession,
  type Claim,
  isActive,
  nowInSeconds,
  rootRecord,
  STALE_SECONDS,
  type SurfaceAgent,
  winningClaim,
} from '../model/agents.ts';
import { type Helper, isFinished, updateHelper } from '../model/helpers.ts';
import type { Server } from '../server.ts';
import type { Terminal } from '../terminals/terminal.ts';
import { describeAgent } from './describe.ts';

/** A killed agent says nothing, so we look, but only while there is one. */
const LIFE_CHECK_MS = 1000;

/** Keeps the one state of a terminal's agent in line with its sources, and with the life of its process. */
export class AgentTracker {
  /** The processes of sessions, until they are seen to have ended. */
  private readonly watched = new Map<number, AgentSession>();
  private lifeTimer: NodeJS.Timeout | undefined;
  private staleTimer: NodeJS.Timeout | undefined;
  private announced = '';

  constructor(
    private readonly server: Server,
    private readonly terminal: Terminal,
  ) {
    this.announced = this.summary();
    terminal.shell.on('prompt', () => this.checkLife());
  }

  get data(): SurfaceAgent {
    return this.terminal.surface.agent;
  }

  /** The helpers that hooks have reported here. */
  get helpers(): Helper[] {
    const { id } = this.terminal.surface;
    return this.server.state.helpers.filter(({ source, surfaceId }) => source === 'hooks' && surfaceId === id);
  }

  /** Call it after any change to `data`. */
  update(): void {
    const { data, server, terminal } = this;
    const before = data.status;
    const claim = winningClaim(data);
    data.status = claim && { ...claimOf(claim), since: before?.state === claim.state ? before.since : nowInSeconds() };
    const root = rootRecord(data);
    if (data.status && root?.state === data.status.state) {
      data.status.updatedAt = Math.max(data.status.updatedAt, root.updatedAt);
    }
    this.watchStaleness();
    server.publish();
    const summary = this.summary();
    if (summary === this.announced) return;
    this.announced = summary;
    void server.agentEvents.emit('stateChanged', { terminal });
  }

  watch(session: AgentSession): void {
    if (session.pid === null) return;
    this.watched.set(session.pid, session);
    this.checkLifeLater();
  }

  /** What hooks said goes with their session. */
  endSession(reason: string, processLives: boolean): void {
    const { data, terminal } = this;
    const { session } = data;
    for (const helper of this.helpers) if (!isFinished(helper)) updateHelper(helper, { state: 'cancelled' });
    data.session = data.hooks = data.helperAsks = null;
    if (session) void this.server.agentEvents.emit('sessionEnded', { terminal, session, reason, processLives });
  }

  /** The terminal's program has ended, or has been replaced. */
  reset(reason: 'died' | 'closed'): void {
    const { data } = this;
    this.endSession(reason, false);
    data.detected = data.screen = null;
    data.records = data.records.filter((record) => !isActive(record));
    this.update();
  }

  private summary(): string {
    const { program_status: root, ...state } = describeAgent(this.terminal.surface);
    return JSON.stringify([state, this.data.status?.state, root && { ...root, updated_at: 0 }]);
  }

  private checkLifeLater(): void {
    this.lifeTimer ??= setTimeout(() => {
      this.lifeTimer = undefined;
      this.checkLife();
    }, LIFE_CHECK_MS);
  }

  private checkLife(): void {
    const { data, terminal } = this;
    for (const [pid, session] of this.watched) {
      if (isAlive(pid)) continue;
      this.watched.delete(pid);
      if (data.session?.pid === pid) {
        data.records = [];
        this.reset('died');
      }
      void this.server.agentEvents.emit('processDied', { terminal, session, pid });
    }
    if (this.watched.size > 0) this.checkLifeLater();
  }

  private watchStaleness(): void {
    clearTimeout(this.staleTimer);
    const { status } = this.data;
    if (!status || !isActive(status)) return;
    const seconds = status.updatedAt + STALE_SECONDS + 1 - nowInSeconds();
    if (seconds > 0) this.staleTimer = setTimeout(() => this.server.publish(), seconds * 1000);
  }
}

function claimOf({ state, kind, message, source, updatedAt }: Claim): Claim {
  return { state, kind, message, source, updatedAt };
}
