import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Api } from '../server/support.ts';
import { PROMPT, sandbox } from '../support/sandbox.ts';
import {
  allText,
  capabilities,
  echo,
  ended,
  killAll,
  notices,
  outline,
  saved,
  someWork,
  stateFolder,
} from './support.ts';

const names = async (box) => (await outline(box)).map(({ name }) => name);

test('what kill-server ended does not come back by itself, but from its snapshot', async (t) => {
  const box = sandbox(t);
  const api = new Api(box);
  const work = await someWork(box);
  await api.fails('not_found', 'snapshot.restore');
  await echo(box, work.ids[0], 'last-words');
  await box.ok('kill-server');
  await box.open();
  expect(await names(box)).toEqual(['0']);
  expect(await box.ok('snapshot', 'list')).toMatch(/^1 {2}20\S+Z {2}clean {2}windows=2 workspaces=3 panels=5\n$/);

  expect(await box.ok('snapshot', 'restore')).toBe('OK restored windows=2 workspaces=3 panels=5\n');
  expect(await allText(box, work.ids[0])).toContain('=last-words');
  expect((await api.call('snapshot.restore', { id: '1' })).restored).toEqual({ windows: 2, workspaces: 3, panels: 5 });
  expect(await names(box)).toEqual(['0', 'work', 'other', 'work-2', 'other-2']);
  const tree = await outline(box);
  const handles = JSON.stringify(tree).match(/"(id|ref)":"[^"]+"/g);
  expect(new Set(handles).size).toBe(handles.length);
  expect(await allText(box, tree[3].workspaces[0].panes[0].surfaces[0].id)).toContain('line-1\n');
  expect((await api.call('window.current')).window_id).toBe(tree[0].id);
  await api.fails('not_found', 'snapshot.restore', { id: '../1' });
});

test.for([
  ['exit', (box) => box.call('surface.send_text', { text: 'exit\n' })],
  ['kill-session', (box) => box.ok('kill-session')],
])('the last window, closed by %s, is only a snapshot', async ([, close], t) => {
  const box = sandbox(t);
  await box.start();
  const { surface_id } = await box.call('surface.current', {});
  await echo(box, surface_id, 'kept');
  const { server_pid, standby_pid } = await capabilities(box);
  await close(box);
  await ended(server_pid, standby_pid);
  const host = box.spawnInPty('programa', ['attach']);
  await host.waitForText('no sessions');
  await box.ok('snapshot', 'restore');
  expect(await names(box)).toEqual(['work']);
  expect(await allText(box, surface_id)).toContain('=kept');
});

test('a closed workspace leaves a snapshot, and only so many are kept', async (t) => {
  const box = sandbox(t);
  const work = await someWork(box);
  await box.call('workspace.close', { workspace_id: work.outline[0].workspaces[0].id });
  expect((await box.call('snapshot.restore', {})).restored).toEqual({ windows: 1, workspaces: 1, panels: 2 });
  expect(await allText(box, work.ids[0])).toContain('line-500');
  for (let count = 0; count < 12; count++) {
    await box.call('workspace.close', { workspace_id: (await box.call('workspace.create', {})).workspace_id });
  }
  await expect.poll(async () => (await box.call('snapshot.list', {})).snapshots).toHaveLength(10);
  expect(await box.call('snapshot.list', { limit: 4 })).toMatchObject({ nextOffset: 4 });

  const [{ id }] = (await box.call('snapshot.list', {})).snapshots;
  await box.ok('kill-server');
  await box.ok('snapshot', 'restore', id);
  const restored = await box.call('surface.current', {});
  const added = await box.call('surface.create', {});
  expect(Number(added.surface_ref.split(':')[1])).toBeGreaterThan(Number(restored.surface_ref.split(':')[1]));
});

test.for([
  [
    'another way to start',
    {},
    ['new'],
    ['Your earlier work is in a snapshot: To open it: programa snapshot restore 1'],
  ],
  ['app.restoreOnStart off', { app: { restoreOnStart: false } }, [], []],
])('with %s, killed work stays a snapshot', async ([, settings, args, expected], t) => {
  const box = sandbox(t, { settings });
  const work = await someWork(box);
  await killAll(box, work.shells);
  await box.open(args);
  expect(await names(box)).toEqual(['0']);
  expect(await notices(box)).toEqual(expected);
  expect((await new Api(box).call('snapshot.list')).snapshots).toMatchObject([
    { clean_shutdown: false, panel_count: 5 },
  ]);
});

test('a snapshot from a newer release is refused, and left as it is', async (t) => {
  const box = sandbox(t);
  await box.start();
  await box.ok('kill-server');
  const path = join(stateFolder(box), 'state.json');
  const newer = readFileSync(path, 'utf8').replace('"version":1', '"version":2');
  writeFileSync(path, newer);
  expect((await box.run('snapshot', 'restore', '1')).stderr).toContain('from a newer release');
  await new Api(box).fails('version_mismatch', 'snapshot.restore');
  expect(readFileSync(path, 'utf8')).toBe(newer);
});

