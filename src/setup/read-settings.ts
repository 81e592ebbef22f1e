import { readTextFile } from '../base/files/text-file.ts';
import { messageOf } from '../protocol/errors.ts';
import { settingsPath } from '../protocol/paths.ts';
import { defaultSettings } from '../protocol/settings.ts';
import { type ParsedSettings, parseSettings } from '../server/core/settings/parse.ts';

/** As a server that started now would have them. */
export function readSettings(): ParsedSettings {
  try {
    return parseSettings(readTextFile(settingsPath())?.text ?? '', defaultSettings());
  } catch (error) {
    return { values: defaultSettings(), warnings: [`cannot be read: ${messageOf(error)}`] };
  }
}
