import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/sandbox.ts';

/** In each list, a folder imports only those before it. Biome's `noImportCycles` checks within a folder. */
const LAYERS = {
  '': ['base', 'vt', 'agents', 'protocol', 'client', 'server', 'tui', 'cli', 'mcp', 'setup'],
  'server/': ['host', 'model', 'core', 'features', 'features.ts', 'main.ts'],
  'tui/': ['core', 'features', 'features.ts', 'interface.ts', 'main.ts'],
};

const SRC = join(ROOT, 'src');
const imports = readdirSync(SRC, { recursive: true, encoding: 'utf8' })
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((from) =>
    [...readFileSync(join(SRC, from), 'utf8').matchAll(/(?:from |import[ (])'([^']+)'/g)].map(([, name = '']) => ({
      from,
      to: name.startsWith('.') ? join(dirname(from), name) : name,
    })),
  );

const named = (found: typeof imports): string[] => found.map(({ from, to }) => `${from} -> ${to}`);

test.for(Object.entries(LAYERS))('in src/%s, each of %j imports only those before it', ([parent, layers]) => {
  const rank = (path: string): number => layers.findIndex((layer) => `${path}/`.startsWith(`${parent}${layer}/`));
  expect(named(imports.filter(({ from, to }) => rank(from) >= 0 && rank(to) > rank(from)))).toEqual([]);
});

test('xterm.js is private to src/vt', () => {
  const users = imports.filter(({ to }) => to.startsWith('@xterm/') || to.startsWith('vt/xterm/'));
  expect(users).not.toEqual([]);
  expect(named(users.filter(({ from }) => !from.startsWith('vt/')))).toEqual([]);
});
