import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PAGES, withTables } from '../scripts/docs/tables.ts';
import { ROOT } from './support/sandbox.ts';

/** Biome lines up the columns. */
const unpadded = (text) => text.replace(/ *\| */g, '|').replace(/-{3,}/g, '---');

test.for(Object.keys(PAGES))('%s agrees with the source', (page) => {
  const text = readFileSync(join(ROOT, page), 'utf8');
  expect(unpadded(text), 'it is stale: run `npm run docs`').toBe(unpadded(withTables(page, text)));
});
