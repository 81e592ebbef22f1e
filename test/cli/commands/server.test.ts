import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, test } from 'vitest';
import { started } from '../support.ts';

test('the server answers, describes itself and takes any method', async (t) => {
  const { box, ok, json, fails } = await started(t);
  expect(await ok('ping')).toBe('PONG');
  expect(await json('ping')).toEqual({ pong: true });
  expect(JSON.parse(await ok('capabilities'))).toMatchObject({
    protocol: 'programa-socket',
    socket_path: box.socketPath,
  });
  expect(JSON.parse(await ok('identify'))).toMatchObject({ focused: { surface_ref: 'surface:1' }, caller: null });
  expect(JSON.parse(await ok('rpc surface.split {"direction":"up"}')).surface_ref).toBe('surface:2');
  expect(await fails('rpc no.such')).toMatch(/^Error: method_not_found: /);
  expect(await fails('rpc system.ping {')).toMatch(/^Error: rpc: params are not valid JSON: /);
});

test('reload-config passes on what was wrong in the file', async (t) => {
  const { box, ok } = await started(t);
  expect(await ok('reload-config')).toBe('OK Reloaded config');
  box.write('.config/programa/settings.json', '{"panes": {"max": "many"}}');
  const stderr = expect.stringMatching(/^Warning: .*panes\.max/);
  expect(await box.run('reload-config')).toEqual({ code: 0, stdout: 'OK Reloaded config\n', stderr });
});

test('tree draws one window, or all', async (t) => {
  const { ok } = await started(t);
  await ok('new-split right');
  await ok('rename-tab left');
  await ok('rename-tab --tab tab:2 right');
  await ok('new-window --name other');
  expect((await ok('tree')).split('\n')).toEqual([
    'window window:1 "work" [current] ◀ active',
    '└── workspace workspace:1 "left" [selected] ◀ active',
    '    ├── pane pane:1 [focused] ◀ active',
    '    │   └── surface surface:1 [terminal] "left" [selected] ◀ active',
    '    └── pane pane:2',
    '        └── surface surface:2 [terminal] "right" [selected]',
  ]);
  const names = async (line: string) => JSON.parse(await ok(line)).windows.map((window) => window.name);
  expect(await names('tree --all --json')).toEqual(['work', 'other']);
  expect(await names('--window other tree --json')).toEqual(['other']);
  expect(await names('tree --workspace workspace:2 --json')).toEqual(['other']);
});

test('mcp serves the socket of the global flags, and takes flags of its own', async (t) => {
  const { box, ok, fails } = await started(t);
  const args = ['--socket', box.socketPath, 'mcp', '--read-only'];
  const env = { ...box.env, PROGRAMA_SOCKET_PATH: `${box.home}/unused` };
  const client = new Client({ name: 'test', version: '1' });
  box.onCleanup(() => client.close());
  await client.connect(new StdioClientTransport({ command: 'programa', args, env, stderr: 'ignore' }));
  expect(JSON.stringify(await client.callTool({ name: 'system_identify' }))).toContain('surface:1');
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain('surface_close');
  expect(await ok('mcp --help')).toContain('--read-only');
  expect(await fails('mcp --nope')).toContain('--nope');
});
