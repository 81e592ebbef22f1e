import { ProgramaError } from '../../protocol/errors.ts';
import { CLIENT_PROTOCOL_VERSION, RELEASE } from '../../protocol/release.ts';
import { UNKNOWN_HOST, withReport } from '../../vt/host.ts';
import type { InputEvent } from '../../vt/input/events.ts';
import { areaOf, withDividerMoved } from '../model/arrange.ts';
import { selectedWorkspace } from '../model/state.ts';
import { windowIds } from '../results/ids.ts';
import type { Context, Handlers } from '../socket/context.ts';
import { openWindow } from '../surfaces/open.ts';
import type { AttachedClient } from './attached-client.ts';
import { deliver } from './input.ts';
import { previewOf } from './preview.ts';

export function clientOf({ server, connection }: Context): AttachedClient {
  const client = server.clients.on(connection);
  if (!client) throw new ProgramaError('invalid_state', 'this connection is not attached');
  return client;
}

export function writingClientOf(context: Context): AttachedClient {
  const client = clientOf(context);
  if (client.readOnly) throw new ProgramaError('invalid_state', 'this client is read-only');
  return client;
}

export const clientHandlers = {
  'client.hello': ({ server }, { protocol }) => {
    if (protocol !== CLIENT_PROTOCOL_VERSION) {
      throw new ProgramaError(
        'version_mismatch',
        `the server is release ${RELEASE}, which this client cannot attach to`,
      );
    }
    const preferences = server.earlierWork.saved?.content.preferences ?? server.clients.preferences;
    return { settings: server.settings.values, preferences };
  },

  'client.attach': (context, params) => {
    const { server, find, connection } = context;
    const { clients } = server;
    const { cols, rows, create_in: cwd } = params;
    if (clients.on(connection)) throw new ProgramaError('invalid_state', 'this connection is already attached');
    server.earlierWork.restore();
    if (!find.currentWindow && cwd === undefined) throw new ProgramaError('not_found', 'no sessions');
    const awaiting = server.state.windows.find(({ id }) => id === clients.awaitingId);
    const target = { ...params, window_id: params.window_id ?? awaiting?.id };
    const window = find.currentWindow ? find.window(target) : openWindow(server, { cols, rows, cwd }).spot.window;
    if (params.detach_others) for (const other of clients.of(window)) clients.dismiss(other, 'detached');
    clients.attach(connection, window, { cols, rows, readOnly: params.read_only, sshAuthSock: params.ssh_auth_sock });
    return windowIds(window);
  },

  'client.resume': (context, { client_id, inputs_sent }) => {
    const { clients } = context.server;
    const client = clientOf(context);
    const { tally, isNew, former } = clients.inputTallies.claim(client_id, client.connection, inputs_sent);
    // Or input that is still on its way there would come twice.
    const ghost = former && clients.on(former);
    if (ghost && ghost !== client) clients.dismiss(ghost, 'detached');
    client.inputTally = tally;
    return { inputs_received: tally.count, is_new: isNew };
  },

  'client.switch': (context, target) => {
    const window = context.find.window(target);
    context.server.clients.show(clientOf(context), window);
    return windowIds(window);
  },

  'client.resize': (context, { cols, rows }) => {
    const client = Object.assign(clientOf(context), { cols, rows });
    context.server.clients.activate(client);
    context.server.settle();
    client.sendState();
    return {};
  },

  'client.input': (context, { surface_id, events }) => {
    deliver(context.server, clientOf(context), surface_id, events as InputEvent[]);
    return {};
  },

  'client.paste_part': (context, { surface_id, text, last }) => {
    const client = clientOf(context);
    const { heldText } = context.connection;
    if (last) deliver(context.server, client, surface_id, [{ type: 'paste', text: heldText.finish(text) }]);
    else heldText.add(text);
    return {};
  },

  'client.hold_text': ({ connection }, { text }) => {
    connection.heldText.add(text);
    return {};
  },

  'client.report_environment': ({ server, connection }, { variables }) => {
    server.clients.environments.report(connection, variables);
    return {};
  },

  'client.report_host': (context, { focused, colors, cell_pixels }) => {
    const client = clientOf(context);
    if (colors || cell_pixels) client.host = withReport(client.host ?? UNKNOWN_HOST, colors, cell_pixels);
    client.hostFocused = focused ?? client.hostFocused;
    if (focused) context.server.clients.activate(client);
    const { surfaceInView } = client;
    if (focused && surfaceInView) {
      context.server.notifier.seen(surfaceInView);
      context.server.terminals.get(surfaceInView.id)?.git.check();
    }
    context.server.settle();
    return {};
  },

  'client.ack': (context) => {
    clientOf(context).frames.confirm();
    return {};
  },

  'client.remember': ({ server }, { preferences }) => {
    server.clients.preferences = preferences;
    server.saver.noteChange();
    return {};
  },

  'client.preview': ({ server, find }, target) => ({
    panes: previewOf(server, find.surface(target), target.surface_id !== undefined),
  }),

  'client.move_divider': (context, { split_id, by, held }) => {
    const client = writingClientOf(context);
    const at = { window: client.window, workspace: selectedWorkspace(client.window) };
    client.isDragging = held;
    if (by !== 0) at.workspace.layout = withDividerMoved(at.workspace.layout, areaOf(at), split_id, by);
    return {};
  },
} satisfies Handlers;
