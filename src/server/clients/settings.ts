import type { Settings } from '../../protocol/settings.ts';
import type { Server } from '../server.ts';

/** The settings that clients go by: those of the file, under what tmux commands have set since the server started. */
export function clientSettings({ settings: { values }, state }: Server): Settings {
  return { ...values, 'shortcuts.tmuxBindings': { ...values['shortcuts.tmuxBindings'], ...state.tmuxBindings } };
}
