import { hasCode, ProgramaError } from '../protocol/errors.ts';
import type { ParamsOf, ResultOf } from '../protocol/methods/index.ts';
import type { SocketClient } from './client.ts';
import type { Endpoint } from './endpoint.ts';
import { reconnect } from './reconnect.ts';

/** A read that itself ends the server must not do so for ever. */
const MAX_READ_TRIES = 3;
const READ_PATIENCE_MS = 15_000;
const DEFAULT_WAIT_MS = 30_000;

/** Runs `again` on new connections, for a time. If the server is not back by then, the first loss is the error. */
async function repeatWithin<Result>(
  endpoint: Endpoint,
  { lost, patienceMs, signal }: { lost: unknown; patienceMs: number; signal?: AbortSignal },
  again: (client: SocketClient) => Promise<Result>,
): Promise<Result> {
  if (!hasCode(lost, 'transport_error')) throw lost;
  const limit = AbortSignal.any([AbortSignal.timeout(Math.ceil(patienceMs)), ...(signal ? [signal] : [])]);
  const once = (client: SocketClient): Promise<Result> => again(client).finally(() => client.close());
  try {
    return await reconnect(endpoint, once, { signal: limit });
  } catch (error) {
    throw limit.aborted || hasCode(error, 'transport_error') ? lost : error;
  }
}

/** Calls a method that changes nothing. If the connection breaks before the answer, it asks again. */
export async function repeatRead(
  endpoint: Endpoint,
  first: SocketClient,
  method: string,
  params: unknown,
  signal?: AbortSignal,
): Promise<unknown> {
  if (method === 'surface.wait') return waitThroughBreaks(endpoint, first, params as ParamsOf<typeof method>, signal);
  let tries = 1;
  return first.request(method, params, { signal }).catch((lost: unknown) =>
    repeatWithin(endpoint, { lost, patienceMs: READ_PATIENCE_MS, signal }, async (client) => {
      if (++tries > MAX_READ_TRIES) throw new ProgramaError('unavailable', `the server went away at each ${method}`);
      return client.request(method, params, { signal });
    }),
  );
}

/** `surface.wait`, which goes on after a break: on the same surface, for the time that is left. */
export async function waitThroughBreaks(
  endpoint: Endpoint,
  first: SocketClient,
  params: ParamsOf<'surface.wait'> = {},
  signal?: AbortSignal,
): Promise<ResultOf<'surface.wait'>> {
  const { window_id, workspace_id, pane_id, surface_id, tab_id, timeout, ...conditions } = params as typeof params &
    Record<'window_id' | 'workspace_id' | 'pane_id' | 'tab_id', string | undefined> & { timeout?: number };
  const deadline = performance.now() + Number(conditions.timeout_ms ?? timeout ?? DEFAULT_WAIT_MS);
  const timeLeft = (): number => Math.max(0, Math.round(deadline - performance.now()));
  // By the next connection, the focus may have moved.
  const target = { window_id, workspace_id, pane_id, surface_id: surface_id ?? tab_id, lines: 1 };
  const pinning = first.call('surface.read_text', target).catch(() => undefined);
  try {
    return await first.call('surface.wait', params, { signal });
  } catch (lost) {
    // A change that came during the break would be missed.
    if (conditions.agent_state === 'any_change' || conditions.program_state === 'any_change') throw lost;
    const pinned = await pinning;
    const same = pinned ? { surface_id: pinned.surface_id } : { ...target, lines: undefined };
    return repeatWithin(endpoint, { lost, patienceMs: timeLeft() + READ_PATIENCE_MS, signal }, async (client) => {
      try {
        const result = await client.call(
          'surface.wait',
          { ...same, ...conditions, timeout_ms: timeLeft() },
          { signal },
        );
        return { ...result, waited: true };
      } catch (error) {
        if (!pinned || !conditions.exit || !hasCode(error, 'not_found')) throw error;
        const { window_id, window_ref, workspace_id, workspace_ref, surface_id, surface_ref } = pinned;
        const ids = { window_id, window_ref, workspace_id, workspace_ref, surface_id, surface_ref };
        return { ...ids, condition: 'exit', waited: true, outcome: 'closed' };
      }
    });
  }
}
