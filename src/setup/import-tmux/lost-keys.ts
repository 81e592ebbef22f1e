import type { Settings } from '../../protocol/settings.ts';
import { keymapOf } from '../../tui/core/app.ts';
import { allActions } from '../../tui/features.ts';

export interface LostKey {
  /** Its id in `shortcuts.bindings`. */
  action: string;
  title: string;
  /** Like `C-b v`. */
  was: string;
}

/** The actions that have a key under these settings, and none once these tmux bindings are added. */
export function lostKeys(settings: Settings, added: Settings['shortcuts.tmuxBindings']): LostKey[] {
  const actions = allActions();
  const before = keymapOf(actions, settings);
  const tmuxBindings = { ...settings['shortcuts.tmuxBindings'], ...added };
  const after = keymapOf(actions, { ...settings, 'shortcuts.tmuxBindings': tmuxBindings });
  return actions.flatMap(({ id, title }) => {
    const chord = before.chordOf(id);
    return chord && !after.chordOf(id) ? [{ action: id, title, was: chord.join(' ') }] : [];
  });
}
