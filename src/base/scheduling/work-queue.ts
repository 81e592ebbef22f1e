/** Runs tasks in order, only so many at a time. */
export class WorkQueue {
  private readonly turns: (() => void)[] = [];

  constructor(private freeSlots: number) {}

  get waiting(): number {
    return this.turns.length;
  }

  async run<Result>(task: () => Promise<Result>): Promise<Result> {
    if (this.freeSlots > 0) this.freeSlots--;
    else await new Promise<void>((resolve) => this.turns.push(resolve));
    try {
      return await task();
    } finally {
      const next = this.turns.shift();
      if (next) next();
      else this.freeSlots++;
    }
  }
}
