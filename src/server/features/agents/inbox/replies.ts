import { cleanText } from '../../../../agents/kit/clean-text.ts';
import { replyIn, withoutFrame } from '../../../../agents/kit/screen.ts';
import { MAX_REPORT_LENGTH } from '../../../../protocol/request-limits.ts';
import { plainText } from '../../../../vt/packed.ts';
import type { Core } from '../../../core/core.ts';
import { keep } from '../../../core/results/one-line.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import type { AgentStatus } from '../../../model/agents.ts';
import { isActive, nowInSeconds } from '../claims.ts';
import { sampleOf } from '../detection/sample.ts';
import type { Tracked } from '../tracked.ts';
import { conversationOf } from './questions.ts';
import { until } from './until.ts';

/** An agent's own report of a turn's end comes a moment before its hook, and that before the screen has the reply. */
const HOOK_WAIT_MS = 1500;
/** Some agents go on typing out their reply after the turn. It is whole once it has stayed the same for this long. */
const DRAWN_MS = 400;
const MAX_DRAWING_MS = 5000;
const LOOK_EVERY_MS = 100;
const HISTORY_LINES = 300;

/** Reads a turn's reply off the screen, if no hook has given it. */
export class ReplyWatch {
  private turnStartedAt = 0;
  private reading: Promise<void> | undefined;

  constructor(
    private readonly core: Core,
    private readonly terminal: Terminal,
    private readonly agent: Tracked,
  ) {}

  noteChange(before: AgentStatus | null): void {
    const { status } = this.agent.data;
    const wasActive = !!before && isActive(before);
    if (!status || isActive(status) === wasActive) return;
    if (!wasActive) this.turnStartedAt = nowInSeconds();
    else if (status.state !== 'error' && !this.agent.wasInterrupted)
      this.reading = this.read().catch((error: unknown) => this.core.log.error('replies', error));
  }

  /** Of the turn that has just ended. */
  async ofLastTurn(): Promise<string | undefined> {
    await this.reading;
    return this.current;
  }

  private get current(): string | undefined {
    const { reply } = this.agent.data;
    return reply && reply.at >= this.turnStartedAt ? reply.text : undefined;
  }

  private async read(): Promise<void> {
    const { agent, turnStartedAt } = this;
    const { data } = agent;
    const isMoot = (): boolean => !!this.current || turnStartedAt !== this.turnStartedAt;
    await until(HOOK_WAIT_MS, () => !data.hooks || !isActive(data.hooks));
    let text: string | undefined;
    let changedAt = performance.now();
    const isDrawn = async (): Promise<boolean> => {
      if (isMoot()) return true;
      const shown = await this.onScreen();
      if (shown.text !== text || shown.isBusy) [text, changedAt] = [shown.text, performance.now()];
      return performance.now() - changedAt >= DRAWN_MS;
    };
    await until(MAX_DRAWING_MS, isDrawn, LOOK_EVERY_MS);
    if (!text || isMoot()) return;
    data.reply = { text: keep(text, MAX_REPORT_LENGTH), at: nowInSeconds() };
    this.core.publish();
  }

  private async onScreen(): Promise<{ text?: string; isBusy?: boolean }> {
    const { agent, terminal } = this;
    terminal.pty?.poll();
    const { box, verdict } = await agent.screen.look();
    if (!terminal.pty || !(agent.data.detected || box)) return {};
    const { history, screen } = terminal.vt;
    const earlier = screen.isAlternate ? [] : history.lines(history.endId - HISTORY_LINES).map(plainText);
    const lines = [...earlier, ...sampleOf(terminal.vt, null).lines.slice(0, box?.firstLine)];
    const text = replyIn(lines.map(withoutFrame), conversationOf(agent.data), (rows) =>
      cleanText(rows, { cols: screen.cols }),
    );
    return { text, isBusy: verdict?.state?.bucket === 'working' };
  }
}
