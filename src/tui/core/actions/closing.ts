import { counted } from '../../../base/wording/counted.ts';
import type { ParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import type { App } from '../app.ts';
import { confirm } from '../components/confirm.tsx';

const MAX_NAMED = 4;

interface Closing {
  question: string;
  what: ParamsOf<'client.running'>;
  /** It is all that the window has. */
  endsWindow: boolean;
  /** A key is easily pressed by mistake, so it asks even when nothing runs. */
  alwaysAsk?: boolean;
  close(): unknown;
}

function stillRunning(programs: string[]): string {
  const more = programs.length > MAX_NAMED ? ` and ${programs.length - MAX_NAMED} more` : '';
  return `${programs.slice(0, MAX_NAMED).join(', ')}${more} ${programs.length === 1 ? 'is' : 'are'} still running.`;
}

export const lossesOf = ({ programs, unsentComments }: ResultOf<'client.running'>): string[] => [
  ...(programs.length > 0 ? [stillRunning(programs)] : []),
  ...(unsentComments > 0 ? [`${counted(unsentComments, 'review comment')} not sent yet.`] : []),
];

/** Closes at once if nothing would be lost. Otherwise it says what would be, and asks. */
export async function closeWithCare(
  app: App,
  { question, what, endsWindow, alwaysAsk, close }: Closing,
): Promise<void> {
  const losses = [
    ...lossesOf(await app.call('client.running', what)),
    ...(endsWindow ? [`This ends the session "${app.state.window.name}".`] : []),
  ];
  if (losses.length === 0 && !alwaysAsk) await close();
  else confirm(app, question, close, { verb: 'Close', detail: losses.join('\n') || undefined });
}
