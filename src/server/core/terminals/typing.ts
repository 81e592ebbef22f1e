import { FLOOD_READ_BYTES } from './output-feed.ts';
import type { Terminal } from './terminal.ts';

/** An echo that takes longer is waiting on its program, not on us. */
const ECHO_WAIT_MS = 3;
/** After this long without a key, a person has stopped typing. */
export const TYPING_PAUSE_MS = 500;
/** While a person types, a flood in another pane rests after each burst, which holds it below 8 MB a second. */
const BURST_BYTES = 16 * 1024;
const BURST_REST_MS = 2;

interface ExpectedEcho {
  /** One or two. */
  bytes: Uint8Array;
  onEcho(): void;
}

/** Clears the way for a person's keys. A flood keeps two cores busy, and an echo would queue for one at each step. */
export class Typing {
  private terminal: Terminal | undefined;
  private typedAt = Number.NEGATIVE_INFINITY;
  private expected: ExpectedEcho | undefined;
  /** The other terminals that have flooded since the last key, and how much since they last rested. */
  private readonly floods = new Map<Terminal, number>();

  /** `expected.onEcho` is called if the terminal's next output is exactly those bytes, before they are parsed. */
  noteKey(terminal: Terminal, expected?: ExpectedEcho): void {
    this.terminal = terminal;
    this.expected = expected;
    this.typedAt = performance.now();
    if (this.floods.size === 0) return;
    for (const other of this.floods.keys()) if (other !== terminal) other.feed.rest(ECHO_WAIT_MS);
    this.floods.clear();
  }

  noteOutput(terminal: Terminal, bytes: Uint8Array): void {
    if (terminal === this.terminal) {
      const { expected } = this;
      this.expected = undefined;
      const isEcho =
        expected?.bytes.length === bytes.length && expected.bytes[0] === bytes[0] && expected.bytes[1] === bytes[1];
      if (isEcho) expected.onEcho();
    } else if (bytes.length >= FLOOD_READ_BYTES && performance.now() - this.typedAt < TYPING_PAUSE_MS) {
      const burst = (this.floods.get(terminal) ?? 0) + bytes.length;
      this.floods.set(terminal, burst % BURST_BYTES);
      if (burst >= BURST_BYTES) terminal.feed.rest(BURST_REST_MS);
    }
  }
}
