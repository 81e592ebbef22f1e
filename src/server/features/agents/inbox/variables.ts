import type { Variables } from '../../../core/notifications/notifier.ts';
import { cut } from '../../../core/results/one-line.ts';
import type { Spot } from '../../../model/state.ts';
import { agentName } from '../view.ts';
import { questionOf } from './questions.ts';
import { until } from './until.ts';

/** A hook tells of a dialog before it is drawn. */
const DRAWING_MS = 2000;
/** At three bytes each, this many fit the limit that Linux puts on one variable. */
const MAX_LENGTH = 32 * 1024;

/** What `notifications.command` is told of the agent in a surface. */
export async function questionVariables({ surface: { agent } }: Spot): Promise<Variables> {
  await until(DRAWING_MS, () => agent.status?.state !== 'blocked' || questionOf(agent)?.id);
  const { text = '', id, choices = [] } = questionOf(agent) ?? {};
  return {
    AGENT: agentName(agent),
    QUESTION: cut(text, MAX_LENGTH),
    QUESTION_ID: text.length > MAX_LENGTH ? null : id,
    CHOICES: choices.map(({ label }) => label).join('\n'),
  };
}
