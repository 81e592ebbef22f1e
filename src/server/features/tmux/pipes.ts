import { spawn } from 'node:child_process';
import type { Terminal } from '../../core/terminals/terminal.ts';
import type { Log } from '../../host/log.ts';
import { withMastersCovered } from '../../host/run.ts';

/** A command that reads this much too slowly loses its pipe, rather than stop the pane or fill our memory. */
const MAX_BACKLOG_BYTES = 64 * 1024 * 1024;

export interface PipeOptions {
  command: string;
  cwd: string;
  env: Record<string, string>;
  /** What the command prints is typed into the terminal. */
  input: boolean;
  /** What the terminal's program prints goes to the command. */
  output: boolean;
}

/** The commands of `pipe-pane`. A terminal has one at most. */
export class Pipes {
  private readonly closers = new Map<Terminal, () => void>();

  constructor(private readonly log: Log) {}

  has(terminal: Terminal): boolean {
    return this.closers.has(terminal);
  }

  /** The command reads to the end of what it was given, and ends by itself. */
  close(terminal: Terminal): void {
    this.closers.get(terminal)?.();
  }

  open(terminal: Terminal, { command, cwd, env, input, output }: PipeOptions): void {
    const child = spawn('/bin/sh', ['-c', command], {
      cwd,
      env,
      detached: true,
      stdio: withMastersCovered(['pipe', input ? 'pipe' : 'ignore', 'ignore'] as const),
    });
    const { stdin, stdout } = child;
    const close = (): void => {
      if (this.closers.get(terminal) !== close) return;
      this.closers.delete(terminal);
      terminal.feed.tap = undefined;
      terminal.hooks.off('close', close);
      stdin?.end();
      stdout?.destroy();
    };
    const giveUp = (reason: unknown): void => {
      this.log.error('pipe-pane', reason);
      stdin?.destroy();
      close();
    };
    this.closers.set(terminal, close);
    terminal.hooks.on('close', close);
    child.on('error', giveUp).on('close', close);
    stdin?.on('error', close);
    stdout?.on('data', (bytes: Buffer) => {
      try {
        terminal.write(bytes);
      } catch (error) {
        giveUp(error);
      }
    });
    if (!output || !stdin) return;
    terminal.feed.tap = (bytes) => {
      // The buffer that a PTY is read into is used again.
      stdin.write(Buffer.from(bytes));
      if (stdin.writableLength > MAX_BACKLOG_BYTES)
        giveUp(new Error(`${terminal.surface.ref}: the command fell 64 MiB behind`));
    };
  }
}
