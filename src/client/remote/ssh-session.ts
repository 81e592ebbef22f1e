import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { errnoOf, messageOf, ProgramaError } from '../../protocol/errors.ts';
import { LineSplitter } from '../../protocol/frames.ts';
import type { Channel } from '../channel.ts';
import { NOT_FOUND_STATUS, type SshOptions, sshArguments, sshEnvironment } from './ssh-command.ts';
import { GREETING, HEARTBEAT_MS, REMOTE_PROTOCOL_VERSION, type RemoteMessage, type RemoteRequest } from './wire.ts';

/** Silence is counted in beats and not by the clock, so that a client that was suspended reads before it judges. */
const SILENT_BEATS = 4;
/** For logging in, when no person is being asked anything. */
const LOGIN_BEATS = 15;
/** A shared connection that ssh leaves behind can hold its pipes open. */
const EXIT_GRACE_MS = 300;
const KEPT_STDERR = 2000;
const SSH_FAILED = 255;
const REFUSED = /Permission denied|Host key verification failed|Too many authentication failures/;
const GREETING_LINE = new RegExp(`${GREETING}(\\d+) (\\S+)$`);
const NEWLINE = Buffer.from('\n');

export interface SessionOptions extends SshOptions {
  signal?: AbortSignal;
  /** Gets what ssh and the far side write to stderr. Errors then do not repeat it. */
  onStderr?: (bytes: Buffer) => void;
  /** The connection was given up because nothing came on it. */
  onSilence?: () => void;
}

/** One run of ssh, with `programa __remote` at its other end. */
export class SshSession implements Channel {
  closed = false;
  onData: (bytes: Buffer) => void = () => {};
  onEnd: () => void = () => {};
  /** Resolves once ssh has ended, and its stderr has been read. */
  readonly exited: Promise<unknown>;

  private readonly ssh: ChildProcessWithoutNullStreams;
  private readonly watchdog = setInterval(() => this.checkAlive(), HEARTBEAT_MS).unref();
  private readonly messages: (RemoteMessage | ProgramaError)[] = [];
  private wake: () => void = () => {};
  private mark: string | undefined;
  private silentBeats = 0;
  private stderr = '';
  private isConnected = false;

  constructor(
    readonly host: string,
    private readonly request: RemoteRequest,
    private readonly options: SessionOptions,
  ) {
    // Without a controlling terminal, not even a jump host can ask for a password over the interface.
    this.ssh = spawn('ssh', sshArguments(host, options), {
      env: sshEnvironment(process.env),
      detached: !options.mayPrompt,
    });
    const { ssh } = this;
    const lines = new LineSplitter((line) => this.receive(line));
    ssh.stdin.on('error', () => {});
    ssh.stdout.on('data', (bytes: Buffer) => {
      if (this.mark) this.silentBeats = 0;
      lines.push(bytes);
    });
    ssh.stderr.on('data', (bytes: Buffer) => {
      this.stderr = (this.stderr + bytes).slice(-KEPT_STDERR);
      if (!this.isConnected) options.onStderr?.(bytes);
    });
    const drained = once(ssh.stdout, 'close').then(() => delay(EXIT_GRACE_MS));
    this.exited = Promise.race([once(ssh, 'close'), drained]).then(
      () => this.end(this.failure()),
      (error: unknown) => {
        const cause = errnoOf(error) === 'ENOENT' ? 'there is no ssh on PATH' : messageOf(error);
        this.end(new ProgramaError('unavailable', `cannot reach ${host}: ${cause}`));
      },
    );
    process.on('exit', this.abandonLogin);
    options.signal?.addEventListener('abort', this.abandonLogin);
  }

  /** The far side's next message. Fails if the connection ends first. */
  async next(): Promise<RemoteMessage> {
    while (this.messages.length === 0) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    const message = this.messages.shift() as RemoteMessage | ProgramaError;
    if (message instanceof ProgramaError) throw message;
    if (message.type === 'failed')
      throw new ProgramaError(message.code, `${this.host}: ${message.message}`, message.data);
    return message;
  }

  write(text: string): void {
    if (!this.closed) this.ssh.stdin.write(text);
  }

  /** ssh is left to end by itself, since other sessions of the user's may share its connection. */
  close(): void {
    this.end(this.lost());
  }

  private readonly abandonLogin = (): void => void this.ssh.kill();

  private endLogin(): void {
    process.off('exit', this.abandonLogin);
    this.options.signal?.removeEventListener('abort', this.abandonLogin);
  }

  private receive(line: Buffer): void {
    if (this.closed) return;
    if (!this.mark) {
      this.greet(line.toString());
      return;
    }
    const at = line.indexOf(this.mark);
    if (at !== 0) this.onData(at < 0 ? Buffer.concat([line, NEWLINE]) : line.subarray(0, at));
    if (at < 0) return;
    const message: RemoteMessage = JSON.parse(line.toString('utf8', at + this.mark.length));
    this.isConnected ||= message.type === 'connected';
    if (message.type !== 'alive') this.deliver(message);
  }

  private greet(line: string): void {
    const [, version, mark] = GREETING_LINE.exec(line) ?? [];
    if (!mark) return;
    this.mark = mark;
    this.endLogin();
    this.silentBeats = 0;
    if (Number(version) === REMOTE_PROTOCOL_VERSION) this.write(`${JSON.stringify(this.request)}\n`);
    else this.end(new ProgramaError('not_supported', `install the same release of programa here and on ${this.host}`));
  }

  private checkAlive(): void {
    const limit = this.mark ? SILENT_BEATS : this.options.mayPrompt ? Number.POSITIVE_INFINITY : LOGIN_BEATS;
    if (++this.silentBeats <= limit) return;
    this.options.onSilence?.();
    this.ssh.kill();
    this.end(this.mark ? this.lost() : new ProgramaError('transport_error', `${this.host} does not answer`));
  }

  private lost(): ProgramaError {
    return new ProgramaError('transport_error', `lost the connection to ${this.host}`, { host: this.host, sent: true });
  }

  private failure(): ProgramaError {
    const { host, stderr, ssh } = this;
    if (this.mark) return this.lost();
    if (ssh.exitCode === NOT_FOUND_STATUS) {
      return new ProgramaError('unavailable', `programa or node is not on the PATH of your shell on ${host}`);
    }
    const lastLine = stderr.trim().split('\n').at(-1)?.trim();
    const said = lastLine && !this.options.onStderr ? `: ${lastLine}` : '';
    if (ssh.exitCode !== null && ssh.exitCode !== SSH_FAILED) {
      return new ProgramaError('not_supported', `programa on ${host} did not start, or is older than 0.2.0${said}`);
    }
    return REFUSED.test(stderr)
      ? new ProgramaError('permission_denied', `cannot log in to ${host}${said}`)
      : new ProgramaError('transport_error', `cannot reach ${host}${said}`);
  }

  private deliver(message: RemoteMessage | ProgramaError): void {
    this.messages.push(message);
    this.wake();
  }

  private end(cause: ProgramaError): void {
    if (this.closed) return;
    this.closed = true;
    clearInterval(this.watchdog);
    this.endLogin();
    this.ssh.stdin.end();
    this.deliver(cause);
    queueMicrotask(() => this.onEnd());
  }
}
