/** Runs a job when asked: never twice at once, once for any number of requests, and always after the last of them. */
export class Throttle {
  private timer: NodeJS.Timeout | undefined;
  /** The shortest rest that a waiting request asks for. Infinite when none waits. */
  private restMs = Number.POSITIVE_INFINITY;
  private endedAt = Number.NEGATIVE_INFINITY;
  private state: 'idle' | 'running' | 'disposed' = 'idle';

  constructor(
    private readonly job: () => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** The job will run once this long has passed since its last run ended. */
  request(restMs: number): void {
    if (restMs >= this.restMs) return;
    this.restMs = restMs;
    this.schedule();
  }

  dispose(): void {
    this.state = 'disposed';
    clearTimeout(this.timer);
  }

  private schedule(): void {
    if (this.state !== 'idle' || this.restMs === Number.POSITIVE_INFINITY) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.run(), Math.max(0, this.endedAt + this.restMs - performance.now()));
  }

  private async run(): Promise<void> {
    this.state = 'running';
    this.restMs = Number.POSITIVE_INFINITY;
    await this.job().catch(this.onError);
    this.endedAt = performance.now();
    if (this.state === 'running') this.state = 'idle';
    this.schedule();
  }
}
