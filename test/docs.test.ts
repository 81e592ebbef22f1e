import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PAGES, withTables } from '../scripts/docs/tables.ts';
import { ROOT } from './support/sandbox.ts';

/** Biome lines up the columns. */
const unpadded = (text) => text.replace(/ *\| */g, '|').replace(/-{3,}/g, '---');

test.for(Object.keys(PAGES))('%s agrees with the source', (page) => {
  const text = readFileSync(join(ROOT, page), 'utf8');
  expect(unpadded(text), 'it is stale: run `npm run docs`').toBe(unpadded(withTables(page, text)));
});

const proseOf = (path: string) => readFileSync(path, 'utf8').replace(/```.*?```/gs, '');

/** As GitHub makes them. */
const anchorsOf = (path: string) =>
  [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test("the manual's links lead to files and headings that exist", () => {
  const manual = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.md'),
  );
  const pages = [
    ...['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md'].map((name) => join(ROOT, name)),
    ...manual.map((name) => join(ROOT, 'docs', name)),
  ];
  const links = pages.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
      page,
      target: file ? join(dirname(page), file) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(
    links.filter(({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor))),
  ).toEqual([]);
});
