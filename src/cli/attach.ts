import { packagePath } from '../base/paths.ts';
import type { SocketClient } from '../client/client.ts';
import type { Endpoint } from '../client/endpoint.ts';
import type { AttachRequest } from '../protocol/attach-request.ts';
import { remoteCaller } from './caller.ts';
import type { Context } from './context.ts';
import { hasTerminal } from './stdio.ts';

interface ClientBundle {
  runClient(
    connection: SocketClient | Promise<SocketClient>,
    request: AttachRequest,
    endpoint: Endpoint,
  ): Promise<number>;
}

export const ONLY_ATTACHES = 'unsupported: new-session -t only attaches a terminal, as attach --own-view does';

export function requireTerminal(): void {
  if (!hasTerminal()) throw new Error('open terminal failed: not a terminal');
}

export const loadClient = (): ClientBundle => require(packagePath('dist', 'tui.cjs'));

let clientBundle: Promise<ClientBundle> | undefined;

/** Connects, or starts a server, and loads the client meanwhile. */
export function prepareToAttach(context: Context): Promise<ClientBundle> {
  requireTerminal();
  const connection = context.connectOrStart();
  // Loading keeps this thread busy. One turn of the event loop first gets the server's process under way.
  clientBundle ??= new Promise(setImmediate).then(loadClient);
  // Either can fail before anything awaits it.
  Promise.allSettled([connection, clientBundle]);
  return clientBundle;
}

/** Hands the terminal to the client, until it detaches. */
export async function attach(context: Context, request: AttachRequest): Promise<void> {
  const { runClient } = await prepareToAttach(context);
  const caller = remoteCaller();
  if (caller) return caller.attach((await context.connectOrStart()).socketPath, request);
  process.exit(await runClient(context.connectOrStart(), request, context.endpoint));
}
