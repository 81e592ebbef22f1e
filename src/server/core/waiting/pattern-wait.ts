import type { Haystack } from '../../host/matching/jobs.ts';
import { maySpanLines, type Pattern, regexPattern } from '../../host/matching/pattern.ts';
import { runSlowly, tooSlowError } from '../../host/matching/threads.ts';
import type { Wait } from './condition.ts';

/** A pattern that has fallen this far behind the output will not catch up. */
const MAX_SLOW_BACKLOG = 16 * 1024 * 1024;
/** So that many small checks count too. */
const MIN_CHECK_WEIGHT = 16 * 1024;

/** Some text to try patterns on. */
export interface Check {
  haystack: Haystack;
  /** Roughly, in bytes. */
  size: number;
  /** False for the terminal as it was when the request came. */
  waited: boolean;
}

/** One caller's pattern. While it is slow it goes its own way, so that it delays no other wait on the terminal. */
export class PatternWait {
  readonly pattern: Pattern;
  readonly spansLines: boolean;
  /** Settles when the checks that it fell behind on are done. */
  slowChecks: Promise<void> = Promise.resolve();
  private backlog = 0;

  constructor(readonly wait: Wait) {
    this.pattern = regexPattern(wait.params.pattern as string);
    this.spansLines = maySpanLines(this.pattern);
  }

  get isBehind(): boolean {
    return this.backlog > 0;
  }

  report(match: string | null, { waited }: Check): void {
    if (match !== null) this.wait.succeed({ waited, match });
  }

  checkSlowly(check: Check): void {
    const { signal, fail } = this.wait;
    if (this.backlog > MAX_SLOW_BACKLOG) fail(tooSlowError());
    const weight = Math.max(check.size, MIN_CHECK_WEIGHT);
    this.backlog += weight;
    const job = { haystack: check.haystack, patterns: [this.pattern] };
    const run = async (): Promise<void> => {
      signal.throwIfAborted();
      this.report(await runSlowly('match', job, signal, ({ matches }) => matches[0]), check);
      this.backlog -= weight;
    };
    this.slowChecks = this.slowChecks.then(run).catch(fail);
  }
}
