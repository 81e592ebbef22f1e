// Rewrites the tables of the manual that come from the source.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// Node 20 cannot import TypeScript. From this folder, the bundle finds the packages.
const outfile = 'node_modules/.cache/programa-docs.mjs';
const entryPoints = ['scripts/docs/tables.ts'];
const unbundled = { packages: 'external', external: ['./node_modules/*'] };
await build({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', ...unbundled });
const { PAGES, withTables } = await import(`../${outfile}`);
for (const page of Object.keys(PAGES)) writeFileSync(page, withTables(page, readFileSync(page, 'utf8')));
