import { homedir } from 'node:os';
import type { TmuxSession } from '../tree.ts';
import type { TmuxServer } from './server.ts';

const MAX_JOBS = 500;
const MAX_LINE_LENGTH = 4096;
/** A command that prints without a pause is not read for this long after each piece. */
const REST_MS = 100;

interface Job {
  command: string;
  output: string;
  startedAt: number;
  /** Set while it runs. */
  stop?: () => void;
}

/** The commands of `#(…)`. A format never waits: it gets the last line that the command has printed so far. */
export class Jobs {
  /** The one that was asked for last comes last. */
  private readonly byKey = new Map<string, Job>();

  constructor(private readonly server: TmuxServer) {
    server.core.hooks.on('stopping', () => this.forget(''));
    server.events.on('refresh', () => {
      for (const job of this.byKey.values()) job.startedAt = 0;
    });
  }

  /** It runs again once its output is `maxAgeMs` old, or if its text has changed. */
  outputOf(key: string, command: string, session: TmuxSession | undefined, maxAgeMs: number): string {
    const job = this.byKey.get(key) ?? { command: '', output: '', startedAt: 0 };
    this.byKey.delete(key);
    this.byKey.set(key, job);
    if (job.command !== command || (!job.stop && (!job.startedAt || Date.now() - job.startedAt >= maxAgeMs)))
      this.start(job, command, session);
    if (this.byKey.size > MAX_JOBS) this.remove(this.byKey.keys().next().value as string);
    return job.output;
  }

  /** Ends the jobs whose keys start with this. */
  forget(start: string): void {
    for (const key of this.byKey.keys()) if (key.startsWith(start)) this.remove(key);
  }

  private remove(key: string): void {
    this.byKey.get(key)?.stop?.();
    this.byKey.delete(key);
  }

  private start(job: Job, command: string, session: TmuxSession | undefined): void {
    const { host, core } = this.server;
    job.stop?.();
    const options = { cwd: homedir(), env: this.server.environmentFor(session) };
    const child = host.spawn(command.replaceAll('\0', ''), options, ['ignore', 'pipe', 'ignore']);
    const stop = (): void => {
      child.stdout?.destroy();
      child.kill();
    };
    Object.assign(job, { command, startedAt: Date.now(), stop });
    let text = '';
    const show = (lines: string): void => {
      const line = lines.replace(/\n$/, '').split('\n').at(-1) ?? '';
      if (job.stop !== stop || line === job.output) return;
      job.output = line;
      core.clients.stateChanged();
    };
    child.stdout?.setEncoding('utf8').on('data', (piece: string) => {
      text = (text + piece).slice(-MAX_LINE_LENGTH);
      if (text.includes('\n')) show(text.slice(0, text.lastIndexOf('\n') + 1));
      if (piece.length < MAX_LINE_LENGTH) return;
      child.stdout?.pause();
      setTimeout(() => child.stdout?.resume(), REST_MS);
    });
    const finish = (): void => {
      show(text);
      if (job.stop === stop) job.stop = undefined;
    };
    child.on('close', finish).on('error', finish);
  }
}
