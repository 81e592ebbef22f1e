import type { Settings } from '../../protocol/settings.ts';
import { actions } from '../../tui/actions/index.ts';
import { Keymap } from '../../tui/input/keymap.ts';

export interface LostKey {
  /** Its id in `shortcuts.bindings`. */
  action: string;
  title: string;
  /** Like `C-b v`. */
  was: string;
}

/** The actions that have a key under these settings, and none once these tmux bindings are added. */
export function lostKeys(settings: Settings, added: Settings['shortcuts.tmuxBindings']): LostKey[] {
  const { 'shortcuts.prefix': prefix, 'shortcuts.bindings': bindings, 'shortcuts.tmuxBindings': own } = settings;
  const before = new Keymap(actions, prefix, bindings, own);
  const after = new Keymap(actions, prefix, bindings, { ...own, ...added });
  return actions.flatMap(({ id, title }) => {
    const chord = before.chordOf(id);
    return chord && !after.chordOf(id) ? [{ action: id, title, was: chord.join(' ') }] : [];
  });
}
