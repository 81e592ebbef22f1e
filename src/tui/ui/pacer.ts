/** A key's echo is left alone for this long. */
const AFTER_KEY_MS = 100;
/** Steady typing holds a change back no longer than this. */
const MAX_HOLD_MS = 600;
/** After drawing for a while we rest this many times as long, which bounds the share of the thread that news can take. */
const REST_FACTOR = 6;
/** A turn goes on to another region only if it has taken less. */
const TURN_MS = 2;

/** Decides when changes that can wait are drawn. Ink shares the thread with typing, and typing comes first. */
export class Pacer {
  private typedAt = Number.NEGATIVE_INFINITY;
  private restsUntil = 0;
  private timer: NodeJS.Timeout | undefined;

  /** `wake` asks for another layout. */
  constructor(private readonly wake: () => void) {}

  noteKey(): void {
    this.typedAt = performance.now();
  }

  /** Draws some of what waits, the oldest first, and wakes later for the rest. `since` is by `performance.now()`. */
  run(waiting: { since: number; draw(): void }[]): void {
    const queue = waiting.toSorted((a, b) => a.since - b.since);
    const start = performance.now();
    while (queue[0] && this.dueAt(queue[0].since) <= start && performance.now() - start < TURN_MS)
      queue.shift()?.draw();
    const now = performance.now();
    if (queue.length < waiting.length) this.restsUntil = now + (now - start) * REST_FACTOR;
    clearTimeout(this.timer);
    if (queue[0]) this.wakeWhenDue(queue[0].since);
  }

  private dueAt(since: number): number {
    return Math.max(this.restsUntil, Math.min(this.typedAt + AFTER_KEY_MS, since + MAX_HOLD_MS));
  }

  private wakeWhenDue(since: number): void {
    const check = (): void => (this.dueAt(since) > performance.now() ? this.wakeWhenDue(since) : this.wake());
    this.timer = setTimeout(check, this.dueAt(since) - performance.now());
  }
}
