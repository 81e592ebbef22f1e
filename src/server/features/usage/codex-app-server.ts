import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { parseJson, textAt, valueAt } from '../../../base/files/json-value.ts';

/** With the grace, and the time that it takes to start us, this stays within five seconds. */
const ANSWER_TIMEOUT_MS = 4000;
const GRACE_MS = 300;

export interface AppServer {
  request(method: string, params?: object): Promise<unknown>;
  notify(method: string): void;
}

/** Runs `codex app-server` for the length of some work. For the reader process: the server itself must not fork. */
export async function withAppServer<Result>(
  codex: string,
  work: (server: AppServer) => Promise<Result>,
): Promise<Result> {
  // In a group of its own, since `codex` may be a launcher that runs the real program as its child.
  const child = spawn(codex, ['app-server'], { detached: true, stdio: ['pipe', 'pipe', 'ignore'] });
  const signalGroup = (signal: NodeJS.Signals): void => {
    try {
      if (child.pid) process.kill(-child.pid, signal);
    } catch {
      // All of it has ended.
    }
  };
  process.once('exit', () => signalGroup('SIGKILL'));
  const closed = new Promise((resolve) => child.on('error', resolve).on('close', resolve));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  child.stdin.on('error', () => {});
  const send = (message: object): void => void child.stdin.write(`${JSON.stringify(message)}\n`);
  let nextId = 0;

  async function request(method: string, params?: object): Promise<unknown> {
    const id = nextId++;
    send({ id, method, params });
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const message = parseJson(line.value);
      // Its own requests have ids too.
      if (valueAt(message, 'id') !== id || valueAt(message, 'method')) continue;
      if (!valueAt(message, 'error')) return valueAt(message, 'result');
      throw new Error(`codex: ${textAt(message, 'error', 'message') ?? `${method} failed`}`);
    }
    throw new Error('codex app-server ended without an answer');
  }

  const after = (milliseconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const timeout = after(ANSWER_TIMEOUT_MS).then(() => Promise.reject(new Error('codex app-server did not answer')));
  try {
    return await Promise.race([work({ request, notify: (method) => send({ method, params: {} }) }), timeout]);
  } finally {
    child.stdin.end();
    signalGroup('SIGTERM');
    await Promise.race([closed, after(GRACE_MS)]);
    signalGroup('SIGKILL');
  }
}
