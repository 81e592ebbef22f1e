/** A rate limit that lets a burst through: a token bucket. */
export class TokenBucket {
  private left: number;
  private filledAt = performance.now();

  constructor(
    private readonly burst: number,
    private readonly refillMs: number,
  ) {
    this.left = burst;
  }

  /** False if there is nothing left for now. */
  take(): boolean {
    const now = performance.now();
    this.left = Math.min(this.burst, this.left + (now - this.filledAt) / this.refillMs);
    this.filledAt = now;
    if (this.left < 1) return false;
    this.left--;
    return true;
  }
}
