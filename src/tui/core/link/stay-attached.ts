import type { SocketClient } from '../../../client/client.ts';
import type { Endpoint } from '../../../client/endpoint.ts';
import { reconnect } from '../../../client/reconnect.ts';
import { hasCode, messageOf } from '../../../protocol/errors.ts';
import { CLIENT_PROTOCOL_VERSION } from '../../../protocol/release.ts';
import type { Ending, Outage, Session } from '../session.ts';

/** On this machine, a server that takes longer to come back is not coming. A network is waited for without end. */
const LOCAL_PATIENCE_MS = 30_000;

/** Attaches a connection to a window. */
export type Attach = (client: SocketClient, windowId: string | undefined) => Promise<unknown>;

function endingFor(error: unknown): Ending {
  // Its window has closed meanwhile.
  if (hasCode(error, 'not_found')) return { message: 'exited', code: 0 };
  if (hasCode(error, 'version_mismatch')) return { message: `${error.message}; run programa again`, code: 1 };
  const isPlainLoss =
    (hasCode(error, 'transport_error') && !error.data?.held) || (error as Error).name === 'AbortError';
  return { message: isPlainLoss ? 'lost the server' : `lost the server: ${messageOf(error)}`, code: 1 };
}

/** Where logging in needs a password, ssh gets the terminal to ask for it. */
function askingToLogIn(endpoint: Endpoint, session: Session): Endpoint {
  const words = `[the connection to ${endpoint.host} was lost; log in again, or leave with Ctrl-C]\r\n`;
  return {
    host: endpoint.host,
    connect: (options) =>
      endpoint.connect(options).catch((error: unknown) => {
        if (!hasCode(error, 'permission_denied')) throw error;
        return session.host.lend(words, () => endpoint.connect({ ...options, mayPrompt: true }));
      }),
  };
}

/** Attaches again each time that the connection ends, until the session does. */
export async function stayAttached(
  session: Session,
  endpoint: Endpoint,
  first: SocketClient,
  attach: Attach,
): Promise<void> {
  const { host } = endpoint;
  const comeBack = async (client: SocketClient): Promise<SocketClient> => {
    await client.call('client.hello', { protocol: CLIENT_PROTOCOL_VERSION });
    await attach(client, session.windowId);
    session.resumed(await session.server.resume(client));
    return client;
  };
  try {
    // If it fails, the connection has ended or the server is stopping, and the loop hears of that.
    await session.server.resume(first).catch(() => first.close());
    for (let client = first; ; ) {
      await client.ended;
      if (session.hasEnded) return;
      const outage: Outage = { host, since: Date.now() };
      session.interrupted(outage);
      client = await reconnect(host ? askingToLogIn(endpoint, session) : endpoint, comeBack, {
        // The other machine may have been rebooted, and a new server brings its work back.
        start: host !== undefined,
        signal: host ? undefined : AbortSignal.timeout(LOCAL_PATIENCE_MS),
        onFailure: ({ message }) => session.interrupted({ ...outage, reason: message }),
      });
    }
  } catch (error) {
    session.end(endingFor(error));
  }
}