test('servers whose sockets have like names share no file', async (t) => {
  const box = sandbox(t);
  for (const [folder, name] of [
    ['a b', 'first'],
    ['a_b', 'second'],
  ]) {
    const socket = join(box.home, folder, 'socket');
    box.adoptServer(socket);
    await box.ok('--socket', socket, 'new', '-d', '-s', name);
    await box.ok('--socket', socket, 'kill-server');
  }
  const socket = join(box.home, 'a b/socket');
  await box.ok('--socket', socket, 'snapshot', 'restore');
  expect(await box.ok('--socket', socket, 'ls')).toBe('first: 1 workspace\n');
});

test("a terminal's file stays near the size of its history, and clearing that clears the file", async (t) => {
  const box = sandbox(t, { settings: { terminal: { scrollbackLines: 1000 } } });
  await box.start();
  const { surface_id } = await box.call('surface.current', {});
  const path = () => join(stateFolder(box), `${surface_id}.journal`);
  for (const name of ['one', 'two', 'three']) {
    await box.call('surface.run', { surface_id, command: `seq -f '${name} %080g' 30000; seq -f end-${name}-%g 99` });
    await saved(box, `end-${name}-1\n`, /\.journal$/);
    expect(statSync(path()).size).toBeLessThan(1_500_000);
  }
  await box.call('surface.clear_history', { surface_id });
  await expect.poll(() => readFileSync(path(), 'utf8').includes('three 000')).toBe(false);
});

test('work that was saved in format 1 opens whole', async (t) => {
  const box = sandbox(t);
  await box.start();
  cpSync(join(import.meta.dirname, 'format-1'), join(dirname(stateFolder(box)), '7'), { recursive: true });
  await box.ok('kill-server');
  expect(await box.ok('snapshot', 'restore', '7')).toBe('OK restored windows=1 workspaces=2 panels=3\n');
  const [window] = await outline(box);
  expect(window.name).toBe('sample');
  const surface_id = window.workspaces[0].panes[0].surfaces[0].id;
  await box.waitForText({ surface_id }, new RegExp(`\\[Restored from .*\\n[\\s\\S]*${PROMPT}`));
  const numbers = Array.from({ length: 12_000 }, (_, index) => `${index + 1}\n`).join('');
  expect(await allText(box, surface_id)).toContain(`${numbers}red 漢字 e\u0301\n`);
  expect((await box.call('surface.commands', { surface_id })).commands).toHaveLength(2);
  expect(await box.ok('list-workspaces')).toContain('second');
  expect(await box.ok('buffer', 'get', '--name', 'note')).toContain('a buffer');
});

test.for(['while the server runs', 'while none runs'])(
  'when terminal.saveScrollback is turned off %s, no scrollback stays on disk',
  async (when, t) => {
    const box = sandbox(t);
    const root = join(box.home, '.programa/saved');
    const holdingText = () =>
      readdirSync(root, { recursive: true })
        .map((name) => join(root, name))
        .filter((path) => statSync(path).isFile() && readFileSync(path, 'utf8').includes('=confidential'));
    const print = async ({ surface_id }) => echo(box, surface_id, 'confidential');
    const otherSocket = join(box.home, 'other');
    box.adoptServer(otherSocket);
    await box.ok('--socket', otherSocket, 'new', '-d', 'sh', '-c', 'echo "="confidential; exec cat');
    await box.ok('--socket', otherSocket, 'wait-surface', '--pattern', 'confidential');
    await box.ok('--socket', otherSocket, 'kill-server');
    await box.start();
    await print(await box.call('surface.current', {}));
    await box.call('buffer.set', { text: '=confidential' });
    for (const opened of [await box.call('surface.create', {}), await box.call('workspace.create', {})]) {
      await print(opened);
      await box.call('surface.close', { surface_id: opened.surface_id, cascade: true });
    }
    await expect.poll(() => holdingText().length).toBeGreaterThanOrEqual(4);

    if (when === 'while none runs') await box.ok('kill-server');
    box.write('.config/programa/settings.json', JSON.stringify({ terminal: { saveScrollback: false } }));
    if (when === 'while none runs') await box.start();
    await expect.poll(holdingText).toEqual([]);
    const later = await box.call('surface.create', {});
    await print(later);
    await box.call('surface.close', { surface_id: later.surface_id });
    expect((await box.call('snapshot.restore', {})).restored.panels).toBe(1);
    await box.ok('kill-server');
    expect(holdingText()).toEqual([]);
  },
);

test('output that was logged in format 1 is replayed', async (t) => {
  const box = sandbox(t);
  await box.start();
  cpSync(join(import.meta.dirname, 'format-1-output'), join(dirname(stateFolder(box)), '7'), { recursive: true });
  const { surface_id } = await box.call('snapshot.restore', { id: '7' });
  const numbers = Array.from({ length: 200 }, (_, index) => `${index + 1}\n`).join('');
  expect(await allText(box, surface_id)).toContain(`${numbers}red 漢\nresized\n`);
  expect(await notices(box)).toEqual([]);
});
