import { readFileSync } from 'node:fs';
import { errnoOf, messageOf } from '../../protocol/errors.ts';
import { settingsPath } from '../../protocol/paths.ts';
import { defaultSettings, type Settings } from '../../protocol/settings.ts';
import type { Log } from '../log.ts';
import { decodeText, parseSettings } from './parse.ts';
import { watchFile } from './watch-file.ts';

/** The settings in force, and what was wrong in their file. */
export class SettingsStore {
  values: Settings = defaultSettings();
  warnings: string[] = [];

  constructor(private readonly log: Log) {}

  /** Reads the file now, and again whenever it changes. */
  follow(onChange: () => void): void {
    const update = (): void => {
      this.reload();
      onChange();
    };
    watchFile(settingsPath(), update, (error) => this.log.error('settings', error));
    this.reload();
  }

  reload(): void {
    try {
      const { values, warnings } = parseSettings(decodeText(readFileSync(settingsPath())), this.values);
      this.values = values;
      this.warnings = warnings.map((warning) => `settings.json ${warning}`);
    } catch (error) {
      const isAbsent = errnoOf(error) === 'ENOENT';
      if (isAbsent) this.values = defaultSettings();
      this.warnings = isAbsent ? [] : [`settings.json cannot be read: ${messageOf(error)}`];
    }
    for (const warning of this.warnings) this.log.info('settings', warning);
  }
}
