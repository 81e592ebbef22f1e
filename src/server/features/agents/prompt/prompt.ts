import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, ProgramaError } from '../../../../protocol/errors.ts';
import type { ParsedParamsOf, ResultOf } from '../../../../protocol/methods/index.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import { withDeadline } from '../../../host/deadline.ts';
import type { AgentStatus } from '../../../model/agents.ts';
import { hasOnlyStarted, isActive, passableText } from '../claims.ts';
import { describeAgent } from '../describe.ts';
import { type AgentTracker, trackerOf } from '../tracker.ts';
import { refusal } from './obstacle.ts';
import { Submission } from './submit.ts';

type Params = Pick<ParsedParamsOf<'agent.prompt'>, 'text' | 'timeout_ms' | 'working_grace_ms' | 'force'>;
type Outcome = Pick<ResultOf<'agent.prompt'>, 'working_observed' | 'final_state' | 'reply' | 'warning' | 'queued'>;

const AGENT_GRACE_MS = 30_000;
/** For a program that is not known to be an agent, and may never report a turn. */
const STRANGER_GRACE_MS = 3000;
/** An agent's own report of an error comes a moment before the words for it. */
const ERROR_TEXT = { everyMs: 50, tries: 40 };

/** How a turn ended: with the agent's state, with the agent gone, or without having begun. */
type Ending = AgentStatus | 'gone' | 'not_started';

/** Call it as Enter is pressed. */
function followTurn(terminal: Terminal, graceMs: number, signal: AbortSignal): Promise<Ending> {
  const { data, agents } = trackerOf(terminal);
  const hadAgent = !!(data.status ?? data.detected);
  return new Promise<Ending>((resolve) => {
    const end = (ending: Ending): void => {
      stopListening();
      clearTimeout(graceTimer);
      terminal.hooks.off('close', gone);
      resolve(ending);
    };
    const gone = (): void => end('gone');
    let hasBegun = false;
    const graceTimer = setTimeout(() => hasBegun || end('not_started'), graceMs);
    const stopListening = agents.events.on('stateChanged', (event) => {
      const { status, detected } = data;
      if (event.terminal !== terminal) return;
      hasBegun ||= !!status && isActive(status);
      if (status?.source === 'inferred' && status.state === 'idle' && hasOnlyStarted(data)) {
        hasBegun = false;
        graceTimer.refresh();
      }
      if (!status && (hasBegun || (hadAgent && !detected))) gone();
      else if (status && hasBegun && !isActive(status)) end(status);
    });
    terminal.hooks.on('close', gone);
    signal.addEventListener('abort', gone, { once: true });
  });
}

/** An agent that knows only working and idle ends every turn with idle. */
function endedWell(agent: AgentTracker, { state }: AgentStatus): boolean {
  return state === 'done' || (state === 'idle' && !agent.wasInterrupted);
}

async function failure(terminal: Terminal, ending: Ending, graceMs: number): Promise<ProgramaError> {
  const { ref, id, agent } = terminal.surface;
  const fail = (reason: string, what: string, more = {}): ProgramaError =>
    new ProgramaError('turn_failed', `the agent in ${ref} ${what}`, { surface_id: id, reason, sent: true, ...more });
  if (ending === 'gone') return fail('exited', 'got the prompt, but has gone before it finished');
  if (ending === 'not_started') return fail(ending, `got the prompt, but started no turn within ${graceMs} ms`);
  if (ending.state !== 'error') return fail('interrupted', 'was interrupted before it finished');
  for (let tries = 0; tries < ERROR_TEXT.tries && !passableText(agent, 'error'); tries++)
    await sleep(ERROR_TEXT.everyMs);
  const error = passableText(agent, 'error');
  return fail('error', `stopped with an error${error ? `: ${error}` : ''}`, { error });
}

/** Sends a prompt, and succeeds once the turn that it starts has ended well. */
export async function promptAgent(
  terminal: Terminal,
  { text, timeout_ms, working_grace_ms, force }: Params,
  callerSignal: AbortSignal,
): Promise<Outcome> {
  const { surface } = terminal;
  const agent = trackerOf(terminal);
  const submission = new Submission(terminal, text, { force, waitsForRest: true });
  let turn: Promise<Ending> | undefined;
  let isQueued = true;
  let isStranger = false;
  let graceMs = 0;

  async function run(signal: AbortSignal): Promise<Outcome> {
    isQueued = false;
    await submission.send(signal, () => {
      isStranger = force && !agent.data.detected && !agent.data.session;
      graceMs = working_grace_ms ?? (isStranger ? STRANGER_GRACE_MS : AGENT_GRACE_MS);
      turn = followTurn(terminal, graceMs, signal);
    });
    const ending = await (turn as Promise<Ending>);
    signal.throwIfAborted();
    const result = {
      final_state: describeAgent(surface).agent_state,
      queued: submission.hasWaitedForRest || undefined,
    };
    if (ending === 'not_started' && isStranger) {
      const warning = `the prompt was sent to ${surface.ref}, but no agent reports a state there, so nothing was awaited`;
      return { ...result, working_observed: false, warning };
    }
    if (typeof ending === 'string' || !endedWell(agent, ending)) throw await failure(terminal, ending, graceMs);
    return { ...result, working_observed: true, reply: await agent.replies.ofLastTurn() };
  }

  try {
    return await withDeadline(timeout_ms, callerSignal, (signal, aborted) => {
      const running = agent.input.prompts(() => run(signal));
      // What has been pasted is seen through, so that the answer is true of it.
      return Promise.race([running, aborted.catch((error) => (submission.hasBegun ? running : Promise.reject(error)))]);
    });
  } catch (error) {
    if (callerSignal.aborted || !hasCode(error, 'cancelled')) throw error;
    if (!turn) {
      const { code, message, data } = isQueued ? refusal(terminal, 'working') : submission.refusal();
      throw new ProgramaError(code, message, { ...data, timeout_ms });
    }
    const message = `the agent in ${surface.ref} got the prompt, but is not done after ${timeout_ms} ms`;
    throw new ProgramaError('timeout', message, { timeout_ms, sent: true });
  }
}
