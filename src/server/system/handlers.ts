import { ProgramaError } from '../../protocol/errors.ts';
import { publicMethods } from '../../protocol/methods/index.ts';
import type { Place } from '../../protocol/methods/shapes.ts';
import { RELEASE, SOCKET_VERSION } from '../../protocol/release.ts';
import type { Finder } from '../model/find.ts';
import { allSpots } from '../model/state.ts';
import { describePane, describeTreeSurface, describeWindow, describeWorkspace } from '../results/describe.ts';
import { placeOf } from '../results/ids.ts';
import type { Handlers } from '../socket/context.ts';
import { previewEnding } from '../surfaces/ending.ts';
import { restart } from '../survival/restart.ts';

/** A caller's surface wins over its workspace, which it may have left. Null if both are gone. */
function callerPlace(
  find: Finder,
  caller: { workspace_id?: string | null; surface_id?: string | null } = {},
): Place | null {
  const { surface_id, workspace_id } = caller;
  try {
    if (surface_id) return placeOf(find.surface({ surface_id }));
    return workspace_id ? placeOf(find.surface({ workspace_id })) : null;
  } catch (error) {
    if (error instanceof ProgramaError) return null;
    throw error;
  }
}

function focusedPlace(find: Finder, window_id: string | undefined): Place | null {
  return find.currentWindow ? placeOf(find.surface({ window_id })) : null;
}

export const systemHandlers = {
  'system.ping': () => ({ pong: true }),

  'system.capabilities': ({ server }) => ({
    protocol: 'programa-socket',
    version: SOCKET_VERSION,
    release: RELEASE,
    socket_path: server.socketPath,
    server_pid: process.pid,
    standby_pid: server.standby.pid ?? null,
    methods: publicMethods.map(({ name }) => name).sort(),
  }),

  'system.identify': ({ server, find }, { caller, window_id }) => ({
    socket_path: server.socketPath,
    focused: focusedPlace(find, window_id),
    caller: callerPlace(find, caller),
  }),

  'system.tree': ({ server, state, find }, params) => {
    const only = params.workspace_id ? find.workspace(params).workspace : undefined;
    const isAll = (params.all_windows && !only) || !find.currentWindow;
    const windows = (isAll ? state.windows : [find.window(params)]).map((window) => ({
      ...describeWindow(server, window),
      workspaces: (only ? [only] : window.workspaces).map((workspace) => ({
        ...describeWorkspace(server, { window, workspace }),
        panes: workspace.panes.map((pane) => ({
          ...describePane({ window, workspace, pane }),
          surfaces: pane.surfaces.map((surface) => describeTreeSurface(server, { window, workspace, pane, surface })),
        })),
      })),
    }));
    return { active: focusedPlace(find, undefined), caller: callerPlace(find, params.caller), windows };
  },

  'system.cancel': ({ connection }, { id }) => ({ cancelled: connection.cancel(id) }),

  'system.shutdown': ({ server, state }, { dry_run }) => {
    const result = { server_pid: process.pid };
    const surfaces = allSpots(state).map(({ surface }) => surface);
    if (dry_run) return previewEnding(server, surfaces, result);
    void server.stop('asked to', 'closed');
    return result;
  },

  'system.restart': ({ server }, installation) => restart(server, installation),

  'app.reload_config': ({ server }) => {
    server.settings.reload();
    return { reloaded: true, warnings: server.settings.warnings };
  },
} satisfies Handlers;
