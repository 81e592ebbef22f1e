import * as z from 'zod';
import { settingRows } from './settings.ts';

/** Turns dotted keys into nested objects. */
function nested(rows: [string, z.ZodType][]): z.ZodObject {
  const headOf = (key: string): string => key.split('.')[0] as string;
  const fields = [...new Set(rows.map(([key]) => headOf(key)))].map((head) => {
    const own = rows.filter(([key]) => headOf(key) === head);
    const leaf = own.find(([key]) => key === head)?.[1];
    return [head, leaf ?? nested(own.map(([key, row]) => [key.slice(head.length + 1), row])).optional()];
  });
  return z.strictObject(Object.fromEntries(fields));
}

/** The JSON Schema of the settings file, for editors. The build writes it to `dist/settings.schema.json`. */
export function settingsJsonSchema(): object {
  const file = nested([['$schema', z.string().optional()], ...Object.entries(settingRows)]);
  const schema = z.toJSONSchema(file, { io: 'input', target: 'draft-7' });
  return { ...schema, title: 'programa settings', allowComments: true, allowTrailingCommas: true };
}
