import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, findNodeAtLocation, modify } from 'jsonc-parser';
import { formattingOf, parseObject } from '../../../base/files/jsonc.ts';
import { decodeFile, readTextFile, replaceFile, type TextFile } from '../../../base/files/text-file.ts';
import { packagePath } from '../../../base/paths.ts';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import { dataFolder, settingsPath } from '../../../protocol/paths.ts';
import { defaultSettings, type SettingKey, type Settings } from '../../../protocol/settings.ts';
import type { Log } from '../../host/log.ts';
import { watchFile } from '../../host/watch-file.ts';
import { entriesOf, parseSettings } from './parse.ts';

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

/** It has no comments, which editors mark as errors in a `.json` file. */
function template(): Buffer {
  const $schema = pathToFileURL(packagePath('dist', 'settings.schema.json')).href;
  const shortcuts = { prefix: defaultSettings()['shortcuts.prefix'], bindings: {} };
  return Buffer.from(`${JSON.stringify({ $schema, shortcuts }, null, 2)}\n`);
}

/** The file, or what a new one starts with. */
export const readSettingsFile = (): TextFile => readTextFile(settingsPath()) ?? decodeFile(template());

/** A server that starts while the file has a typo would otherwise fall back on defaults, and cut or save history unasked. */
const lastGoodPath = (): string => join(dataFolder(), 'last-good-settings.json');

function keepAsLastGood(text: string): void {
  if (text !== (readTextFile(lastGoodPath())?.text ?? '')) replaceFile(lastGoodPath(), Buffer.from(text), 0o600);
}

/** The settings in force, and what was wrong in their file. */
export class SettingsStore {
  values: Settings = defaultSettings();
  warnings: string[] = [];
  /** Clients know the actions, so they check the bindings, and need these for their warnings. */
  bindingLines: Record<string, number> = {};

  constructor(private readonly log: Log) {
    this.attempt(() => {
      this.values = parseSettings(readTextFile(lastGoodPath())?.text ?? '', this.values).values;
    });
  }

  /** Reads the file now, and again whenever it is saved. */
  follow(onChange: () => void): void {
    const changed = (): void => {
      this.reload();
      onChange();
    };
    watchFile(settingsPath(), changed, (error) => this.log.error('settings', error));
    this.reload();
  }

  reload(): void {
    try {
      const text = readTextFile(settingsPath())?.text ?? '';
      const { values, warnings, bindingLines } = parseSettings(text, this.values);
      // A file with a harmless warning, such as an unknown key, counts as long as it gives the same by itself.
      if (isDeepStrictEqual(values, parseSettings(text, defaultSettings()).values))
        this.attempt(() => keepAsLastGood(text));
      this.values = values;
      this.warnings = warnings.map((warning) => `settings.json ${warning}`);
      this.bindingLines = bindingLines ?? this.bindingLines;
    } catch (error) {
      this.warnings = [`settings.json cannot be read: ${messageOf(error)}`];
    }
    for (const warning of this.warnings) this.log.info('settings', warning);
  }

  /** The copy is only a safeguard, so the settings count even if it fails. */
  private attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.log.error('settings', error);
    }
  }

  /** Writes one setting into the file. */
  set(key: SettingKey, value: unknown): void {
    try {
      const { text, encode } = readSettingsFile();
      replaceFile(settingsPath(), encode(withSetting(text, key, value)));
    } catch (error) {
      throw new ProgramaError('invalid_state', `settings.json was not changed: ${messageOf(error)}`);
    }
    this.reload();
  }

  /** Makes the file if there is none, and returns its path. */
  ensureFile(): string {
    try {
      if (!existsSync(settingsPath())) replaceFile(settingsPath(), template());
    } catch (error) {
      throw new ProgramaError('invalid_state', `settings.json cannot be made: ${messageOf(error)}`);
    }
    return settingsPath();
  }
}
