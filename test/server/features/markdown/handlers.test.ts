import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedServer } from '../../support.ts';
import { attachViewer } from '../../viewer.ts';

const api = sharedServer();
const documentOf = async ({ surface_id }) => (await api.call('client.document', { surface_id })).document;

async function open(t, name, content) {
  const source = await api.window(t);
  const path = api.box.write(name, content);
  return {
    source,
    path,
    opened: await api.call('markdown.open', { path: `~/${name}`, surface_id: source.surface_id }),
  };
}

test('it opens beside its source, as a surface like any other', async (t) => {
  const { source, path, opened } = await open(t, 'plan.md', '# Plan');
  const { surface_id } = opened;
  expect(opened).toMatchObject({ path, source_surface_id: source.surface_id, target_pane_id: opened.pane_id });
  expect(await api.surface(opened)).toMatchObject({ type: 'markdown', title: 'plan.md', pid: null, focused: false });
  expect((await api.call('surface.health', { surface_id })).surfaces[1]).toMatchObject({
    type: 'markdown',
    running: true,
  });
  expect((await api.call('client.preview', { surface_id })).panes[0].markdown).toBe('# Plan');
  expect((await api.call('client.running', { surface_ids: [surface_id] })).programs).toEqual([]);
  await api.call('surface.move', { surface_id, pane_id: source.pane_id });
  const saved = await api.call('layout.save', { surface_id, name: 'mixed' });
  expect(JSON.parse(readFileSync(saved.path, 'utf8')).layout.pane.surfaces).toHaveLength(1);
  await api.call('surface.split', { surface_id, direction: 'down' });
  await api.call('surface.close', { surface_id });
  expect(await api.surface(opened)).toBeUndefined();
});

test('the methods of terminals refuse it', async (t) => {
  const { surface_id } = (await open(t, 'plan.md', '# Plan')).opened;
  const needed = { send_text: { text: 'x' }, send_key: { key: 'enter' }, report_pwd: { path: '/tmp' } };
  for (const name of ['send_text', 'send_key', 'read_text', 'capture', 'clear_history', 'respawn', 'report_pwd']) {
    expect((await api.fails('invalid_params', `surface.${name}`, { surface_id, ...needed[name] })).message).toMatch(
      /not a terminal/,
    );
  }
});

test.for([
  ['a BOM and CRLF', Buffer.from('\ufeff# é\r\nb')],
  ['UTF-16LE', Buffer.from('\ufeff# é\r\nb', 'utf16le')],
  ['UTF-16BE', Buffer.from('\ufeff# é\nb', 'utf16le').swap16()],
])('it reads %s', async ([, bytes], t) => {
  expect((await documentOf((await open(t, 'saved.md', bytes)).opened)).text).toBe('# é\nb');
});

test('what cannot be shown is refused, and no pane opens', async (t) => {
  const { surface_id } = await api.window(t);
  const { box } = api;
  execFileSync('mkfifo', [join(box.home, 'pipe')]);
  for (const [code, path, words] of [
    ['not_found', '~/absent.md', 'no such file'],
    ['invalid_params', 'plan.md', 'absolute'],
    ['invalid_params', box.write('old.md', Buffer.from('#\né', 'latin1')), 'line 2: not UTF-8'],
    ['invalid_params', '~/pipe', 'not a regular file'],
    ['invalid_params', '~', 'not a regular file'],
    ['invalid_params', box.write('image.png', Buffer.from([0x89, 0x50, 0, 0])), 'not a text file'],
    ['invalid_params', box.write('huge.md', 'x'.repeat(2 ** 20 + 1)), 'over 1 MiB'],
    ['invalid_params', box.write('long.md', 'x\n'.repeat(20_001)), 'over 20,000 lines'],
    // Root may read anything.
    ...(process.getuid() ? [['permission_denied', box.write('secret.md', 'x', 0o200), 'no permission']] : []),
  ]) {
    expect((await api.fails(code, 'markdown.open', { surface_id, path })).message).toContain(words);
  }
  expect((await api.call('pane.list', { surface_id })).panes).toHaveLength(1);
});

test('it follows a file that is written, replaced, deleted and made again', async (t) => {
  const { path, opened } = await open(t, 'notes/live.md', 'one');
  const shows = (text, problem = null) => expect.poll(() => documentOf(opened)).toMatchObject({ text, problem });
  api.box.write('notes/live.md', 'two');
  await shows('two');
  renameSync(api.box.write('draft', 'three'), path);
  await shows('three');
  rmSync(join(path, '..'), { recursive: true });
  await shows('three', 'no such file');
  api.box.write('notes/live.md', 'four');
  await shows('four');
});

test.for([[[]], [['open']]])('programa markdown %s', async ([words], t) => {
  const { surface_id } = await api.window(t);
  const path = api.box.write('cli.md', 'text');
  const printed = await api.box.ok('markdown', ...words, path, '--direction', 'down', '--surface', surface_id);
  expect(printed.trim().replace(/:\d+/g, '')).toBe(`OK surface=surface pane=pane path=${path}`);
});

test('a workspace that has only a document is still shown', async (t) => {
  const { source, opened } = await open(t, 'plan.md', '# Plan');
  const viewer = await attachViewer(api.box, source.window_id);
  await api.call('surface.close', { surface_id: source.surface_id });
  await viewer.shows(opened.workspace_id, { title: 'plan.md', tabCount: 1, locations: [] });
});
