import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectAgent, installPackage } from './mcp/support.ts';
import { repository } from './server/host/git/support.ts';
import { needs, PROMPT, ROOT, sandbox } from './support/sandbox.ts';

/** A page's code blocks in that language. */
function examples(page: string, language: string) {
  const text = readFileSync(join(ROOT, page === 'tmux.md' ? 'docs' : 'docs/reference', page), 'utf8');
  const blocks = [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].filter((block) => block[1] === language);
  expect(blocks, `${language} in ${page}`).not.toEqual([]);
  return blocks.map((block) => block[2]);
}

const SUCCESS = { code: 0, stderr: '' };

test('cli.md', async (t) => {
  const box = sandbox(t);
  const host = box.spawnInPty('bash', ['-ec', examples('cli.md', 'sh')[0]]);
  await host.waitForText(`${PROMPT} make`);
  await expect.poll(() => box.ok('ls')).toContain('work: 1 workspace (attached)');
});

test('tmux.md', async (t) => {
  const box = sandbox(t);
  const result = await box.exec('bash', ['-ec', examples('tmux.md', 'sh')[0]]);
  expect(result).toEqual({ ...SUCCESS, stdout: 'edit.0 55\nedit.1 24\nlogs.0 80\n' });

  const page = readFileSync(join(ROOT, 'docs/tmux.md'), 'utf8');
  const table = page.slice(page.indexOf('\n| For '), page.indexOf('\nAs in tmux, `select-window`'));
  const listed = await box.ok('tmux', 'list-commands', '-F', '#{command_list_name}');
  expect(
    Array.from(table.matchAll(/`(.*?)`/g), ([, name]) => `${name}\n`)
      .sort()
      .join(''),
  ).toBe(listed);
});

test('layouts.md', async (t) => {
  const box = sandbox(t);
  await box.start();
  const { stdout, ...outcome } = await box.exec('bash', ['-ec', examples('layouts.md', 'sh')[0]]);
  expect(outcome).toEqual(SUCCESS);
  expect(stdout).toMatch(/dev\.json\nOK layout=dev workspace=workspace:2\ndev {2}\(saved /);

  box.write('.config/programa/layouts/web.json', examples('layouts.md', 'jsonc')[0]);
  box.write('api/package.json', JSON.stringify({ scripts: { start: 'echo on-$PORT' } }));
  await box.ok('layout', 'apply', 'web');
  await box.waitForText({ surface_id: 'surface:4' }, 'on-3000');
});

test('worktrees.md and storage.md', async (t) => {
  const box = sandbox(t);
  await box.start();
  const script = ['worktrees.md', 'storage.md'].map((page) => examples(page, 'sh')[0]).join('');
  const { stdout, ...outcome } = await box.exec('bash', ['-ec', script], { cwd: repository(box, 'api').path });
  expect(outcome).toEqual(SUCCESS);
  expect(stdout).toMatch(/\(branch fix\/login\) \[open\]\nOK removed=true\n.*Would reclaim 0 B/s);
});

test('socket-api.md', async (t) => {
  needs(t, 'python3');
  const box = sandbox(t);
  await box.start();
  const env = { PROGRAMA_SURFACE_ID: 'surface:1' };
  const { stdout } = await box.exec('python3', ['-c', examples('socket-api.md', 'python')[0]], { env });
  expect(stdout.trim()).toBe('42');

  const frames = examples('socket-api.md', '')[0].trim().split('\n');
  const sent = (arrow: string) => frames.flatMap((line) => (line.startsWith(arrow) ? JSON.parse(line.slice(2)) : []));
  const client = await box.connect();
  for (const [index, { method, params }] of sent('→').entries()) {
    const { result, error } = sent('←')[index];
    expect(await client.request(method, params).catch((failure) => failure)).toMatchObject(result ?? error);
  }
});

test('mcp.md', async (t) => {
  needs(t, 'npm', 'tar');
  const box = sandbox(t);
  await box.start();
  const { stdout, code } = await box.exec('bash', ['-ec', examples('mcp.md', 'sh').join('')]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/"structuredContent".*"name":"work".*installed.*current.*removed/s);

  await installPackage(box);
  box.write('.config/programa/tools/test-pane.mjs', examples('mcp.md', 'js')[0]);
  const installed = await connectAgent(box, { command: join(box.home, 'node_modules/programa/bin/programa-mcp') });
  await box.waitForText(await installed.call('open_test_pane', { surface_id: 'surface:1' }), 'Missing script');

  const [server, script] = examples('mcp.md', 'ts').map((text, index) => box.write(`${index}.mjs`, text));
  const own = await connectAgent(box, { command: process.execPath, args: [server] });
  expect(await own.call('count_windows', { prefix: 'wo' })).toEqual({ count: 1 });
  expect(await box.exec(process.execPath, [script])).toMatchObject({
    ...SUCCESS,
    stdout: expect.stringContaining(PROMPT),
  });
});
