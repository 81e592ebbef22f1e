import { constants, existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { expect } from 'vitest';
import type { Sandbox } from './sandbox.ts';

const SOURCE = `
const { appendFileSync, writeFileSync } = require('node:fs');
const [stem, tty, pauseMs] = process.argv.slice(2);
process.on('SIGWINCH', () => appendFileSync(stem + '.resizes', '.'));
process.stdin.setRawMode(true).on('data', (bytes) => {
  appendFileSync(stem + '.input', bytes);
  if (pauseMs > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
});
writeFileSync(stem + '.tty', tty);
`;

/** A program for a pane, which keeps what it is sent, and prints what the test tells it to. */
export class Probe {
  private static count = 0;
  /** The shell command that runs it. */
  readonly command: string;
  private readonly stem: string;
  private taken = 0;

  /** `pauseMs` makes it rest after each read. */
  constructor(box: Sandbox, pauseMs = 0) {
    this.stem = box.write(`probe-${++Probe.count}.cjs`, SOURCE);
    this.command = `exec node ${this.stem} ${this.stem} $(tty) ${pauseMs}`;
  }

  get resizes(): number {
    return this.read('resizes').length;
  }

  /** What it has been sent since the last `expectInput`. */
  get input(): string {
    return this.read('input').slice(this.taken);
  }

  async started(): Promise<void> {
    await expect.poll(() => this.read('tty')).not.toBe('');
  }

  async print(text: string): Promise<void> {
    await this.started();
    await writeFile(this.read('tty'), text, { flag: constants.O_WRONLY | constants.O_NOCTTY });
  }

  /** Sets modes, and waits until the server has seen them: it answers a query that follows. */
  async ask(modes: string): Promise<void> {
    await this.print(`${modes}\x1b[5n`);
    await expect.poll(() => this.input).toContain('\x1b[0n');
    this.taken += this.input.indexOf('\x1b[0n') + '\x1b[0n'.length;
  }

  async expectInput(wanted: string): Promise<void> {
    await expect.poll(() => this.input).toBe(wanted);
    this.taken += wanted.length;
  }

  private read(name: string): string {
    const path = `${this.stem}.${name}`;
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  }
}

/** Starts a server whose one pane runs a probe. */
export async function startProbe(box: Sandbox, pauseMs = 0): Promise<Probe> {
  const probe = new Probe(box, pauseMs);
  await box.ok('new', '-d', '-s', 'work', probe.command);
  await probe.started();
  return probe;
}
