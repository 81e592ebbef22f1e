/** Someone who pressed a key this recently is typing. */
const TYPING_MS = 300;
/** While they type, a turn comes at most this often, just after a key: its echo is done, and the next key is furthest off. */
const HOLD_MS = 150;
const AFTER_ECHO_MS = 15;
/** Keys that come too fast to leave such a moment hold a turn back no longer than this. */
const MAX_HOLD_MS = 1000;
/** After a turn we rest this many times as long, which bounds the share of the thread that news can take. */
const REST_FACTOR = 6;
/** A turn goes on to another region only if it has taken less. */
const TURN_MS = 2;

/** Decides when changes that can wait are drawn. Ink shares the thread with typing, and typing comes first. */
export class Pacer {
  private typedAt = Number.NEGATIVE_INFINITY;
  private restsUntil = 0;
  /** When the wait for the next turn began. Undefined if nothing waits. */
  private heldSince: number | undefined;
  private timer: NodeJS.Timeout | undefined;

  /** `wake` asks for another layout. */
  constructor(private readonly wake: () => void) {}

  noteKey(): void {
    this.typedAt = performance.now();
    if (this.heldSince !== undefined) this.wakeWhenDue(this.heldSince);
  }

  /** Draws some of what waits, the oldest first, and wakes later for the rest. */
  run(waiting: { since: number; draw(): void }[]): void {
    const queue = waiting.toSorted((a, b) => a.since - b.since);
    const start = performance.now();
    let heldSince = this.heldSince ?? start;
    if (queue.length > 0 && this.dueAt(heldSince) <= start) {
      do queue.shift()?.draw();
      while (queue.length > 0 && performance.now() - start < TURN_MS);
      heldSince = performance.now();
      this.restsUntil = heldSince + (heldSince - start) * REST_FACTOR;
    }
    this.heldSince = queue.length > 0 ? heldSince : undefined;
    if (queue.length > 0) this.wakeWhenDue(heldSince);
    else clearTimeout(this.timer);
  }

  private dueAt(heldSince: number): number {
    const afterKey = this.typedAt - heldSince >= HOLD_MS ? AFTER_ECHO_MS : TYPING_MS;
    return Math.max(this.restsUntil, Math.min(this.typedAt + afterKey, heldSince + MAX_HOLD_MS));
  }

  private wakeWhenDue(heldSince: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.wake, Math.ceil(this.dueAt(heldSince) - performance.now()));
  }
}
