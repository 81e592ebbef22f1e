import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, type TestContext } from 'vitest';
import { SocketClient } from '../../src/client/client.ts';
import { endHeldPrograms } from '../../src/client/held-programs.ts';
import { HostTerminal } from './host-terminal.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const PROMPT = 'ready>';

type Env = Record<string, string | undefined>;

export interface SandboxOptions {
  /** Default: bash, with `PROMPT` as its prompt. */
  shell?: string;
  settings?: object;
  env?: Env;
}

export interface RunResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** The full path of a program on PATH, if there is one. sshd is seldom on a user's. */
export function which(program: string): string | undefined {
  return `${process.env.PATH}${program === 'sshd' ? ':/usr/sbin' : ''}`
    .split(':')
    .map((folder) => (program.startsWith('/') ? program : join(folder, program)))
    .find((path) => existsSync(path));
}

/** Skips the test if a program is missing, which `left-out.ts` reports at the end. In CI that is a failure. */
export function needs(t: TestContext, ...programs: string[]): void {
  const missing = programs.filter((program) => !which(program)).join(', ');
  if (missing && process.env.CI) throw new Error(`CI must install: ${missing}`);
  if (missing) t.skip(`not installed: ${missing}`);
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch {
    return false;
  }
}

/** A HOME and a socket of the test's own. Everything started through it ends with the test. */
export class Sandbox {
  // Not in TMPDIR, which on macOS is too long for a socket path.
  readonly home = realpathSync(mkdtempSync('/tmp/programa-test-'));
  readonly socketPath = join(this.home, 'socket');
  readonly env: Env;
  private readonly cleanups: (() => unknown)[] = [];
  private readonly socketPaths = new Set([this.socketPath]);
  private shared?: Promise<SocketClient>;

  constructor(options: SandboxOptions) {
    this.env = {
      HOME: this.home,
      PATH: `${join(ROOT, 'bin')}:${dirname(process.execPath)}:${process.env.PATH}`,
      SHELL: options.shell ?? which('bash'),
      TERM: 'xterm-256color',
      COLORTERM: 'truecolor',
      LANG: 'C.UTF-8',
      PROGRAMA_SOCKET_PATH: this.socketPath,
      PROGRAMA_TMPDIR: this.home,
      ...options.env,
    };
    for (const name of ['.bashrc', '.profile']) this.write(name, `PS1='${PROMPT} '\n`);
    if (options.settings) this.write('.config/programa/settings.json', JSON.stringify(options.settings));
  }

  /** Writes a file below HOME, and returns its path. */
  write(name: string, content: string | Uint8Array, mode?: number): string {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode });
    return path;
  }

  /** Runs a program with no terminal. */
  exec(program: string, args: string[], options: { env?: Env; cwd?: string; input?: string } = {}): Promise<RunResult> {
    const child = spawn(program, args, { env: { ...this.env, ...options.env }, cwd: options.cwd ?? this.home });
    this.onCleanup(() => child.kill('SIGKILL'));
    const result: RunResult = { code: null, stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        result[stream] += text;
      });
    }
    child.stdin.on('error', () => {}).end(options.input);
    return new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (code) => resolve({ ...result, code }));
    });
  }

  run(...args: string[]): Promise<RunResult> {
    return this.exec('programa', args);
  }

  /** Runs `programa`, expects success, and returns its output. */
  async ok(...args: string[]): Promise<string> {
    const result = await this.run(...args);
    expect(result, `programa ${args.join(' ')}`).toMatchObject({ code: 0, stderr: '' });
    return result.stdout;
  }

  /** Runs a program in a real PTY, as a person's terminal would. */
  spawnInPty(
    program: string,
    args: string[] = [],
    options: { cols?: number; rows?: number; env?: Env } = {},
  ): HostTerminal {
    const { cols = 120, rows = 35, env } = options;
    const host = new HostTerminal(program, args, { cols, rows, cwd: this.home, env: { ...this.env, ...env } });
    this.onCleanup(() => host.dispose());
    return host;
  }

  /** Opens the multiplexer, and waits for the prompt and the interface. */
  async open(args: string[] = [], options: { cols?: number; rows?: number; env?: Env } = {}): Promise<HostTerminal> {
    const host = this.spawnInPty('programa', args, options);
    await host.waitForText(PROMPT);
    await host.waitForText(' ?');
    return host;
  }

  /** Starts a server with one window, named `work`, and waits for its prompt. */
  async start(): Promise<void> {
    await this.ok('new', '-d', '-s', 'work');
    await this.waitForText({}, PROMPT);
  }

  async connect(): Promise<SocketClient> {
    const client = await SocketClient.connect(this.socketPath);
    this.onCleanup(() => client.close());
    return client;
  }

  readonly call: SocketClient['call'] = async (method, params, options) => {
    if (!this.shared || (await this.shared.catch(() => undefined))?.closed !== false) this.shared = this.connect();
    return (await this.shared).call(method, params, options);
  };

  /** Waits until a terminal's screen holds the text, and returns the screen. */
  async waitForText(
    target: { surface_id?: string; workspace_id?: string; window_id?: string },
    wanted: string | RegExp,
  ): Promise<string> {
    const { surface_id, workspace_id, window_id } = target;
    let screen = '';
    const read = async () => {
      screen = (await this.call('surface.read_text', { surface_id, workspace_id, window_id })).text;
      return screen;
    };
    await expect.poll(read).toMatch(wanted);
    return screen;
  }

  /** Has the server on another socket ended with the test too. */
  adoptServer(socketPath: string): void {
    this.socketPaths.add(socketPath);
  }

  onCleanup(cleanup: () => unknown): void {
    this.cleanups.push(cleanup);
  }

  async dispose(): Promise<void> {
    for (const cleanup of this.cleanups.reverse()) await cleanup();
    for (const path of this.socketPaths) await stopServer(path);
    // A server that is leaving by itself may still write here. Unlike `rmSync`, each retry of this looks again.
    await rm(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function stopServer(socketPath: string): Promise<void> {
  endHeldPrograms(socketPath);
  const client = await SocketClient.connect(socketPath).catch(() => undefined);
  if (!client) return;
  const closed = new Promise<void>((resolve) => {
    client.onClose = resolve;
  });
  client.tell('system.shutdown', {});
  await closed;
}

export function sandbox(t: TestContext, options: SandboxOptions = {}): Sandbox {
  const box = new Sandbox(options);
  t.onTestFinished(() => box.dispose());
  return box;
}
