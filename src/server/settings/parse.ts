import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { defaultSettings, type SettingKey, type Settings, settingRows } from '../../protocol/settings.ts';
import { parseTmuxKey } from '../../vt/input/key-names.ts';

export interface ParsedSettings {
  values: Settings;
  /** Each starts with its line number. */
  warnings: string[];
}

const isSettingKey = (key: string): key is SettingKey => Object.hasOwn(settingRows, key);
const keysIn = (group: string): SettingKey[] =>
  (Object.keys(settingRows) as SettingKey[]).filter((name) => name.startsWith(`${group}.`));

/** With the checks that need more than the protocol knows. */
const checkedRows = {
  ...settingRows,
  'shortcuts.prefix': settingRows['shortcuts.prefix'].refine(parseTmuxKey, 'expected a key such as C-a'),
};

/** Text as editors save it: UTF-8 with or without a BOM, or UTF-16 with one. */
export function decodeText(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return new TextDecoder(encoding ?? 'utf-8').decode(bytes);
}

/** A bad value keeps the one in `lastGood`. A file that does not parse changes nothing. */
export function parseSettings(text: string, lastGood: Settings): ParsedSettings {
  const at = (offset: number): string => `line ${text.slice(0, offset).split(/\r\n|\r|\n/).length}`;
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    return { values: lastGood, warnings: [`${at(error.offset)}: ${cause}`] };
  }
  if (root && root.type !== 'object') return { values: lastGood, warnings: [`${at(root.offset)}: expected an object`] };

  const values: Record<string, unknown> = defaultSettings();
  const warnings: string[] = [];
  const visit = (object: Node | undefined, prefix: string): void => {
    for (const property of object?.children ?? []) {
      const [name, value] = property.children as [Node, Node];
      const key = prefix + name.value;
      const warn = (message: string): number => warnings.push(`${at(name.offset)}: ${message}`);
      if (isSettingKey(key)) {
        const parsed = checkedRows[key].safeParse(getNodeValue(value) ?? undefined);
        values[key] = parsed.success ? parsed.data : lastGood[key];
        if (!parsed.success) warn(`${key}: ${parsed.error.issues[0]?.message}`);
      } else if (keysIn(key).length > 0 && value.type === 'object') {
        visit(value, `${key}.`);
      } else if (key !== '$schema') {
        for (const member of keysIn(key)) values[member] = lastGood[member];
        warn(keysIn(key).length > 0 ? `${key}: expected an object` : `unknown setting ${key}`);
      }
    }
  };
  visit(root, '');
  return { values: values as Settings, warnings };
}
