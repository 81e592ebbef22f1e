import { setTimeout as delay } from 'node:timers/promises';
import { ProgramaError } from '../../../protocol/errors.ts';
import { MAX_QUEUED_EVENTS } from '../events/subscription.ts';
import { surfaceIds } from '../results/ids.ts';
import { findTerminal, type Handlers } from '../socket/context.ts';
import type { Condition, Outcome, Wait } from './condition.ts';

/** How long past its end a wait may take to check what is left. */
const CATCH_UP_MS = 3000;

/** Resolves when the condition holds or the surface closes. Fails when time is up, or the caller's signal aborts. */
async function waitFor(
  condition: Condition,
  { signal, ...subject }: Pick<Wait, 'terminal' | 'params' | 'signal'>,
): Promise<Outcome> {
  const { hooks, surface } = subject.terminal;
  const { timeout_ms } = subject.params;
  const over = new AbortController();
  let succeed: Wait['succeed'] = () => {};
  let fail: Wait['fail'] = () => {};
  const outcome = new Promise<Outcome>((resolve, reject) => {
    [succeed, fail] = [resolve, reject];
  });
  const watch = condition({ ...subject, signal: over.signal, succeed, fail });

  const giveUp = (end: () => void) => (): void => {
    const patience = delay(CATCH_UP_MS, undefined, { signal: over.signal });
    Promise.race([watch.catchUp?.(), patience]).then(end, fail);
  };
  const onClose = giveUp(() => succeed({ waited: true, outcome: 'closed' }));
  const onTimeout = giveUp(() =>
    fail(new ProgramaError('timeout', `gave up waiting on ${surface.ref} after ${timeout_ms} ms`, { timeout_ms })),
  );
  const onCancel = (): void => fail(signal.reason);
  const timer = setTimeout(onTimeout, timeout_ms);
  hooks.on('close', onClose);
  signal.addEventListener('abort', onCancel);
  try {
    return await outcome;
  } finally {
    clearTimeout(timer);
    hooks.off('close', onClose);
    signal.removeEventListener('abort', onCancel);
    over.abort();
    watch.stop();
  }
}

export const watchHandlers = {
  'surface.wait': async (context, params) => {
    const { core, find, signal } = context;
    const [asked, another] = [...core.conditions].filter(([name]) => params[name]);
    if (!asked || another)
      throw new ProgramaError('invalid_params', `give exactly one of ${[...core.conditions.keys()].join(', ')}`);
    const [condition, check] = asked;
    const { terminal, ids } = findTerminal(context, params);
    const outcome = await waitFor(check, { terminal, params, signal });
    // The tab may have moved, or closed.
    const spot = find.spotOf(terminal.surface.id);
    return { ...(spot ? surfaceIds(spot) : ids), condition, ...outcome };
  },

  subscribe: (context, params) => {
    const { core, find, connection } = context;
    const classes = [...new Set(params.classes)];
    if (classes.includes('output') && params.surface_ids.length === 0) {
      throw new ProgramaError('invalid_params', 'the class output needs surface_ids');
    }
    const named = params.surface_ids.map((surface_id) => findTerminal(context, { surface_id }).ids.surface_id);
    const surface_ids = [...new Set(named)];
    const spots = surface_ids.map((surface_id) => find.surface({ surface_id }));
    const { id } = core.events.subscribe(connection, classes, spots);
    return { subscription_id: id, classes, surface_ids, max_queued_events: MAX_QUEUED_EVENTS };
  },

  unsubscribe: ({ core, connection }) => {
    core.events.unsubscribe(connection);
    return { unsubscribed: true };
  },
} satisfies Handlers;
