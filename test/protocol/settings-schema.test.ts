import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { defaultSettings } from '../../src/protocol/settings.ts';
import { ROOT } from '../support/sandbox.ts';

test('the built JSON Schema has every setting with its default, requires none, and allows no other', () => {
  const schema = JSON.parse(readFileSync(join(ROOT, 'dist/settings.schema.json'), 'utf8'));
  for (const [key, value] of Object.entries(defaultSettings())) {
    const row = key.split('.').reduce((group, name) => {
      expect([group.required, group.additionalProperties]).toEqual([undefined, false]);
      return group.properties[name];
    }, schema);
    expect(row.default, key).toEqual(value);
  }
  expect(schema.properties.panes.properties.max).toMatchObject({ type: 'integer', minimum: 1 });
});
