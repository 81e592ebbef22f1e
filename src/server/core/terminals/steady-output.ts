import type { Terminal } from './terminal.ts';

const ROUND_MS = 250;
/** Output is steady after this many rounds with some in each, and none of them with input. */
const STEADY_ROUNDS = 4;
/** A round's output must fit well within what the kernel holds, or the program would be kept waiting. */
const MAX_ROUND_BYTES = process.platform === 'linux' ? 8 * 1024 : 512;
/** For a program that has printed more than that, and may do so again. */
const PENALTY_ROUNDS = 40;
/** Output takes longer than this to bring about a request. */
const FRESH_MS = 10;

interface Streak {
  rounds: number;
  /** In this round. */
  bytes: number;
}

/**
 * Reads together, four times a second, the hidden terminals that print steadily, such as agents at work. Waking for each
 * frame costs more than parsing it. What has not been read is still in the kernel, so a crash loses none of it.
 */
export class SteadyOutput {
  private readonly streaks = new Map<Terminal, Streak>();
  private timer: NodeJS.Timeout | undefined;
  private polledAt = 0;

  noteRead(terminal: Terminal, bytes: number): void {
    const streak = this.streaks.get(terminal);
    if (streak) {
      streak.bytes += bytes;
      if (streak.bytes > MAX_ROUND_BYTES) terminal.pty?.setPolled(false);
    } else if (!terminal.vt.watched) {
      this.streaks.set(terminal, { rounds: 0, bytes });
      this.timer ??= setTimeout(() => this.round(), ROUND_MS);
    }
  }

  /** Before a request, which may be about what was just printed. */
  catchUp(): void {
    if (performance.now() - this.polledAt > FRESH_MS) this.pollAll();
  }

  private pollAll(): void {
    for (const { pty } of this.streaks.keys()) pty?.poll();
    this.polledAt = performance.now();
  }

  private round(): void {
    this.pollAll();
    for (const [terminal, streak] of this.streaks) {
      const { pty, vt, feed } = terminal;
      const isWanted = vt.watched || feed.isFollowed || this.polledAt - (pty?.writtenAt ?? 0) < 2 * ROUND_MS;
      const hasEnded = !pty || streak.bytes === 0 || isWanted;
      streak.rounds = streak.bytes > MAX_ROUND_BYTES ? -PENALTY_ROUNDS : streak.rounds + 1;
      streak.bytes = 0;
      pty?.setPolled(!hasEnded && streak.rounds >= STEADY_ROUNDS);
      if (hasEnded) this.streaks.delete(terminal);
    }
    this.timer = this.streaks.size > 0 ? this.timer?.refresh() : undefined;
  }
}
