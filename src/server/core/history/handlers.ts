import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';
import { ProgramaError } from '../../../protocol/errors.ts';
import { MAX_PASTE_BYTES, pasteTooLongError } from '../../../protocol/request-limits.ts';
import { nearestMatch, type Query, queryOf } from '../../../vt/find-text.ts';
import { HistorySnapshot } from '../../../vt/snapshot.ts';
import { runQuickly, runSlowly, tooSlowError } from '../../host/matching/threads.ts';
import { type Context, findTerminal, type Handlers } from '../socket/context.ts';
import { snapshots } from './copy-mode.ts';

/** A snapshot waits a moment for a synchronized frame to end, or it would hold half of one still. */
const FRAME_RETRY_MS = 5;
const FRAME_TRIES = 40;
/** The person's keys wait for a search, so a pattern that is slow all through a long history is given up. */
const REGEX_MS = 2000;
const REGEX_MS_PER_CHUNK = 20;

function snapshotOf(context: Context, target: { surface_id: string }): HistorySnapshot {
  const snapshot = snapshots.get(findTerminal(context, target).terminal)?.get(context.connection);
  if (!snapshot) throw new ProgramaError('not_found', 'the history that was being read is gone');
  return snapshot;
}

/** Plain text is found between other work, and a regular expression on a worker thread. */
function lineFinder(query: Query, backward: boolean, signal: AbortSignal): (lines: string[]) => Promise<number> {
  let deadline = performance.now() + REGEX_MS;
  return async (lines) => {
    if (typeof query === 'string') {
      await nextTurn(undefined, { signal });
      return nearestMatch(lines, query, backward);
    }
    deadline += REGEX_MS_PER_CHUNK;
    if (performance.now() > deadline) throw tooSlowError(REGEX_MS);
    const job = { lines, query, backward };
    return (await runQuickly('nearest', job, signal)) ?? runSlowly('nearest', job, signal, (index) => index);
  };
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

  'client.history_lines': (context, params) => {
    const { images } = findTerminal(context, params).terminal.vt;
    const lines = snapshotOf(context, params).lines(params.from, params.to);
    return { lines: images ? lines.map((line) => images.withTiles(line)) : lines };
  },

  'client.history_find': async (context, { pattern, regex = false, from, backward, ...target }) => {
    const nearestIn = lineFinder(queryOf(pattern, regex), backward, context.signal);
    return { line: await snapshotOf(context, target).findLine(from, backward, nearestIn) };
  },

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
