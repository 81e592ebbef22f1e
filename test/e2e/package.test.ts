import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, test } from 'vitest';
import { needs, ROOT, sandbox } from '../support/sandbox.ts';
import { waitForOutput } from './support.ts';

test('the packed package runs outside the checkout, with only the dependencies that it declares', async (t) => {
  needs(t, 'npm', 'tar');
  const box = sandbox(t);
  const flags = ['--ignore-scripts', '--offline', '--no-update-notifier', '--pack-destination', box.home];
  const packed = await box.exec('npm', ['pack', ...flags], { cwd: ROOT });
  expect(packed.code, packed.stderr).toBe(0);
  await box.exec('tar', ['xzf', packed.stdout.trim().split('\n').at(-1) as string]);

  // Links stand in for the registry.
  const folder = join(box.home, 'package');
  const { bin, dependencies, exports } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  for (const name of Object.keys(dependencies)) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    if (!existsSync(link)) symlinkSync(join(ROOT, 'node_modules', name), link);
  }
  const exported = JSON.stringify(exports).match(/\.\/dist\/[^"]+/g) ?? ['no exports'];
  expect(exported.filter((path) => !existsSync(join(folder, path)))).toEqual([]);

  const host = box.spawnInPty(join(folder, bin.programa));
  await waitForOutput(host, '\x1b]2;');
  host.type('echo packed-$((6 * 7))\r');
  await host.waitForText('packed-42');

  const client = new Client({ name: 'test', version: '1' });
  box.onCleanup(() => client.close());
  const env = box.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: join(folder, bin['programa-mcp']), env, stderr: 'ignore' }));
  const read = await client.callTool({ name: 'surface_read_text', arguments: { surface_id: 'surface:1' } });
  expect(JSON.stringify(read.content)).toContain('packed-42');
});
