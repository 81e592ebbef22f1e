import { applyEdits, findNodeAtLocation, modify } from 'jsonc-parser';
import { formattingOf, parseObject } from '../../../base/files/jsonc.ts';
import type { SettingKey } from '../../../protocol/settings.ts';
import { entriesOf } from './parse.ts';

/** The text with one setting, or one entry of it, changed, and its comments and layout kept. Throws if it is broken. */
export function withSetting(text: string, key: SettingKey, value: unknown, entryName?: string): string {
  const formattingOptions = formattingOf(text);
  const { eol } = formattingOptions;
  const root = parseObject(text);
  if (!root) return withSetting(`${text}${/[^\r\n]$/.test(text) ? eol : ''}{}${eol}`, key, value, entryName);

  // The one that counts, however its name is written.
  const path = [...key.split('.'), ...(entryName === undefined ? [] : [entryName])];
  const written = entriesOf(root).findLast((entry) => entry.key === path.join('.'))?.value;
  if (written) return applyEdits(text, [{ ...written, content: JSON.stringify(value) }]);

  const group = findNodeAtLocation(root, path.slice(0, -1));
  if (group && group.type !== 'object') throw new Error(`${path.slice(0, -1).join('.')} is not an object`);
  // First: at the end, it would come between the last property and a comment on that property's line.
  const getInsertionIndex = (names: string[]): number => (names[0] === '$schema' ? 1 : 0);
  return applyEdits(text, modify(text, path, value, { formattingOptions, getInsertionIndex }));
}
