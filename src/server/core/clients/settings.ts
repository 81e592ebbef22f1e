import type { Settings } from '../../../protocol/settings.ts';
import { selectedWorkspace, type Window } from '../../model/state.ts';
import { tmuxGlobals, tmuxOption } from '../../model/tmux.ts';
import type { Core } from '../core.ts';

/** The settings that a window's clients go by: those of the file, under what tmux commands have set. */
export function clientSettings({ settings: { values }, state }: Core, window: Window | undefined): Settings {
  const own = window && selectedWorkspace(window).tmux?.options;
  const modeKeys = own?.['mode-keys'] ?? tmuxGlobals(state).options.window['mode-keys'];
  return {
    ...values,
    'shortcuts.prefix': tmuxOption(state, 'prefix', { window }),
    'shortcuts.tmuxBindings': { ...values['shortcuts.tmuxBindings'], ...state.tmuxBindings },
    'terminal.modeKeys': modeKeys === 'vi' || modeKeys === 'emacs' ? modeKeys : values['terminal.modeKeys'],
  };
}
