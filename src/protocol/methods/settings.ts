import * as z from 'zod';
import { defineMethod } from './define.ts';
import { text } from './shapes.ts';

export const settingsMethods = [
  defineMethod({
    name: 'app.set_setting',
    description: "Change one setting in the settings file. The file's comments and layout stay.",
    effect: 'write',
    params: () => ({
      key: text.describe('Dotted, like app.mouse'),
      value: z.union([z.boolean(), z.number(), z.string().max(4096)], 'must be a boolean, a number or a short string'),
    }),
    result: () => ({ key: text, warnings: z.array(text).describe('What else is wrong in the file') }),
    tool: false,
  }),
  defineMethod({
    name: 'app.settings_file',
    description: "Get the settings file's path, and make the file if there is none.",
    effect: 'write',
    params: {},
    result: { path: text },
    tool: false,
  }),
] as const;
