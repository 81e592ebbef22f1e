import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import { isSettingKey } from '../../../protocol/settings.ts';
import type { Handlers } from '../socket/context.ts';
import { checkedValue } from './parse.ts';

export const settingsHandlers = {
  'app.set_setting': ({ core }, { key, value }) => {
    if (!isSettingKey(key)) throw new ProgramaError('invalid_params', `unknown setting ${key.slice(0, 80)}`);
    try {
      checkedValue(key, value);
    } catch (error) {
      throw new ProgramaError('invalid_params', `${key}: ${messageOf(error)}`);
    }
    core.settings.set(key, value);
    return { key, warnings: core.settings.warnings };
  },

  'app.settings_file': ({ core }) => ({ path: core.settings.ensureFile() }),
} satisfies Handlers;
