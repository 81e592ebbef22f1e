import { clamp } from '../../../base/geometry.ts';

/** Long enough for a quick server to have bound its port, and for a quick command to have ended. */
const FIRST_SCAN_MS = 400;
/** The least rest between two scans that commands bring about, and that output does. */
const REST_MS = { command: 1000, output: 5000 };
const CLOSE_WATCH_MS = 60_000;
const LAST_WATCH_MS = 240_000;
/** From this age on, a command is looked at no more often than output is. */
export const SETTLED_MS = 3 * REST_MS.output;

export type Cause = keyof typeof REST_MS;

/** How long until the next look at a command of this age, which may yet listen without a word. Undefined: no more. */
export function followUpDelay(age: number): number | undefined {
  if (age < CLOSE_WATCH_MS) return clamp(age / 3, REST_MS.command, REST_MS.output);
  return age < LAST_WATCH_MS ? age : undefined;
}

/** When scans run: one at a time, and only when something asked for one. */
export class ScanSchedule {
  private timer: NodeJS.Timeout | undefined;
  private dueAt = Number.POSITIVE_INFINITY;
  private lastAt = Number.NEGATIVE_INFINITY;
  private running: Promise<unknown> = Promise.resolve();
  private queued: Promise<void> | undefined;

  constructor(
    private readonly scan: () => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  soon(cause: Cause): void {
    this.after(Math.max(FIRST_SCAN_MS, this.lastAt + REST_MS[cause] - performance.now()));
  }

  /** Unless one is due sooner. */
  after(delay: number): void {
    const dueAt = performance.now() + delay;
    // Output calls this for each read, with the same time but for the clock's last digits.
    if (dueAt > this.dueAt - 1) return;
    clearTimeout(this.timer);
    this.dueAt = dueAt;
    this.timer = setTimeout(() => {
      this.dueAt = Number.POSITIVE_INFINITY;
      this.now().catch(this.onError);
    }, delay);
  }

  /** Resolves after a scan that began after this call. Callers who wait together share it. */
  now(): Promise<void> {
    if (this.queued) return this.queued;
    this.queued = this.running.then(() => {
      this.queued = undefined;
      this.lastAt = performance.now();
      return this.scan();
    });
    this.running = this.queued.catch(() => {});
    return this.queued;
  }
}
