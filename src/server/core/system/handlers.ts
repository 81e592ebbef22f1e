import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import { publicMethods } from '../../../protocol/methods/index.ts';
import type { Place } from '../../../protocol/methods/shapes.ts';
import { RELEASE, SOCKET_VERSION } from '../../../protocol/release.ts';
import { isSettingKey } from '../../../protocol/settings.ts';
import type { Finder } from '../../model/find.ts';
import { allSpots } from '../../model/state.ts';
import { describePane, describeTreeSurface, describeWindow, describeWorkspace } from '../results/describe.ts';
import { placeOf } from '../results/ids.ts';
import { checkedValue } from '../settings/parse.ts';
import type { Handlers } from '../socket/context.ts';
import { previewEnding } from '../surfaces/ending.ts';
import { restart } from '../takeover/restart.ts';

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

  'system.capabilities': ({ core }) => ({
    protocol: 'programa-socket',
    version: SOCKET_VERSION,
    release: RELEASE,
    socket_path: core.socketPath,
    server_pid: process.pid,
    standby_pid: core.standby.pid ?? null,
    methods: publicMethods.map(({ name }) => name).sort(),
  }),

  'system.identify': ({ core, find }, { caller, window_id }) => ({
    socket_path: core.socketPath,
    focused: focusedPlace(find, window_id),
    caller: callerPlace(find, caller),
  }),

  'system.tree': ({ core, state, find }, params) => {
    const only = params.workspace_id ? find.workspace(params).workspace : undefined;
    const isAll = (params.all_windows && !only) || !find.currentWindow;
    const windows = (isAll ? state.windows : [find.window(params)]).map((window) => ({
      ...describeWindow(core, window),
      workspaces: (only ? [only] : window.workspaces).map((workspace) => ({
        ...describeWorkspace(core, { window, workspace }),
        panes: workspace.panes.map((pane) => ({
          ...describePane({ window, workspace, pane }),
          surfaces: pane.surfaces.map((surface) => describeTreeSurface(core, { window, workspace, pane, surface })),
        })),
      })),
    }));
    return { active: focusedPlace(find, undefined), caller: callerPlace(find, params.caller), windows };
  },

  'system.cancel': ({ connection }, { id }) => ({ cancelled: connection.cancel(id) }),

  'system.shutdown': ({ core, state }, { dry_run }) => {
    const result = { server_pid: process.pid };
    const surfaces = allSpots(state).map(({ surface }) => surface);
    if (dry_run) return previewEnding(core, surfaces, result);
    void core.stop('asked to', 'closed');
    return result;
  },

  'system.restart': ({ core }, installation) => restart(core, installation),

  'app.reload_config': ({ core }) => {
    core.settings.reload();
    return { reloaded: true, warnings: core.settings.warnings };
  },

  'app.set_setting': ({ core }, { key, value }) => {
    if (!isSettingKey(key)) throw new ProgramaError('invalid_params', `unknown setting ${key.slice(0, 80)}`);
    try {
      checkedValue(key, value);
    } catch (error) {
      throw new ProgramaError('invalid_params', `${key}: ${messageOf(error)}`);
    }
    core.settings.set(key, value);
    return { key, warnings: core.settings.warnings };
  },

  'app.settings_file': ({ core }) => ({ path: core.settings.ensureFile() }),
} satisfies Handlers;
