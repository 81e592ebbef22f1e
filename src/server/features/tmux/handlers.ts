import { ProgramaError } from '../../../protocol/errors.ts';
import { clientOf, writingClientOf } from '../../core/clients/handlers.ts';
import { keyName } from '../../core/settings/keys.ts';
import { findTerminal, type Handlers } from '../../core/socket/context.ts';
import { paneEnvironment } from '../../core/terminals/environment.ts';
import { namedViewOf, tmuxData, tmuxGlobals } from '../../model/tmux.ts';
import { tmuxArrangingHandlers } from './arranging.ts';
import { tmuxOpeningHandlers } from './opening.ts';
import { windowName } from './snapshot.ts';
import type { TmuxSupport } from './tmux.ts';

function prefixName(written: string): string {
  if (/^none$/i.test(written)) return 'None';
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

    'tmux.run': (context, params) => tmux.dialect.runCommandLine(context, params),
    'tmux.answer': ({ connection }, { text, error }) => {
      tmux.dialect.answer(connection, text, error);
      return {};
    },
    'tmux.control': ({ connection }, params) => {
      tmux.dialect.startControl(connection, params);
      return {};
    },
    'client.run_tmux': (context, params) => tmux.dialect.runForClient(writingClientOf(context), params, context.signal),
    'client.key_table': (context, { name }) => {
      tmux.dialect.noteKeyTable(clientOf(context), name);
      return {};
    },

    'tmux.set_options': ({ core, state, find }, { scope, values, surface_id, view_id }) => {
      for (const name of ['prefix', 'prefix2']) if (values[name]) values[name] = prefixName(values[name]);
      let options = tmuxGlobals(state).options[scope === 'pane' ? 'window' : scope];
      if (surface_id && scope !== 'server') {
        const { window, workspace, surface } = find.surface({ surface_id });
        const data = tmuxData(
          { session: namedViewOf(window, view_id) ?? window, window: workspace, pane: surface }[scope],
        );
        options = data.options ??= {};
        // That option is whether the workspace has a title of its own.
        const renames = values['automatic-rename'];
        if (renames !== undefined) workspace.customTitle = renames === 'off' ? windowName(workspace) : null;
      }
      for (const [name, value] of Object.entries(values)) {
        if (value === null) delete options[name];
        else options[name] = value;
      }
      // Plugins set their own options by the hundred, and nothing in the model follows those.
      if (Object.keys(values).some((name) => !name.startsWith('@'))) core.settle();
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
  }) satisfies Handlers;
