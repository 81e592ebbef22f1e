import type { Rect } from '../../../base/geometry.ts';
import type { PanePreview } from '../../../protocol/client-events.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { CLIENT_PROTOCOL_VERSION, RELEASE } from '../../../protocol/release.ts';
import { UNKNOWN_HOST, withReport } from '../../../vt/host.ts';
import type { InputEvent } from '../../../vt/input/events.ts';
import { plainText } from '../../../vt/packed.ts';
import { areaOf, arrange, withDividerMoved } from '../../model/arrange.ts';
import type { Spot, Surface, Window } from '../../model/state.ts';
import { selectedSurface, surfaceTitle } from '../../model/state.ts';
import type { Core } from '../core.ts';
import { windowIds } from '../results/ids.ts';
import type { Context, Handlers } from '../socket/context.ts';
import { openWindow } from '../surfaces/open.ts';
import type { AttachedClient } from './attached-client.ts';
import { deliver } from './input.ts';

/** The panes of a spot's workspace, or its surface alone. */
function previewOf(core: Core, spot: Spot, alone: boolean): PanePreview[] {
  const { workspace } = spot;
  const preview = (surface: Surface, frame: Rect): PanePreview => {
    const rows = core.terminals.get(surface.id)?.vt.picture()?.rows ?? [];
    const used = rows.findLastIndex((row) => plainText(row).trim() !== '') + 1;
    const own = { frame, title: surfaceTitle(surface), focused: surface === spot.surface, rows: rows.slice(0, used) };
    return core.fields.preview.complete(surface, own);
  };
  if (alone || workspace.zoomed) return [preview(spot.surface, { x: 0, y: 0, ...areaOf(spot) })];
  const { frames } = arrange(workspace.layout, areaOf(spot));
  return workspace.panes.map((pane) => preview(selectedSurface(pane), frames.get(pane.id) as Rect));
}

export function clientOf({ core, connection }: Context): AttachedClient {
  const client = core.clients.on(connection);
  if (!client) throw new ProgramaError('invalid_state', 'this connection is not attached');
  return client;
}

export function writingClientOf(context: Context): AttachedClient {
  const client = clientOf(context);
  if (client.onlyWatches) throw new ProgramaError('invalid_state', 'this client is read-only');
  return client;
}

export const clientHandlers = {
  'client.hello': ({ core }, { protocol }) => {
    if (protocol !== CLIENT_PROTOCOL_VERSION) {
      throw new ProgramaError(
        'version_mismatch',
        `the server is release ${RELEASE}, which this client cannot attach to`,
      );
    }
    const preferences = core.pendingRestore.saved?.content.preferences ?? core.clients.preferences;
    return { settings: core.settings.values, preferences };
  },

  'client.attach': (context, params) => {
    const { core, find, connection } = context;
    const { clients } = core;
    const { cols, rows, create_in: cwd } = params;
    if (clients.on(connection)) throw new ProgramaError('invalid_state', 'this connection is already attached');
    core.pendingRestore.restore();
    if (!find.currentWindow && cwd === undefined) throw new ProgramaError('not_found', 'no sessions');
    const awaiting = core.state.windows.find(({ id }) => id === clients.awaitingId);
    const target = { ...params, window_id: params.window_id ?? awaiting?.id };
    const window = find.currentWindow ? find.window(target) : openWindow(core, { cols, rows, cwd }).spot.window;
    if (params.detach_others) for (const other of clients.of(window)) clients.dismiss(other, 'detached');
    const { read_only: readOnly, own_view: ownView, inbox_only: inboxOnly, ssh_auth_sock: sshAuthSock } = params;
    const start = window.workspaces.find(({ id }) => id === params.start_on);
    const options = { cols, rows, readOnly, ownView, inboxOnly, sshAuthSock, viewId: params.view_id };
    clients.attach(connection, window, options, start);
    return windowIds(window);
  },

  'client.resume': (context, { client_id, inputs_sent }) => {
    const { clients } = context.core;
    const client = clientOf(context);
    const { tally, isNew, former } = clients.inputTallies.claim(client_id, client.connection, inputs_sent);
    // Or input that is still on its way there would come twice.
    const stale = former && clients.on(former);
    if (stale && stale !== client) clients.dismiss(stale, 'detached');
    client.inputTally = tally;
    return { inputs_received: tally.count, is_new: isNew };
  },

  'client.switch': (context, target) => {
    const window = context.find.window(target);
    context.core.clients.show(Object.assign(clientOf(context), { viewId: undefined }), window);
    return windowIds(window);
  },

  'client.resize': (context, { cols, rows }) => {
    const client = Object.assign(clientOf(context), { cols, rows });
    context.core.clients.activate(client);
    context.core.settle();
    client.sendState();
    return {};
  },

  'client.input': (context, { surface_id, events }) => {
    deliver(context.core, clientOf(context), surface_id, events as InputEvent[]);
    return {};
  },

  'client.paste_part': (context, { surface_id, text, last }) => {
    const client = clientOf(context);
    const { heldText } = context.connection;
    if (last) deliver(context.core, client, surface_id, [{ type: 'paste', text: heldText.finish(text) }]);
    else heldText.add(text);
    return {};
  },

  'client.hold_text': ({ connection }, { text }) => {
    connection.heldText.add(text);
    return {};
  },

  'client.report_environment': ({ core, connection }, { variables }) => {
    core.environments.report(connection, variables);
    return {};
  },

  'client.report_host': (context, { focused, colors, cell_pixels }) => {
    const client = clientOf(context);
    if (colors || cell_pixels) client.host = withReport(client.host ?? UNKNOWN_HOST, colors, cell_pixels);
    client.hostFocused = focused ?? client.hostFocused;
    if (focused) context.core.clients.activate(client);
    const { surfaceInView } = client;
    if (focused && surfaceInView) {
      context.core.notifier.seen(surfaceInView);
      context.core.terminals.get(surfaceInView.id)?.hooks.emit('focused');
    }
    context.core.settle();
    return {};
  },

  'client.ack': (context) => {
    clientOf(context).frames.confirm();
    return {};
  },

  'client.remember': ({ core }, { preferences }) => {
    core.clients.preferences = preferences;
    core.saver.noteChange();
    return {};
  },

  'client.preview': ({ core, find }, target) => ({
    panes: previewOf(core, find.surface(target), target.surface_id !== undefined),
  }),

  'client.move_divider': (context, { split_id, by, held }) => {
    const client = writingClientOf(context);
    const { window, workspace } = client;
    client.isDragging = held;
    if (by !== 0) workspace.layout = withDividerMoved(workspace.layout, areaOf({ window, workspace }), split_id, by);
    return {};
  },
} satisfies Handlers;

/** Whom to show something about a window: the caller itself, else the client last used there, else anywhere. */
export function findPerson({ core: { clients }, connection }: Context, window: Window): AttachedClient | undefined {
  return clients.on(connection) ?? [...clients.of(window), ...clients.all()].find(({ readOnly }) => !readOnly);
}

export function personFor(context: Context, window: Window): AttachedClient {
  const client = findPerson(context, window);
  if (!client) throw new ProgramaError('invalid_state', 'no current client');
  return client;
}
