import { ProgramaError } from '../../../protocol/errors.ts';
import type { Window } from '../../model/state.ts';
import type { Context } from '../socket/context.ts';
import type { AttachedClient } from './attached-client.ts';

/** Whom to show something about a window: the caller itself, else the client last used there, else anywhere. */
export function findPerson({ core: { clients }, connection }: Context, window: Window): AttachedClient | undefined {
  return clients.on(connection) ?? [...clients.of(window), ...clients.all()].find(({ readOnly }) => !readOnly);
}

export function personFor(context: Context, window: Window): AttachedClient {
  const client = findPerson(context, window);
  if (!client) throw new ProgramaError('invalid_state', 'no current client');
  return client;
}
