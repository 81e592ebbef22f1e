import type { SocketClient } from '../../client/client.ts';
import { clientOn, SshEndpoint } from '../../client/remote/ssh-endpoint.ts';
import { SshSession } from '../../client/remote/ssh-session.ts';
import type { RemoteInput } from '../../client/remote/wire.ts';
import type { AttachRequest } from '../../protocol/attach-request.ts';
import { hasCode, ProgramaError } from '../../protocol/errors.ts';
import { loadClient } from '../attach.ts';
import { readInput } from '../caller.ts';
import type { Globals } from '../globals.ts';
import { hasTerminal, print, printToStderr } from '../stdio.ts';

/**
 * Has the other machine's programa run a command line, so that paths, files and settings are all its own. If the
 * command ends by attaching, the client runs here, on the same connection. Resolves with the exit code.
 */
export async function forward(host: string, argv: string[], globals: Globals): Promise<number> {
  const endpoint = new SshEndpoint(host, { socket: globals.socket, name: globals.L });
  const options = { mayPrompt: true, onStderr: printToStderr, onSilence: endpoint.onSilence };
  const { TERM, COLORTERM } = process.env;
  const session = new SshSession(
    host,
    { type: 'run', argv, hasTerminal: hasTerminal(), env: { TERM, COLORTERM } },
    options,
  );
  session.onData = print;
  for (;;) {
    const message = await session.next().catch((error: unknown) => {
      if (!hasCode(error, 'transport_error') || !error.data?.sent) throw error;
      throw new ProgramaError('transport_error', `${error.message}; the command may or may not have run`);
    });
    if (message.type === 'wants-input') {
      const input: RemoteInput = { base64: (await readInput()).toString('base64') };
      session.write(`${JSON.stringify(input)}\n`);
    } else if (message.type === 'connected') {
      return attachHere(clientOn(session, message.machine), message.attach ?? {}, endpoint);
    } else if (message.type === 'exit') {
      await session.exited;
      return message.code;
    }
  }
}

async function attachHere(client: SocketClient, request: AttachRequest, endpoint: SshEndpoint): Promise<number> {
  try {
    return await loadClient().runClient(client, request, endpoint);
  } catch (error) {
    // The command that would have put it so has ended.
    throw hasCode(error, 'already_exists') ? new Error(`duplicate session: ${request.create?.name}`) : error;
  }
}
