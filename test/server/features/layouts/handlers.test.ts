import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { commandsIn } from '../../../cli/support.ts';
import { needs, sandbox, which } from '../../../support/sandbox.ts';
import { sharedServer } from '../../support.ts';

const api = sharedServer();

const pane = (...surfaces: object[]) => ({ pane: { surfaces } });
const row = (first, ...rest) => (rest.length ? { direction: 'horizontal', children: [first, row(...rest)] } : first);
const store = (name: string, layout: object, box = api.box) =>
  box.write(`.config/programa/layouts/${name}.json`, JSON.stringify({ schemaVersion: 1, layout }));
const folder = (name: string) => dirname(api.box.write(`${name}/file`, ''));
const panesOf = async ({ workspace_id }, box = api.box) =>
  (await box.call('system.tree', { workspace_id })).windows[0].workspaces[0].panes;
const everything = async () => JSON.stringify(await api.call('system.tree', { all_windows: true })).match(/\w+:\d+"/g);

test('a saved workspace opens again in another checkout', async (t) => {
  const [root, other, elsewhere] = [folder('one'), folder('two'), folder('logs')];
  for (const name of ['one/api', 'two/api']) folder(name);
  const { surface_id, window_id } = await api.window(t, { cwd: root });
  const right = await api.call('surface.split', { surface_id, direction: 'right', size: '30%', cwd: 'api' });
  await api.call('surface.create', { pane_id: right.pane_id, cwd: elsewhere });
  await api.call('surface.action', { surface_id: right.surface_id, action: 'rename', title: 'api' });
  await api.call('surface.focus', { surface_id: right.surface_id });

  const { path } = await api.call('layout.save', { name: 'dev', window_id });
  const type = 'terminal';
  const saved = JSON.parse(readFileSync(path, 'utf8'));
  expect(saved).toEqual({
    schemaVersion: 1,
    name: 'dev',
    savedAt: expect.stringMatching(/^\d{4}-.*:\d\dZ$/),
    directory: '~/one',
    layout: {
      ...row(pane({ type }), pane({ type, name: 'api', cwd: 'api' }, { type, cwd: '~/logs' })),
      split: expect.closeTo(0.7),
    },
  });
  await api.fails('already_exists', 'layout.save', { name: 'dev' });

  for (const [cwd, directory] of [
    [other, '~/two'],
    [undefined, '~/one'],
  ]) {
    const { workspace_id } = await api.call('layout.apply', { name: 'dev', window_id, cwd });
    await api.call('layout.save', { name: 'dev-copy', workspace_id, force: true });
    const copy = JSON.parse(readFileSync(path.replace('dev.json', 'dev-copy.json'), 'utf8'));
    expect(copy).toMatchObject({ directory, layout: saved.layout });
  }
  expect(readdirSync(dirname(path)).filter((name) => !name.endsWith('.json'))).toEqual([]);
});

test("a workspace's own panes take the layout's places, and their programs go on", async (t) => {
  const { surface_id, workspace_id } = await api.window(t);
  const { pid } = await api.surface({ surface_id });
  const counts = async () => (await panesOf({ workspace_id })).map(({ surfaces }) => surfaces.length);
  store('three', row(pane({}), pane({}), pane({ focus: true })));
  store('two', row(pane({ command: 'true' }), pane({})));
  for (const [name, expected] of [
    ['three', [1, 1, 1]],
    ['three', [1, 1, 1]],
    ['two', [2, 1, 1]],
  ]) {
    await api.call('layout.apply', { name, workspace_id });
    expect(await counts()).toEqual(expected);
    expect(await api.surface({ surface_id })).toMatchObject({ pid, focused: true });
  }
});

test('what cannot be applied creates nothing', async (t) => {
  const { window_id } = await api.window(t, { cols: 30, rows: 10 });
  store('many', row(...Array(17).fill(pane({}))));
  store('wide', row(pane({}), pane({}), pane({})));
  store('tabs', pane(...Array(257).fill({})));
  store('lost', row(pane({}), pane({ cwd: 'gone', command: 'make clean' })));
  const newer = api.box.write('.config/programa/layouts/newer.json', '{\n"schemaVersion": 9}');
  api.box.write('.config/programa/layouts/deep.json', `{"layout":${'['.repeat(200_000)}`);
  const before = await everything();
  const fails = (code: string, name: string) => api.fails(code, 'layout.apply', { name, window_id });
  for (const name of ['many', 'wide', 'tabs'])
    expect((await fails('limit_reached', name)).data).toEqual({ max_panes: 16 });
  for (const name of ['lost', 'absent']) await fails('not_found', name);
  expect((await fails('version_mismatch', 'newer')).message).toContain(`${newer}: line 2: schemaVersion is 9`);
  expect((await fails('invalid_state', 'deep')).message).toContain('nested too deeply');
  for (const name of ['.', '..', 'a/b', 'a\0', 'x'.repeat(201)]) {
    await fails('invalid_name', name);
    await api.fails('invalid_name', 'layout.save', { name });
  }
  expect(await everything()).toEqual(before);
});

test('files load as editors save them', async (t) => {
  const { window_id } = await api.window(t);
  const text = '\ufeff// mine\r\n{"layout": {"pane": {"surfaces": [{"name": "café",},]}},}\r\n';
  for (const bytes of [Buffer.from(text), Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()]) {
    api.box.write('.config/programa/layouts/edited.json', bytes);
    const [only] = await panesOf(await api.call('layout.apply', { name: 'edited', window_id }));
    expect(only.surfaces).toMatchObject([{ title: 'café' }]);
  }
});

test('a file in Windows-1252 is refused with its line, and its command is not garbled', async (t) => {
  const { window_id } = await api.window(t);
  const text = '{"layout": {"pane":\n{"surfaces": [{"command": "echo 5\x80 \x96"}]}}}';
  api.box.write('.config/programa/layouts/windows.json', Buffer.from(text, 'latin1'));
  const { message } = await api.fails('invalid_state', 'layout.apply', { name: 'windows', window_id });
  expect(message).toContain('windows.json: line 2: not UTF-8');
});

test.for(['bash', 'zsh', 'fish', 'dash'])('a command survives %s start-up files that read input', async (shell, t) => {
  needs(t, shell);
  const box = sandbox(t, { shell: which(shell) });
  box.env.ENV = join(box.home, '.shrc');
  const swallow = "sh -c 'stty -icanon min 0 time 4; cat >/dev/null; stty icanon'\n";
  for (const name of ['.bashrc', '.zshrc', '.shrc', '.config/fish/config.fish']) box.write(name, swallow);
  await box.ok('new', '-d');
  store('dev', row(pane({}), pane({ command: 'echo "port-$WEB"', env: { WEB: '3000' }, focus: true })), box);
  const { workspace_id } = await box.call('layout.apply', { name: 'dev' });
  await box.waitForText({ workspace_id }, 'port-3000');
  expect((await panesOf({ workspace_id }, box)).map(({ focused }) => focused)).toEqual([false, true]);
});

test('a command that cannot be typed becomes a notification', async (t) => {
  const box = sandbox(t, { shell: which('cat') });
  await box.ok('new', '-d');
  store('dev', pane({ command: 'npm start' }), box);
  await box.call('layout.apply', { name: 'dev' });
  await expect.poll(() => box.call('notification.list', {})).toMatchObject({ notifications: [{ body: 'npm start' }] });
});

test('the commands, and the pages of the list', async (t) => {
  const box = sandbox(t);
  await box.start();
  const { ok } = commandsIn(box);
  expect(await ok('layout list')).toBe('No layouts');
  expect(await ok('layout save a')).toBe(`OK layout=a path=${box.home}/.config/programa/layouts/a.json`);
  expect(await ok('layout apply a')).toBe('OK layout=a workspace=workspace:2');
  const broken = box.write('.config/programa/layouts/b.json', '{}');
  store('c', pane({}), box);
  expect((await ok('layout list')).split('\n')).toEqual([
    expect.stringMatching(/^a {2}\(saved \d{4}-\S+\)$/),
    `b  (${broken}: line 1: layout is required)`,
    'c',
  ]);
  expect(await box.call('layout.list', { limit: 2 })).toMatchObject({ layouts: [{}, { name: 'b' }], nextOffset: 2 });
  expect(await box.call('layout.list', { limit: 1, offset: 2 })).toEqual({ layouts: [{ name: 'c', saved_at: null }] });
});
