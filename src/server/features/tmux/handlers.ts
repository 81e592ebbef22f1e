import { ProgramaError } from '../../../protocol/errors.ts';
import { keyName } from '../../core/settings/keys.ts';
import { findTerminal, type Handlers } from '../../core/socket/context.ts';
import { paneEnvironment } from '../../core/terminals/environment.ts';
import { tmuxData, tmuxGlobals } from '../../model/tmux.ts';
import { tmuxArrangingHandlers } from './arranging.ts';
import { tmuxOpeningHandlers } from './opening.ts';
import { findForegrounds, takeSnapshot, windowName } from './snapshot.ts';
import type { TmuxSupport } from './tmux.ts';

function prefixName(written: string): string {
  try {
    return keyName(written);
  } catch {
    throw new ProgramaError('invalid_params', `bad key: ${written}`);
  }
}

const SOFT_RESET_AND_CLEAR = '\x1b[!p\x1b[H\x1b[2J';

export const tmuxHandlers = (tmux: TmuxSupport) =>
  ({
    ...tmuxOpeningHandlers,
    ...tmuxArrangingHandlers(tmux),

    'tmux.snapshot': async ({ core, find }, { caller, live }) => ({
      snapshot: takeSnapshot(core, tmux, caller, find.viewOf, live ? await findForegrounds(core) : new Map()),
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

    'tmux.set_environment': ({ core, state, find }, { window_id, name, value, removed, hidden }) => {
      const globals = tmuxGlobals(state);
      const owner = window_id ? tmuxData(find.window({ window_id })) : globals;
      if (window_id) core.environments.forget(find.window({ window_id }), name);
      owner.environment = owner.environment?.filter((variable) => variable.name !== name) ?? [];
      if (removed || value !== undefined) owner.environment.push({ name, value: value ?? null, hidden });
      else if (!window_id && !globals.unset.includes(name)) globals.unset.push(name);
      return {};
    },

    'tmux.reset_terminal': (context, target) => {
      findTerminal(context, target).terminal.feed.write(SOFT_RESET_AND_CLEAR);
      return {};
    },

    'tmux.copy_buffer': ({ core, find }, params) => {
      const { text } = core.buffers.get(params.name);
      core.clients.copy(find.surface(params).surface, Buffer.from(text).toString('base64'));
      return {};
    },

    'tmux.pipe': ({ core, find }, { command, ...params }) => {
      const spot = find.terminal(params);
      const terminal = core.terminals.of(spot.surface);
      tmux.pipes.close(terminal);
      if (command)
        tmux.pipes.open(terminal, {
          ...params,
          command,
          env: paneEnvironment(core, spot, params.cwd, undefined),
        });
      return {};
    },

    'tmux.wait_for': async ({ signal }, { channel, action }) => {
      await tmux.channels[action](channel, signal);
      return {};
    },
  }) satisfies Handlers;
