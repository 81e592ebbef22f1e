import { hasCode, ProgramaError } from '../../../../protocol/errors.ts';
import type { Core } from '../../../core/core.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import { withDeadline } from '../../../host/deadline.ts';
import { isTerminal, surfacesByFocus } from '../../../model/state.ts';
import { lookAt, refusal } from '../../agents/prompt/obstacle.ts';
import { Submission } from '../../agents/prompt/submit.ts';
import { ownWorkspace } from '../../worktrees/workspaces.ts';
import { type Fault, type Job, named } from './jobs.ts';
import type { Opened, Subject } from './subject.ts';
import { sync } from './sync.ts';

/* Handing what stopped a landing to the task's agent. */

const SEND_TIMEOUT_MS = 10_000;

/** The terminal of the task's agent. It throws if that could not take a prompt now. */
export async function agentOf({ state, terminals }: Core, { name, path }: Subject): Promise<Terminal> {
  const workspace = ownWorkspace(state, path)?.workspace;
  const surfaces = (workspace ? surfacesByFocus(workspace) : []).filter(isTerminal);
  const surface = surfaces.find(({ agent }) => agent.status ?? agent.detected);
  if (!surface) throw new ProgramaError('invalid_state', `${name} has no agent: start one in its terminal first`);
  const terminal = terminals.of(surface);
  const { obstacle, box } = await lookAt(terminal, false);
  if (obstacle && obstacle !== 'starting') throw refusal(terminal, obstacle);
  if (box?.text) throw refusal(terminal, 'draft');
  return terminal;
}

function promptFor(fault: Fault, base: string): string {
  if (fault.kind === 'commit') return `Committing your work failed. Fix the cause. Git printed:\n\n${fault.output}`;
  if (fault.kind === 'check') {
    const what = `The check \`${fault.command}\` fails on this branch merged with ${base}, which is now merged in here.`;
    return `${what} Fix the cause, and run the check again. Its last lines were:\n\n${fault.output}`;
  }
  const keep = 'keeping what both sides intend';
  return fault.needsRebase
    ? `This branch conflicts with ${base} in ${named(fault.files)}. Rebase it onto ${base} and resolve the conflicts, ${keep}.`
    : `I have begun to merge ${base} into this branch, and there are conflicts in ${named(fault.files)}. ` +
        `Resolve them, ${keep}, and leave no conflict markers. Do not abort the merge.`;
}

/** Returns the prompt. We do the merge, since an agent's sandbox may not let it write to git's directory. */
export async function handOver(job: Job, task: Opened, terminal: Terminal, fault: Fault): Promise<string> {
  job.fault = fault;
  if (fault.kind === 'check' || (fault.kind === 'conflict' && !fault.needsRebase)) {
    const isClean = await sync(job, task).then(
      () => true,
      (error: unknown) => (hasCode(error, 'conflict') ? false : Promise.reject(error)),
    );
    if (isClean && fault.kind === 'conflict') {
      job.fault = undefined;
      throw new ProgramaError('cancelled', `${task.baseName} merged into ${task.name} with no conflict after all`);
    }
  }
  job.begin('Prompting');
  const prompt = promptFor(job.fault, task.baseName);
  const submission = new Submission(terminal, prompt, { force: false });
  await withDeadline(SEND_TIMEOUT_MS, job.signal, (signal) =>
    submission
      .send(signal, () => {})
      .catch((error: unknown) => {
        throw error === signal.reason && !job.signal.aborted ? submission.refusal() : error;
      }),
  );
  return prompt;
}
