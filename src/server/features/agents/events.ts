import type { Terminal } from '../../core/terminals/terminal.ts';
import type { Log } from '../../host/log.ts';
import type { AgentSession } from '../../model/agents.ts';

interface AboutSession {
  terminal: Terminal;
  session: AgentSession;
}

export interface AgentEventMap {
  /** Also for the first event of a session whose start was not reported. Compaction starts none. */
  sessionStarted: AboutSession & { source: string | null };
  /** The agent is held until every listener is done. `signal` aborts if it was let go before that. */
  turnStarted: AboutSession & { prompt: string | null; signal: AbortSignal };
  /**
   * Once for each session, however it ends. `reason` is the agent's own, or `replaced`, `cleared`, `died` or `closed`.
   * `processLives`: it goes on with another session, as after `/clear`, so what it started is still in use.
   */
  sessionEnded: AboutSession & { reason: string; processLives: boolean };
  /** The process of a session has gone, after that session's end or in place of it. */
  processDied: AboutSession & { pid: number };
  /** A surface's state, its source or its OSC 7501 root record has changed. Listeners must not print to it. */
  stateChanged: { terminal: Terminal };
}

type Listener<Name extends keyof AgentEventMap> = (event: AgentEventMap[Name]) => unknown;

/** How the rest of the server hears of agents. A listener that fails is logged, and harms no other. */
export class AgentEvents {
  private readonly listeners = new Map<string, Set<Listener<never>>>();

  constructor(private readonly log: Log) {}

  /** Returns the way to stop. */
  on<Name extends keyof AgentEventMap>(name: Name, listener: Listener<Name>): () => void {
    const listeners = this.listeners.get(name) ?? new Set();
    this.listeners.set(name, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  /** Calls the listeners at once, and settles when they all have. */
  async emit<Name extends keyof AgentEventMap>(name: Name, event: AgentEventMap[Name]): Promise<void> {
    const calls = [...(this.listeners.get(name) ?? [])].map(async (listener) => listener(event as never));
    await Promise.all(calls.map((call) => call.catch((error: unknown) => this.log.error('agents', error))));
  }
}
