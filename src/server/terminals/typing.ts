import type { Terminal } from './terminal.ts';

/** An echo that takes longer is waiting on its program, not on us. */
const ECHO_WAIT_MS = 3;
/** A PTY gives at most 4 KB a read. One this large means that a program is printing as fast as it can. */
export const FLOOD_READ_BYTES = 1024;

/** Clears the way for the echo of the key that a person has just pressed. */
export class Typing {
  private terminal: Terminal | undefined;
  private awaitedUntil = 0;
  private expected: { bytes: Uint8Array; onEcho: () => void } | undefined;

  /** `expected.onEcho` is called if the terminal's next output is exactly those bytes, before they are parsed. */
  noteKey(terminal: Terminal, expected?: Typing['expected']): void {
    this.terminal = terminal;
    this.expected = expected;
    this.awaitedUntil = performance.now() + ECHO_WAIT_MS;
  }

  noteOutput(terminal: Terminal, bytes: Uint8Array): void {
    if (terminal === this.terminal) {
      const { expected } = this;
      this.expected = undefined;
      if (expected?.bytes.length === bytes.length && expected.bytes[0] === bytes[0] && expected.bytes[1] === bytes[1])
        expected.onEcho();
    } else if (bytes.length >= FLOOD_READ_BYTES && performance.now() < this.awaitedUntil) {
      // A flood keeps two cores busy, and the echo would queue for one at each step.
      terminal.feed.rest(ECHO_WAIT_MS);
    }
  }
}
