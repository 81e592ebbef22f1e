import { readFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect } from 'vitest';
import { ROOT, type Sandbox } from './sandbox.ts';

const SOURCE = readFileSync(join(ROOT, 'test/support/stand-in-agent.cjs'));

export const base64 = (text: string) => Buffer.from(text).toString('base64');
/** An OSC 7501 report. */
export const status = (body: string) => `\x1b]7501;${body}\x1b\\`;

const drawn = (screen: string, title: string) => `\x1b]2;${title}\x07\x1b[H\x1b[2J${screen.replaceAll('\n', '\r\n')}`;

/** A scripted agent for a pane. It is a Node script at `path`, such as `claude`, and so is recognised as that agent. */
export class StandIn {
  private static count = 0;
  /** The shell command that runs it. */
  readonly command: string;
  /** The prompts that it was given. */
  readonly submitted: string[] = [];
  /** What was typed while it had a dialog open. */
  readonly dialogKeys: string[] = [];
  pid = 0;
  private socket: Socket;
  private readonly pending: ((result: string) => void)[] = [];

  constructor(box: Sandbox, path = 'claude') {
    const folder = `stand-in-${++StandIn.count}`;
    const script = box.write(`${folder}/${path}`, SOURCE);
    const socketPath = join(dirname(box.socketPath), folder, 'socket');
    this.command = `env STAND_IN_SOCKET=${socketPath} node ${script}`;
    const server = createServer((socket) => {
      this.socket = socket;
      createInterface(socket)
        .on('line', (line) => this.hear(JSON.parse(line)))
        .on('error', () => {});
    }).listen(socketPath);
    box.onCleanup(() => {
      this.socket?.destroy();
      server.close();
    });
  }

  async started(): Promise<void> {
    await expect.poll(() => this.pid).not.toBe(0);
  }

  print(text: string) {
    return this.ask('print', { text });
  }

  /** Replaces the screen and the title. */
  show(screen: string, title = '') {
    return this.print(drawn(screen, title));
  }

  /** Shows them in turn, ten a second. */
  animate(screens: string[]) {
    return this.ask('animate', { frames: screens.map((screen) => drawn(screen, '')) });
  }

  /** `onSubmit` is printed for each prompt. `dialogOnPaste` is printed after the next paste, and opens a dialog. */
  set(changes: {
    onSubmit?: string;
    dialogOnPaste?: string;
    inDialog?: boolean;
    /** Printed at the first key in a dialog, which then closes it. */
    afterDialog?: string;
    printsPrompt?: boolean;
    onFirstEnter?: string;
  }) {
    return this.ask('set', { changes });
  }

  /** Runs a program as its child, as a hook is run. Returns what that printed. */
  run(argv: string[], input = '') {
    return this.ask('run', { argv, input });
  }

  kill(): void {
    process.kill(this.pid, 'SIGKILL');
  }

  private async ask(name: string, fields: object): Promise<string> {
    await this.started();
    return new Promise((resolve) => {
      this.socket.write(`${JSON.stringify({ name, id: this.pending.push(resolve) - 1, ...fields })}\n`);
    });
  }

  private hear({ pid, submitted, dialogKey, done, result }): void {
    this.pid = pid ?? this.pid;
    if (submitted !== undefined) this.submitted.push(submitted);
    if (dialogKey !== undefined) this.dialogKeys.push(dialogKey);
    this.pending[done]?.(result);
  }
}
