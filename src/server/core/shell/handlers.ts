import { once } from 'node:events';
import { ProgramaError } from '../../../protocol/errors.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import { pageOf } from '../../../protocol/paging.ts';
import { withDeadline } from '../../host/deadline.ts';
import { findTerminal, type Handlers } from '../socket/context.ts';
import type { CommandRecord } from './command-log.ts';
import type { Shell } from './shell.ts';

function describeCommand(record: CommandRecord): ResultOf<'surface.commands'>['commands'][number] {
  const { id, command, cwd, exitCode, startedAt, endedAt } = record;
  return {
    id,
    command,
    cwd,
    exit_code: exitCode,
    started_at: startedAt / 1000,
    duration_ms: endedAt && endedAt - startedAt,
  };
}

/** Returns when the command has ended, or the time is up. */
function waitForEnd(shell: Shell, record: CommandRecord, waitMs: number, callerSignal: AbortSignal): Promise<void> {
  return withDeadline(waitMs, callerSignal, async (signal) => {
    while (!record.endedAt) await once(shell, 'commandFinished', { signal });
  }).catch(() => callerSignal.throwIfAborted());
}

export const shellHandlers = {
  'surface.run': async (context, params) => {
    const { terminal, ids } = findTerminal(context, params);
    const request = { command: params.command, timeoutMs: params.timeout_ms, lines: params.lines };
    const { record, ...output } = await terminal.runs.run(request, terminal.earlyInput.sent, context.signal);
    const { id: command_id, exit_code, duration_ms } = describeCommand(record);
    if (exit_code === null && !context.find.spotOf(terminal.surface.id)) {
      throw new ProgramaError('not_found', `${ids.surface_ref} was closed while the command ran`, {
        command_id,
        ...output,
      });
    }
    return { ...ids, command_id, exit_code, ...output, duration_ms: duration_ms ?? 0 };
  },

  'surface.commands': async (context, params) => {
    const { terminal, ids } = findTerminal(context, params);
    const { shell } = terminal;
    const { command_id, wait_ms } = params;
    const record = shell.log.records.findLast(({ id }) => id === (command_id ?? id));
    if (command_id && !record) throw new ProgramaError('not_found', `${ids.surface_ref} has no command ${command_id}`);
    if (wait_ms && record && !record.endedAt) await waitForEnd(shell, record, wait_ms, context.signal);
    if (command_id && record) {
      return { ...ids, commands: [{ ...describeCommand(record), ...shell.log.outputOf(record, params.lines) }] };
    }
    const { items, nextOffset } = pageOf(shell.log.records.toReversed(), params);
    return { ...ids, commands: items.map(describeCommand), nextOffset };
  },
} satisfies Handlers;
