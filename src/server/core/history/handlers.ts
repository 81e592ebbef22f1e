import { setTimeout as delay } from 'node:timers/promises';
import { ProgramaError } from '../../../protocol/errors.ts';
import { MAX_PASTE_BYTES, pasteTooLongError } from '../../../protocol/request-limits.ts';
import { HistorySnapshot } from '../../../vt/snapshot.ts';
import { type Context, findTerminal, type Handlers } from '../socket/context.ts';
import { snapshots } from './copy-mode.ts';

/** A snapshot waits a moment for a synchronized frame to end, or it would hold half of one still. */
const FRAME_RETRY_MS = 5;
const FRAME_TRIES = 40;

function snapshotOf(context: Context, target: { surface_id: string }): HistorySnapshot {
  const snapshot = snapshots.get(findTerminal(context, target).terminal)?.get(context.connection);
  if (!snapshot) throw new ProgramaError('not_found', 'the history that was being read is gone');
  return snapshot;
}

export const historyHandlers = {
  'client.history_open': async (context, target) => {
    const { terminal } = findTerminal(context, target);
    for (let tries = 0; tries < FRAME_TRIES && terminal.vt.screen.isSynchronized; tries++) await delay(FRAME_RETRY_MS);
    // It may have closed meanwhile.
    const snapshot = new HistorySnapshot(findTerminal(context, target).terminal.vt);
    snapshots.set(terminal, (snapshots.get(terminal) ?? new WeakMap()).set(context.connection, snapshot));
    return snapshot.outline;
  },

  'client.history_lines': (context, params) => ({ lines: snapshotOf(context, params).lines(params.from, params.to) }),

  'client.history_find': async (context, { pattern, from, backward, ...target }) => ({
    line: await snapshotOf(context, target).findLine(pattern, from, backward, context.signal),
  }),

  'client.history_copy': async (context, params) => {
    const { core, connection } = context;
    const text = await snapshotOf(context, params).textOf(params, MAX_PASTE_BYTES);
    if (text === undefined) throw pasteTooLongError();
    // A slip of the mouse over blank cells must not replace what was copied before.
    if (text.trim() === '') return { text: '' };
    if (!core.clients.on(connection)?.readOnly) core.buffers.set(text);
    return { text };
  },

  'client.history_close': ({ core, connection }, { surface_id }) => {
    const terminal = core.terminals.get(surface_id);
    if (terminal) snapshots.get(terminal)?.delete(connection);
    return {};
  },
} satisfies Handlers;
