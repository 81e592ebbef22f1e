import type { StorageProgress } from '../../../protocol/client-events.ts';
import { cancelledError } from '../../../protocol/errors.ts';
import { oneLine } from '../../core/results/one-line.ts';

/** Long work that goes item by item. It tells how far it is, and stops between two items once it is cancelled. */
export class Job {
  private done = 0;
  private total = 0;

  constructor(
    readonly signal: AbortSignal | undefined,
    private readonly report: (progress: StorageProgress) => void,
  ) {}

  plan(total: number): void {
    this.total = total;
  }

  /** Before each item. */
  step(label: string): void {
    this.checkWanted();
    this.report({ label: oneLine(label), done: this.done++, total: this.total });
  }

  checkWanted(): void {
    if (this.signal?.aborted) throw cancelledError();
  }
}
