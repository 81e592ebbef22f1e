import { withoutLinks } from '../../../vt/packed.ts';

/** The addresses that one frame may carry, in characters. */
const FRAME_BUDGET = 16 * 1024;
/** A row that has stood still for this long can be clicked. */
const REST_MS = 250;

/**
 * A link's address can be thousands of times as long as its text, and each scroll changes every row. So rows that are
 * heavy with links first go out without them, and get them once they stand still, a few rows in each frame.
 */
export class LinkBudget {
  /** For each row that lacks its links, the time from which it may get them. */
  private readonly owed = new Map<number, number>();

  /** Infinite if no row lacks its links. */
  get dueAt(): number {
    return Math.min(...this.owed.values());
  }

  /** The rows to send for those that have `changed`. `rows` is the whole screen. */
  limit(changed: [number, string][], rows: readonly string[], now: number): [number, string][] {
    const bare = changed.map(([y, row]): [number, string] => [y, withoutLinks(row)]);
    const weights = changed.map(([, row], index) => row.length - (bare[index] as [number, string])[1].length);
    const isHeavy = weights.reduce((sum, weight) => sum + weight, 0) > FRAME_BUDGET;
    for (const [index, [y]] of changed.entries()) {
      if (isHeavy && weights[index]) this.owed.set(y, now + REST_MS);
      else this.owed.delete(y);
    }
    const sent = isHeavy ? bare : changed;
    let budget = FRAME_BUDGET;
    for (const [y, dueAt] of this.owed) {
      if (dueAt > now || budget <= 0) continue;
      this.owed.delete(y);
      const row = rows[y];
      if (row === undefined) continue;
      sent.push([y, row]);
      budget -= row.length;
    }
    return sent;
  }
}
