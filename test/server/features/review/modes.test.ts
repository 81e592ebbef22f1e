import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { afterATurn, numbered, submitted } from './support.ts';

async function scene(t) {
  const made = await afterATurn(t);
  const { box, surface_id } = made;
  /** Each file's added and removed lines. */
  const changes = async (mode = undefined) => {
    const review = await box.call('review.open', { surface_id, mode });
    const { files } = await box.call('client.review_diff', { surface_id: review.surface_id });
    const changed = ({ hunks }) => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] !== ' ');
    return Object.fromEntries(files.map((file) => [file.path, changed(file)]));
  };
  const close = async () =>
    box.call('surface.close', { surface_id: (await box.call('review.open', { surface_id })).surface_id });
  return { ...made, changes, close, run: (...args) => box.ok('review', ...args, '--surface', surface_id) };
}

test('it opens on the whole task, and the last turn is only that turn, committed or not', async (t) => {
  const { repo, hook, changes } = await scene(t);
  repo.git('switch', '-c', 'topic');
  repo.write('.gitignore', 'secret\n');
  repo.write('secret', 'was ignored\n');
  repo.git('add', '.');
  repo.git('commit', '-m', 'Code');
  repo.write('earlier.txt', 'loose\n');
  await hook('turn_start');
  repo.write('code.txt', numbered(10));
  repo.git('commit', '-am', 'More');
  repo.write('.gitignore', '');
  rmSync(join(repo.path, 'file.txt'));
  await hook('done');
  expect(Object.keys(await changes())).toEqual(['.gitignore', 'code.txt', 'earlier.txt', 'file.txt', 'secret']);
  expect(await changes('turn')).toEqual({ '.gitignore': ['-secret'], 'code.txt': ['+line 10'], 'file.txt': ['-one'] });
  expect((await changes('task'))['code.txt']).toHaveLength(10);
});

test('what is new counts from what the last review showed, and leaves out what the base brought', async (t) => {
  const { box, repo, surface_id, changes, close } = await scene(t);
  repo.git('switch', '-c', 'topic');
  repo.write('undone.txt', 'soon gone\n');
  expect(Object.keys(await changes('new'))).toEqual(['code.txt', 'undone.txt']);
  const review = await box.call('review.open', { surface_id });
  repo.write('file.txt', 'never shown\n');
  await box.call('surface.close', { surface_id: review.surface_id });
  expect(await changes('new')).toEqual({ 'file.txt': ['-one', '+never shown'] });
  await close();

  repo.git('switch', 'main');
  repo.write('base.txt', 'base\n');
  repo.git('add', 'base.txt');
  repo.git('commit', '-m', 'On the base');
  repo.git('switch', '-C', 'topic');
  repo.write('code.txt', numbered(10));
  rmSync(join(repo.path, 'undone.txt'));
  repo.git('add', '.');
  repo.git('commit', '-m', 'Work');
  repo.git('gc', '--prune=now');
  expect(await changes('new')).toEqual({ 'code.txt': ['+line 10'], 'undone.txt': ['-soon gone'] });
});

test('every kind of change can be remembered as reviewed', async (t) => {
  const { repo, changes, close } = await scene(t);
  repo.write('moved', numbered(20));
  repo.write('trailing', 'space \n');
  repo.git('add', 'moved', 'trailing');
  repo.git('commit', '-m', 'More');
  repo.git('config', 'apply.whitespace', 'error');
  repo.git('mv', 'moved', 'é "here"');
  rmSync(join(repo.path, 'trailing'));
  symlinkSync('file.txt', join(repo.path, 'trailing'));
  const added = { image: Buffer.from([0, 1]), latin: Buffer.from([0xe9]), empty: '', 'z crlf': 'one \r\n' };
  for (const [name, content] of Object.entries(added)) repo.write(name, content);
  await close();
  repo.write('z crlf', 'one \r\ntwo\r\n');
  expect(await changes('new')).toEqual({ 'z crlf': ['+two\r'] });
});

test('a comment on the whole is sent first, and sending ends the review', async (t) => {
  const { run, heard, changes } = await scene(t);
  await run('open');
  await run('comment', 'add', 'code.txt', '2', 'Here');
  await run('comment', 'overall', 'Add a test');
  await run('send');
  await expect
    .poll(heard)
    .toMatch(submitted('Code review comments \\(2\\):', '', 'Overall — Add a test', 'code.txt:2 — Here'));
  expect(await changes('new')).toEqual({});
});

test('a viewed mark outlasts its pane, and clears when the file changes', async (t) => {
  const { box, repo, surface_id, run, close } = await scene(t);
  repo.write('image', Buffer.from([0, 1]));
  await run('open');
  for (const path of ['code.txt', 'image']) await run('viewed', path);
  await close();
  const { files } = await run('open').then(() => box.call('review.file.list', { surface_id }));
  expect(files).toMatchObject([{ viewed: true }, { viewed: true }]);
  repo.write('image', Buffer.from([0, 2]));
  await run('refresh');
  expect(await run('files')).toBe('code.txt  added  +9 -0  1-9  [viewed]\nimage  added  +0 -0\n');
  const late = box.call('review.file.mark', { surface_id, file_path: 'image', file_id: files[1].file_id });
  await expect(late).rejects.toMatchObject({ code: 'stale' });
  await run('viewed', 'code.txt', '--clear');
  expect(await run('files')).not.toContain('viewed');
});

test('a review that is opened to be read takes the full width, and leaves the agent its own', async (t) => {
  const { box, surface_id, workspace_id } = await scene(t);
  const widths = async () => (await box.call('pane.list', { workspace_id })).panes.map(({ columns }) => columns);
  const [full] = await widths();
  await box.call('review.open', { surface_id, focus: true });
  expect(full).toBeGreaterThan(0);
  expect(await widths()).toEqual([full, full]);
});
