import { writeSync } from 'node:fs';
import { spawn } from 'node-pty';

const ANSWERS = [
  ['\x1b[c', '\x1b[?62;22c'],
  ['\x1b[>c', '\x1b[>1;10;0c'],
  ['\x1b]10;?', '\x1b]10;rgb:d0d0/d0d0/d0d0\x1b\\'],
  ['\x1b]11;?', '\x1b]11;rgb:1010/1010/1010\x1b\\'],
];

/** A terminal that draws nothing: it reads at once, answers the basic queries, and notes when a glyph arrives. */
export class Host {
  bytesRead = 0;
  #watch;
  #closed = false;

  constructor([file, ...args], env) {
    this.openedAt = performance.now();
    this.pty = spawn(file, args, { cols: 200, rows: 50, env, cwd: env.HOME });
    this.pty.onData((text) => {
      if (this.#watch && text.includes(this.#watch.glyph)) this.#watch.seen(performance.now());
      this.bytesRead += Buffer.byteLength(text);
      for (const [query, answer] of ANSWERS) if (text.includes(query)) this.type(answer);
    });
  }

  /** node-pty's own write waits for a thread, by when the descriptor may have closed, or be the next terminal's. */
  type(text) {
    if (!this.#closed && !this.pty._socket.destroyed) writeSync(this.pty.fd, text);
  }

  /** The time at which the glyph is next drawn. */
  sees(glyph, timeoutMs = 120_000) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`${glyph} was never drawn`)), timeoutMs);
      const seen = (at) => {
        clearTimeout(timer);
        this.#watch = undefined;
        resolve(at);
      };
      this.#watch = { glyph, seen };
    });
  }

  /** Milliseconds from typing until the glyph is drawn. */
  async timeUntil(typed, glyph) {
    const drawn = this.sees(glyph);
    const start = performance.now();
    this.type(typed);
    return (await drawn) - start;
  }

  close() {
    this.#closed = true;
    this.pty.kill('SIGKILL');
  }
}
