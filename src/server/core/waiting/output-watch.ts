import { clamp } from '../../../base/geometry.ts';
import { ByteSink } from '../../../vt/byte-sink.ts';
import { lastLines } from '../../../vt/read.ts';
import { runQuickly } from '../../host/matching/threads.ts';
import type { Terminal } from '../terminals/terminal.ts';
import type { Condition } from './condition.ts';
import { type Check, PatternWait } from './pattern-wait.ts';

/** After a round of checks, the next waits this many times as long as that one took, within bounds. */
const REST_FACTOR = 20;
const REST_PER_WAIT_MS = 1;
const MIN_REST_MS = 10;
const MAX_REST_MS = 200;
/** In a flood, text is checked in pieces of this size. */
const PIECE_BYTES = 128 * 1024;
/** Each piece starts with the end of the one before, for a match that lies across the two. */
const OVERLAP_BYTES = 4096;
/** With this much unchecked, the program is slowed by its PTY, as it is when it outruns the parser. */
const MAX_UNCHECKED_BYTES = 4 * 1024 * 1024;
const NEWLINE = 0x0a;

/**
 * All the waits for a pattern on one terminal. Each round tries them on the text printed since the last, which has what
 * was erased or scrolled away, and on the screen, which has what was drawn in pieces.
 */
export class OutputWatch {
  private readonly members = new Set<PatternWait>();
  private readonly printed = new ByteSink();
  private readonly stopListening: (() => void)[];
  private hasNewText = false;
  private screenChanged = false;
  private uncheckedBytes = 0;
  /** Checks run in order, so that the earliest match is the one reported. */
  private checks: Promise<void> = Promise.resolve();
  /** Set from the moment that a round is planned until it has ended. */
  private timer: NodeJS.Timeout | undefined;
  private restsUntil = 0;

  constructor(
    private readonly terminal: Terminal,
    private readonly onUnused: () => void,
  ) {
    this.startAtCursor();
    this.stopListening = [
      terminal.feed.onText((text) => this.collect(text)),
      terminal.onOutput(() => this.noteChange()),
    ];
  }

  add(member: PatternWait): void {
    // What was printed before its request, and is gone, is not for the newcomer.
    if (this.members.size > 0) {
      this.checkPrinted();
      if (!this.terminal.vt.screen.stream.hasBacklog) this.startAtCursor();
    }
    this.members.add(member);
    this.checkEnd([member], member.wait.params.lines, false);
  }

  remove(member: PatternWait): void {
    this.members.delete(member);
    if (this.members.size > 0) return;
    clearTimeout(this.timer);
    this.screenChanged = false;
    for (const stop of this.stopListening) stop();
    this.onUnused();
  }

  /** Takes what it needs from the terminal before it returns, since that may be about to close. */
  catchUp(): Promise<void> {
    this.checkPrinted();
    if (this.screenChanged) this.checkScreen();
    return this.checks;
  }

  private startAtCursor(): void {
    const { screen, marks } = this.terminal.vt;
    this.printed.length = 0;
    if (!screen.isAlternate) this.printed.text(marks.textBeforeCursor);
  }

  private collect(text: Buffer): void {
    this.printed.reserve(text.length);
    this.printed.length += text.copy(this.printed.bytes, this.printed.length);
    this.hasNewText = true;
    if (this.printed.length >= PIECE_BYTES) this.checkPrinted();
  }

  private noteChange(): void {
    this.screenChanged = true;
    this.timer ??= setTimeout(() => void this.round(), Math.max(0, this.restsUntil - performance.now()));
  }

  private async round(): Promise<void> {
    const startedAt = performance.now();
    await this.catchUp();
    const now = performance.now();
    const rest = (now - startedAt) * REST_FACTOR + this.members.size * REST_PER_WAIT_MS;
    this.restsUntil = now + clamp(rest, MIN_REST_MS, MAX_REST_MS);
    this.timer = undefined;
    if (this.screenChanged) this.noteChange();
  }

  private checkPrinted(): void {
    if (!this.hasNewText) return;
    this.hasNewText = false;
    const { printed } = this;
    const bytes = printed.view();
    // No empty line follows the last newline yet.
    const text = bytes.toString().replace(/\n$/, '');
    this.enqueue([...this.members], { haystack: { text }, size: bytes.length, waited: true });
    const earliest = Math.max(0, bytes.length - OVERLAP_BYTES);
    const lineStart = bytes.length >= PIECE_BYTES ? bytes.indexOf(NEWLINE, earliest) : bytes.lastIndexOf(NEWLINE);
    printed.length = bytes.copy(printed.bytes, 0, Math.max(earliest, lineStart + 1));
  }

  private checkScreen(): void {
    this.screenChanged = false;
    const groups = new Map<string, PatternWait[]>();
    for (const member of this.members) {
      const key = `${member.spansLines} ${member.wait.params.lines}`;
      groups.set(key, groups.get(key) ?? []);
      groups.get(key)?.push(member);
    }
    for (const group of groups.values()) {
      const { wait, spansLines } = group[0] as PatternWait;
      // A single line that has left the screen was seen as it was printed.
      this.checkEnd(group, wait.params.lines, true, spansLines);
    }
  }

  private checkEnd(members: PatternWait[], lines: number, waited: boolean, withHistory = true): void {
    const haystack = lastLines(this.terminal.vt, lines, withHistory);
    // Sealed chunks are shared with history, so only the rest takes memory.
    const size = haystack.recent.reduce((sum, line) => sum + line.length, haystack.chunks.at(-1)?.data.length ?? 0);
    this.enqueue(members, { haystack, size, waited });
  }

  private enqueue(members: PatternWait[], check: Check): void {
    this.account(check.size);
    this.checks = this.checks
      .then(() => run(members, check))
      .catch((error: unknown) => {
        for (const { wait } of members) wait.fail(error);
      })
      .finally(() => this.account(-check.size));
  }

  private account(bytes: number): void {
    this.uncheckedBytes += bytes;
    this.terminal.feed.hold(this.uncheckedBytes > MAX_UNCHECKED_BYTES);
  }
}

/** What one turn of the thread has no time for goes to the back of its queue, behind other terminals' checks. */
async function run(members: PatternWait[], check: Check): Promise<void> {
  const waiting = members.filter(({ wait }) => !wait.signal.aborted);
  const left = waiting.filter(({ isBehind }) => !isBehind);
  for (const member of waiting) if (member.isBehind) member.checkSlowly(check);
  while (left.length > 0) {
    const patterns = left.map(({ pattern }) => pattern);
    const { matches, isStuck } = await runQuickly('match', { haystack: check.haystack, patterns });
    for (const match of matches) left.shift()?.report(match, check);
    if (isStuck) left.shift()?.checkSlowly(check);
  }
}

const watches = new WeakMap<Terminal, OutputWatch>();

export const patternCondition: Condition = (wait) => {
  const { terminal } = wait;
  const member = new PatternWait(wait);
  const watch = watches.get(terminal) ?? new OutputWatch(terminal, () => watches.delete(terminal));
  watches.set(terminal, watch);
  watch.add(member);
  return {
    stop: () => watch.remove(member),
    async catchUp(): Promise<void> {
      await watch.catchUp();
      await member.slowChecks;
    },
  };
};
