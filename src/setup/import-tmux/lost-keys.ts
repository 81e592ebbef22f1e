import type { Settings } from '../../protocol/settings.ts';
import { TMUX_EQUIVALENTS } from '../../protocol/tmux/keys.ts';
import { keymapOf } from '../../tui/core/app.ts';
import { allActions } from '../../tui/features.ts';

export interface LostKey {
  /** Its id in `shortcuts.bindings`. */
  action: string;
  title: string;
  /** Like `C-b v`. */
  was: string;
  /** The key after the prefix that it gets instead. */
  key?: string;
}

const SPARE_KEYS = [...'abcdefghijklmnopqrstuvwxyz'].map((letter) => `M-${letter}`);

/**
 * The actions that have a key under these settings, and none once these tmux bindings are added. Those that tmux does not
 * have get another, since its config cannot have meant to take theirs.
 */
export function lostKeys(settings: Settings, added: Settings['shortcuts.tmuxBindings']): LostKey[] {
  const actions = allActions();
  const before = keymapOf(actions, settings);
  const tmuxBindings = { ...settings['shortcuts.tmuxBindings'], ...added };
  const after = keymapOf(actions, { ...settings, 'shortcuts.tmuxBindings': tmuxBindings });
  const given = new Set<string>();
  const isFree = (key: string): boolean =>
    !given.has(key) && !(`prefix ${key}` in tmuxBindings) && after.following([after.prefix, key]).length === 0;
  return actions.flatMap(({ id, title }) => {
    const chord = before.chordOf(id);
    if (!chord || after.chordOf(id)) return [];
    const withMeta = SPARE_KEYS.filter((spare) => spare === `M-${chord.at(-1)?.toLowerCase()}`);
    const key = TMUX_EQUIVALENTS.some(([known]) => known === id)
      ? undefined
      : [...withMeta, ...SPARE_KEYS].find(isFree);
    if (key) given.add(key);
    return [{ action: id, title, was: chord.join(' '), key }];
  });
}
