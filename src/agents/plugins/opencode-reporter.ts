// Runs inside OpenCode, where a throw or a stray line of output would spoil the screen.
import { spawn } from 'node:child_process';

/** The parts of an event's data that decide whether it is passed on. */
export interface EventData {
  sessionID?: string;
  parentID?: string;
  info?: { id?: string; parentID?: string };
  status?: { type?: string };
  reply?: string;
  /** Only a text of the model's has an end. */
  part?: { sessionID?: string; type?: string; text?: string; time?: { end?: number } };
  /** Ours: the turn's last reply. */
  text?: string;
  /** Ours: the turn was cut short, though OpenCode ends it as if it had gone well. */
  stopped?: boolean;
}

/** `opencode`, or a fork of it. The build fills it in. */
declare const AGENT: string;

/** Longer than any hook lets itself run. */
const HOOK_TIMEOUT_MS = 10_000;

export const sessionOf = (data: EventData): string => data.sessionID ?? data.info?.id ?? '';

function runHook(type: string, payload: object): Promise<unknown> {
  const cli = process.env.PROGRAMA_BUNDLED_CLI_PATH;
  if (!cli) return Promise.resolve();
  return new Promise((resolve) => {
    const input = JSON.stringify(payload);
    const child = spawn(cli, ['hook', AGENT, type], {
      stdio: ['pipe', 'ignore', 'ignore'],
      timeout: HOOK_TIMEOUT_MS,
    });
    child.on('error', resolve).on('exit', resolve);
    child.stdin.on('error', () => {}).end(input);
  }).catch(() => {});
}

/** Hands events to `programa hook`, one at a time, so that they arrive in order. */
export class Reporter {
  private readonly parents = new Map<string, string>();
  /** By session, the requests that have no answer yet. */
  private readonly unanswered = new Map<string, number>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly directory: string) {}

  /** Most events do not say whose helper their session is, so those that do are remembered. */
  learnParent(data: EventData): void {
    const parent = data.parentID ?? data.info?.parentID;
    if (parent) this.parents.set(sessionOf(data), parent);
  }

  rootOf(session: string): string {
    const seen = new Set<string>();
    let root = session;
    while (!seen.has(root)) {
      seen.add(root);
      root = this.parents.get(root) ?? root;
    }
    return root;
  }

  report(type: string, data: EventData): Promise<unknown> {
    const session = sessionOf(data);
    const isAnswer = /\.(replied|rejected|cancelled)$/.test(type);
    const waiting = this.unanswered.get(session) ?? 0;
    if (/\.asked$|^form\.created$/.test(type)) this.unanswered.set(session, waiting + 1);
    else if (isAnswer && waiting > 1) this.unanswered.set(session, waiting - 1);
    else if (type !== 'session.status') this.unanswered.delete(session);
    // It needs input until the last request is answered.
    if ((isAnswer || type === 'session.status') && this.unanswered.has(session)) return this.queue;

    const root = this.rootOf(session);
    const parentID = root === session ? undefined : root;
    const payload = { type, parentID, directory: this.directory, pid: process.pid, data };
    this.queue = this.queue.then(() => runHook(type, payload));
    return this.queue;
  }
}
