import { ProgramaError } from '../../protocol/errors.ts';
import { tmuxData, tmuxGlobals } from '../model/tmux.ts';
import { keyName } from '../settings/keys.ts';
import type { Handlers } from '../socket/context.ts';
import { paneEnvironment } from '../terminals/environment.ts';
import { findTerminal } from '../terminals/handlers.ts';
import { tmuxArrangingHandlers } from './arranging.ts';
import { tmuxOpeningHandlers } from './opening.ts';
import { findForegrounds, takeSnapshot, windowName } from './snapshot.ts';

function prefixName(written: string): string {
  try {
    return keyName(written);
  } catch {
    throw new ProgramaError('invalid_params', `bad key: ${written}`);
  }
}

const SOFT_RESET_AND_CLEAR = '\x1b[!p\x1b[H\x1b[2J';

export const tmuxHandlers = {
  ...tmuxOpeningHandlers,
  ...tmuxArrangingHandlers,

  'tmux.snapshot': async ({ server }, { caller, live }) => ({
    snapshot: takeSnapshot(server, caller, live ? await findForegrounds(server) : new Map()),
  }),

  'tmux.set_options': ({ state, find }, { scope, values, surface_id }) => {
    if (values.prefix && values.prefix !== 'None') values.prefix = prefixName(values.prefix);
    let options = tmuxGlobals(state).options[scope === 'pane' ? 'window' : scope];
    if (surface_id && scope !== 'server') {
      const { window, workspace, surface } = find.surface({ surface_id });
      const data = tmuxData({ session: window, window: workspace, pane: surface }[scope]);
      options = data.options ??= {};
      // That option is whether the workspace has a title of its own.
      const renames = values['automatic-rename'];
      if (renames !== undefined) workspace.customTitle = renames === 'off' ? windowName(workspace) : null;
    }
    for (const [name, value] of Object.entries(values)) {
      if (value === null) delete options[name];
      else options[name] = value;
    }
    return {};
  },

  'tmux.set_environment': ({ server, state, find }, { window_id, name, value, removed, hidden }) => {
    const globals = tmuxGlobals(state);
    const owner = window_id ? tmuxData(find.window({ window_id })) : globals;
    if (window_id) server.clients.environments.forget(find.window({ window_id }), name);
    owner.environment = owner.environment?.filter((variable) => variable.name !== name) ?? [];
    if (removed || value !== undefined) owner.environment.push({ name, value: value ?? null, hidden });
    else if (!window_id && !globals.unset.includes(name)) globals.unset.push(name);
    return {};
  },

  'tmux.reset_terminal': (context, target) => {
    findTerminal(context, target).terminal.feed.write(SOFT_RESET_AND_CLEAR);
    return {};
  },

  'tmux.copy_buffer': ({ server, find }, params) => {
    const { text } = server.buffers.get(params.name);
    server.clients.copy(find.surface(params).surface, Buffer.from(text).toString('base64'));
    return {};
  },

  'tmux.pipe': ({ server, find }, { command, ...params }) => {
    const spot = find.terminal(params);
    const terminal = server.terminals.of(spot.surface);
    server.tmux.pipes.close(terminal);
    if (command)
      server.tmux.pipes.open(terminal, {
        ...params,
        command,
        env: paneEnvironment(server, spot, params.cwd, undefined),
      });
    return {};
  },

  'tmux.wait_for': async ({ server, signal }, { channel, action }) => {
    await server.tmux.channels[action](channel, signal);
    return {};
  },
} satisfies Handlers;
