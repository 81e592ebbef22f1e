import type { Chord } from '../../input/keymap.ts';
import { keyLabel } from '../key-hints.tsx';

/** Several keys in little room: `0-9`, `C-←→↑↓`, `n p`. */
function joined(keys: string[], ascii: boolean): string {
  const modifier = /^([CMS]-)+/.exec(keys[0] ?? '')?.[0] ?? '';
  const bare = keys.map((key) => (key.startsWith(modifier) ? key.slice(modifier.length) : ''));
  const isRun = bare.every((key, index) => /^\d$/.test(key) && Number(key) === Number(bare[0]) + index);
  if (keys.length > 2 && isRun) return `${modifier}${bare[0]}${modifier ? '..' : '-'}${bare.at(-1)}`;
  if (keys.length === 4 && bare.every((key) => /^(Left|Right|Up|Down)$/.test(key))) {
    return modifier + (ascii ? 'Arrows' : bare.map((key) => keyLabel(key, false)).join(''));
  }
  return keyLabel(keys.join(' '), ascii);
}

/** The chords of some actions as one label, for a reader who has pressed `lead`. Undefined unless all begin with it. */
export function keysAfter(lead: Chord, chords: Chord[], ascii: boolean): string | undefined {
  if (chords.length === 0 || !chords.every((chord) => lead.every((key, index) => chord[index] === key)))
    return undefined;
  const rests = chords.map((chord) => chord.slice(lead.length).join(' '));
  return chords.some((chord) => chord.length > lead.length + 1)
    ? keyLabel(rests.join(', '), ascii)
    : joined(rests, ascii);
}
