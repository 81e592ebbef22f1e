import { hasCode, ProgramaError } from '../../../protocol/errors.ts';
import type { ParsedParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import { isActive } from '../../model/agents.ts';
import { withDeadline } from '../../scheduling/deadline.ts';
import type { Server } from '../../server.ts';
import type { Terminal } from '../../terminals/terminal.ts';
import { describeAgent } from '../describe.ts';
import { Submission } from './submit.ts';

type Params = Pick<ParsedParamsOf<'agent.prompt'>, 'text' | 'timeout_ms' | 'working_grace_ms' | 'force'>;
type Outcome = Pick<ResultOf<'agent.prompt'>, 'working_observed' | 'final_state' | 'warning' | 'queued'>;

/** Sends a prompt, and waits for the turn that it starts. */
export async function promptAgent(
  server: Server,
  terminal: Terminal,
  { text, timeout_ms, working_grace_ms, force }: Params,
  callerSignal: AbortSignal,
): Promise<Outcome> {
  const { agent, surface } = terminal;
  const submission = new Submission(terminal, text, force);
  let [isSent, worked, queued] = [false, false, false];
  let finish = (): void => {};
  const finished = new Promise<void>((resolve) => {
    finish = resolve;
  });
  const follow = (): void => {
    const { status } = agent.data;
    if (status && isActive(status)) worked = true;
    else if (worked) finish();
  };
  const stop = server.agentEvents.on('stateChanged', (event) => isSent && event.terminal === terminal && follow());
  let graceTimer: NodeJS.Timeout | undefined;
  const onEnter = (): void => {
    isSent = true;
    queued = agent.data.status?.state === 'working';
    follow();
    graceTimer = setTimeout(() => worked || finish(), Math.min(working_grace_ms, timeout_ms));
  };

  terminal.lifecycle.on('close', finish);

  try {
    await withDeadline(timeout_ms, callerSignal, async (signal, aborted) => {
      const sending = submission.send(signal, onEnter);
      // What has been pasted is seen through, so that the answer is true of it.
      await Promise.race([sending, aborted.catch((error) => (submission.hasBegun ? sending : Promise.reject(error)))]);
      await Promise.race([finished, aborted.catch((error) => worked && Promise.reject(error))]);
    });
  } catch (error) {
    if (callerSignal.aborted || !hasCode(error, 'cancelled')) throw error;
    const data = { timeout_ms, sent: isSent };
    if (!isSent && submission.isBehindDraft) {
      throw new ProgramaError('input_busy', `${surface.ref} holds half-typed input, so nothing was sent`, data);
    }
    const what = isSent ? 'got the prompt, but is not done' : 'was not free for the prompt';
    throw new ProgramaError('timeout', `the agent in ${surface.ref} ${what} after ${timeout_ms} ms`, data);
  } finally {
    stop();
    terminal.lifecycle.off('close', finish);
    clearTimeout(graceTimer);
  }

  const final_state = describeAgent(surface).agent_state;
  const lack = worked
    ? 'the agent has gone before it finished'
    : 'no agent reports a state there, so nothing was awaited';
  const warning = final_state ? undefined : `the prompt was sent to ${surface.ref}, but ${lack}`;
  return { working_observed: worked, final_state, warning, queued: queued || undefined };
}
