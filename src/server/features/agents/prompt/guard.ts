import { ProgramaError } from '../../../../protocol/errors.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import type { Claim } from '../../../model/agents.ts';
import { hookClaim, rootRecord } from '../claims.ts';
import { trackerOf } from '../tracker.ts';

const needsApproval = (claim: Claim | null): boolean => claim?.state === 'blocked' && claim.kind !== 'question';

/** Whether text would land in a dialog, where any letter or Enter may grant something. */
export function awaitsApproval(terminal: Terminal): boolean {
  const { data, input } = trackerOf(terminal);
  if (needsApproval(data.status)) return true;
  // Anything that is shown can forge an unsigned report. Alone, without a key, it does not close a dialog.
  const hooks = hookClaim(data);
  return !!hooks && needsApproval(hooks) && !rootRecord(data)?.signed && input.answeredAt < hooks.updatedAt;
}

export function checkNotAwaitingApproval(terminal: Terminal, { answer_prompt }: { answer_prompt: boolean }): void {
  if (answer_prompt || !awaitsApproval(terminal)) return;
  const { ref, id, agent } = terminal.surface;
  const message = `the agent in ${ref} is waiting for approval, so nothing was sent. To answer its dialog, pass answer_prompt (--answer-prompt)`;
  throw new ProgramaError('agent_awaiting_approval', message, { surface_id: id, kind: agent.status?.kind ?? null });
}
