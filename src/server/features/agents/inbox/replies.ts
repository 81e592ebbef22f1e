import { replyIn, withoutFrame } from '../../../../agents/kit/screen.ts';
import { plainText } from '../../../../vt/packed.ts';
import type { Core } from '../../../core/core.ts';
import { keep } from '../../../core/results/one-line.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import type { AgentStatus } from '../../../model/agents.ts';
import { isActive, MAX_REPORT_LENGTH, nowInSeconds } from '../claims.ts';
import { sampleOf } from '../detection/sample.ts';
import type { Tracked } from '../tracked.ts';
import { conversationOf } from './questions.ts';
import { until } from './until.ts';

/** An agent's own report of a turn's end comes a moment before its hook, and that before the screen has the reply. */
const HOOK_WAIT_MS = 1500;
const DRAWING_MS = 150;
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
    const { agent, terminal, turnStartedAt } = this;
    const { data } = agent;
    await until(HOOK_WAIT_MS, () => !data.hooks || !isActive(data.hooks));
    if (await until(DRAWING_MS, () => this.current)) return;
    const { box } = await agent.screen.look();
    if (!terminal.pty || !(data.detected || box) || turnStartedAt !== this.turnStartedAt) return;
    const { history, screen } = terminal.vt;
    const earlier = screen.isAlternate ? [] : history.lines(history.endId - HISTORY_LINES).map(plainText);
    const lines = [...earlier, ...sampleOf(terminal.vt, null).lines.slice(0, box?.firstLine)];
    const text = replyIn(lines.map(withoutFrame), conversationOf(data));
    if (!text || this.current) return;
    data.reply = { text: keep(text, MAX_REPORT_LENGTH), at: nowInSeconds() };
    this.core.publish();
  }
}
