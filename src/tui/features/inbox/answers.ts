import { choiceMeaning } from '../../../agents/kit/screen.ts';
import type { InboxEntry } from '../../../protocol/client-events.ts';
import { hasCode, messageOf } from '../../../protocol/errors.ts';
import type { App } from '../../core/app.ts';

/** A key this soon after one question has replaced another was meant for the first. */
const READING_MS = 1000;

/** The index of the choice that a key picks, or -1. */
export function choiceFor(key: string, { question }: InboxEntry): number {
  const choices = question?.choices ?? [];
  if (key === 'y' || key === 'n') return choiceMeaning(key === 'y' ? 'yes' : 'no', choices);
  return choices[Number(key) - 1] ? Number(key) - 1 : -1;
}

/** The answers that this client has sent, and the question that the person has before them. */
export class Answers {
  /** By surface: its last answered question, and since when it had needed input. */
  private readonly sent = new Map<string, { questionId: string; since: number }>();
  private shown: { surfaceId: string; questionId: string; replacedAt: number } | undefined;

  constructor(private readonly app: App) {}

  /** An agent's state may lag behind its screen, so it can still need input when the dialog has gone. */
  readonly has = ({ surfaceId, question, agent, group }: InboxEntry): boolean => {
    const sent = this.sent.get(surfaceId);
    return question?.id ? question.id === sent?.questionId : group === 'blocked' && agent.since === sent?.since;
  };

  /** `wasChosen` is false for an agent that has only taken the place of one that has gone. */
  noteShown(entry: InboxEntry | undefined, wasChosen: boolean): void {
    const before = this.shown?.surfaceId === entry?.surfaceId ? this.shown : undefined;
    const questionId = entry?.question?.id;
    this.shown = before;
    if (!entry || !questionId || questionId === before?.questionId) return;
    const replaces = before ? this.sent.get(entry.surfaceId)?.questionId !== before.questionId : !wasChosen;
    this.shown = { surfaceId: entry.surfaceId, questionId, replacedAt: replaces ? performance.now() : -Infinity };
  }

  get hasJustChanged(): boolean {
    return !!this.shown && performance.now() - this.shown.replacedAt < READING_MS;
  }

  /** Rejects with words for the person. */
  async send(
    { surfaceId, question, title, agent }: InboxEntry,
    answer: { choice?: number; text?: string },
  ): Promise<void> {
    const question_id = question?.id ?? '';
    this.sent.set(surfaceId, { questionId: question_id, since: agent.since });
    try {
      await this.app.session.server.call('agent.answer', { surface_id: surfaceId, question_id, ...answer });
    } catch (error) {
      this.sent.delete(surfaceId);
      this.app.session.invalidate();
      const what = hasCode(error, 'stale') ? 'its question has changed, so it was not answered' : messageOf(error);
      throw new Error(`${title}: ${what}`);
    }
  }
}
