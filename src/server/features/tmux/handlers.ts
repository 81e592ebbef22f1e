import { clientOf, writingClientOf } from '../../core/clients/handlers.ts';
import { findTerminal, type Handlers } from '../../core/socket/context.ts';
import { paneEnvironment } from '../../core/terminals/environment.ts';
import { tmuxData, tmuxGlobals } from '../../model/tmux.ts';
import { tmuxArrangingHandlers } from './arranging.ts';
import { tmuxOpeningHandlers } from './opening.ts';
import type { TmuxSupport } from './tmux.ts';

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
          env: paneEnvironment(core, spot, params.cwd, params.env),
        });
      return {};
    },
  }) satisfies Handlers;
