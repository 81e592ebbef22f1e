import { PREFIX } from '../../../protocol/prefix.ts';
import type { Binding } from '../../../protocol/settings.ts';
import { isBindable, MOUSE_KEY, splitBindingName } from '../../../protocol/tmux/keys.ts';
import { formatKey, parseKeyChord, parseTmuxKey } from '../../../vt/input/key-names.ts';

/** The one name that clients know a key by, whether it is written `C-a`, `^A` or `ctrl+a`. Throws if it is no key. */
export function keyName(written: string): string {
  const key = parseTmuxKey(written) ?? parseKeyChord(written);
  if (!key)
    throw new Error(`${JSON.stringify(written.slice(0, 40))} is not a key. Write one like x, C-a, M-Left or F5`);
  return formatKey(key);
}

/** A table and a key, with the key under its one name. Throws if there is no such key. */
export function checkedBindingName(name: string): string {
  if (!/^\S+ ./s.test(name)) throw new Error('expected a table and a key, like "prefix g"');
  const [table, key] = splitBindingName(name);
  if (!isBindable(key)) throw new Error(`unsupported key: ${key}`);
  return `${table} ${MOUSE_KEY.test(key) ? key : keyName(key)}`;
}

/** No program could be used without these. */
const isForTyping = (name: string): boolean => /^(.|Space|Enter|Tab|BSpace|Escape)$/su.test(name);

/** The binding with each key under its one name. Throws if it cannot work. */
export function checkedBinding(binding: Binding): Binding {
  if (binding === null) return null;
  if (typeof binding === 'string') return keyName(binding);
  const keys = binding.map((key) => (key === PREFIX ? key : keyName(key)));
  if (isForTyping(keys[0] as string)) {
    const fix = JSON.stringify([PREFIX, ...keys]);
    throw new Error(`an array has no prefix of its own, so ${keys[0]} would never reach a program. Write ${fix}`);
  }
  return keys;
}
