import { readlinkSync } from 'node:fs';
import { workingDirectory } from '../base/paths.ts';
import { loadBundle } from '../base/runtime/bundles.ts';
import type { SocketClient } from '../client/client.ts';
import type { Endpoint } from '../client/endpoint.ts';
import { withUpgradeAdvice } from '../client/older-server.ts';
import type { AttachRequest } from '../protocol/attach-request.ts';
import { ProgramaError } from '../protocol/errors.ts';
import type { ParamsOf } from '../protocol/methods/index.ts';
import { CLIENT_PROTOCOL_VERSION } from '../protocol/release.ts';
import { HostTerminal } from './core/host/terminal.ts';
import { stayAttached } from './core/link/stay-attached.ts';
import { type Interface, Session } from './core/session.ts';

const loadInterface = async (): Promise<new (session: Session) => Interface> =>
  (await loadBundle<typeof import('./interface.ts')>('tui-app')).ClientInterface;

/** Whether this terminal is one of the server's own panes, where a client would show itself for ever. */
async function isOwnPane(server: SocketClient): Promise<boolean> {
  if (process.platform === 'linux' && !server.remote) {
    const tty = readlinkSync('/proc/self/fd/0');
    return server.call('surface.resolve_tty', { tty }).then(
      () => true,
      () => false,
    );
  }
  const surface_id = process.env.PROGRAMA_SURFACE_ID;
  if (!surface_id || process.env.TERM_PROGRAM !== 'programa') return false;
  // The search is made here, since the server may be on a machine that has no business with this id.
  const { windows } = await server.call('system.tree', { all_windows: true });
  const panes = windows.flatMap(({ workspaces }) => workspaces).flatMap((workspace) => workspace.panes);
  return panes.some(({ surfaces }) => surfaces.some(({ id }) => id === surface_id));
}

/** With `--host`, it is the login there that has the forwarded display. */
function reportEnvironment(server: SocketClient, { readOnly, keepEnvironment }: AttachRequest): void {
  const variables = server.remote ? server.remote.env : process.env;
  if (variables && !readOnly && !keepEnvironment)
    server.tell('client.report_environment', { variables: variables as Record<string, string> });
}

/** Attaches this terminal to a window. Resolves with the exit code, once the terminal is as it was found. */
export async function runClient(
  connecting: SocketClient | Promise<SocketClient>,
  request: AttachRequest,
  endpoint: Endpoint,
): Promise<number> {
  const host = new HostTerminal();
  try {
    const server = await connecting;
    reportEnvironment(server, request);
    const [hello, isNested] = await Promise.all([
      server
        .call('client.hello', { protocol: CLIENT_PROTOCOL_VERSION })
        .catch((error) => withUpgradeAdvice(server, error)),
      isOwnPane(server),
    ]);
    if (isNested && !request.inbox) {
      const ways = 'Use `programa new -d` to open another session, `programa -L <name>` for a separate server';
      throw new ProgramaError(
        'invalid_state',
        `this terminal is already inside programa. ${ways}, or the prefix key and ? for help`,
      );
    }

    const session = new Session(host, hello.settings, hello.preferences, loadInterface);
    session.inboxOnly = request.inbox ? { isInPane: isNested } : undefined;
    // Read afresh for each call: until we are attached, the server cannot be told of a resize.
    const size = (): { cols: number; rows: number } => {
      const { width, height } = session.areas.windowSize;
      return { cols: width, rows: height };
    };
    const attach = async (client: SocketClient, params: Partial<ParamsOf<'client.attach'>>): Promise<void> => {
      const asked = size();
      session.server.use(client);
      const own = {
        read_only: request.readOnly,
        own_view: !!request.ownView || (!!request.inbox && !isNested),
        inbox_only: !!session.inboxOnly,
        ssh_auth_sock: client.remote ? client.remote.sshAuthSock : process.env.SSH_AUTH_SOCK,
      };
      await client.call('client.attach', { ...params, ...asked, ...own });
      if (size().cols !== asked.cols || size().rows !== asked.rows) client.tell('client.resize', size());
    };
    const created = request.create && (await server.call('window.create', { ...request.create, ...size() }));
    await attach(server, {
      window_id: created ? created.window_id : request.window,
      create_in: request.createIfNone ? (server.remote?.home ?? workingDirectory()) : undefined,
      detach_others: request.detachOthers,
      start_on: request.ownView?.startOn,
      view_id: request.viewId,
    });
    void stayAttached(session, endpoint, server, (client, window_id) => {
      reportEnvironment(client, request);
      return attach(client, { window_id, start_on: session.state.selectedWorkspaceId, view_id: session.state.viewId });
    });
    const { message, code } = await session.ended;
    await host.answered();
    host.close(`[${message}]\r\n`);
    return code;
  } finally {
    host.close();
  }
}
