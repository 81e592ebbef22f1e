import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { afterATurn, numbered, submitted } from './support.ts';

const comment = { file_path: 'code.txt', start_line: 3, text: 'Why?' };

test('comments from the command line reach the agent as one message, in order, and are then forgotten', async (t) => {
  const { box, repo, surface_id, heard } = await afterATurn(t);
  const run = (...args) => box.ok('review', ...args, '--surface', surface_id);
  repo.write('file.txt', 'two\n');
  expect(await run('open')).toMatch(/^OK surface=surface:\d+ pane=pane:\d+ diffable_files=2\n$/);
  expect(await run('refresh')).toBe('OK files=2 diffable=2\n');
  await run('comment', 'add', `${repo.path}/file.txt`, '1', 'two\nlines\x1b');
  await run('comment', 'add', './code.txt', '7-9', 'Later');
  const [, id] = /^OK comment_id=(\S+)\n$/.exec(await run('comment', 'add', 'code.txt', '2', 'First'));
  await run('comment', 'edit', id, 'Sooner');
  expect(await run('comment', 'list')).toMatch(new RegExp(`^${id}  code.txt:2 — Sooner\n`));
  expect(await run('send', '--preamble', 'Fix')).toBe('OK sent_count=3\n');
  const lines = ['code.txt:2 — Sooner', 'code.txt:7-9 — Later', 'file.txt:1 — two lines'];
  await expect.poll(heard).toMatch(submitted('Fix \\(3\\):', '', ...lines));
  expect(await run('comment', 'list')).toBe('No comments\n');
});

test('a comment follows its lines, and goes stale when they change, once the agent rests', async (t) => {
  const { box, repo, surface_id, hook } = await afterATurn(t);
  await box.call('review.open', { surface_id });
  await box.call('review.comment.add', { surface_id, ...comment, end_line: 4 });
  const after = async (change, wanted) => {
    await hook('working');
    change();
    await hook('done');
    await expect.poll(() => box.call('review.comment.list', { surface_id })).toMatchObject({ comments: [wanted] });
  };
  await after(() => repo.write('code.txt', `new\n${numbered(9)}`), { start_line: 4, end_line: 5, is_stale: false });
  await after(() => repo.write('code.txt', numbered(9, 'other')), { start_line: 4, is_stale: true });
  await after(() => repo.write('code.txt', numbered(4)), { start_line: 3, is_stale: false });
  await after(() => rmSync(`${repo.path}/code.txt`), { is_stale: true });
});

test('comments outlast a send that is refused, and their pane', async (t) => {
  const { box, surface_id, hook, heard } = await afterATurn(t);
  const review = await box.call('review.open', { surface_id });
  expect((await box.call('review.open', { surface_id })).surface_id).toBe(review.surface_id);
  await box.call('review.comment.add', { surface_id, ...comment });
  await hook('blocked', { kind: 'permission' });
  await expect(box.call('review.send_comments', { surface_id })).rejects.toMatchObject({
    code: 'agent_awaiting_approval',
  });
  expect(heard()).toBe('');

  await box.call('surface.close', { surface_id: review.surface_id });
  expect((await box.call('buffer.get', {})).text).toContain('code.txt:3 — Why?');
  expect(JSON.stringify(await box.call('notification.list', {}))).toContain('Review comments were not sent');
  await box.call('review.open', { surface_id });
  expect((await box.call('review.comment.list', { surface_id })).comments).toMatchObject([comment]);
});

test('each refusal names its cause', async (t) => {
  const { box, repo, surface_id } = await afterATurn(t);
  const refusal = (name, params) =>
    box.call(name, { surface_id, ...params }).catch(({ code, message }) => `${code}: ${message}`);
  expect(await refusal('review.refresh')).toMatch(/^not_found: .* has no review pane/);
  const outside = await box.call('workspace.create', { cwd: box.home });
  expect(await refusal('review.open', { surface_id: outside.surface_id })).toMatch(/^unavailable: .* not in a git/);
  await box.call('review.open', { surface_id });
  const add = (more) => refusal('review.comment.add', { ...comment, ...more });
  expect(await add({ file_path: '../.bashrc' })).toMatch(/^not_found: .* has no changes/);
  expect(await add({ end_line: 10 })).toBe('invalid_params: code.txt ends at line 9');
  expect(await add({ end_line: 2 })).toMatch(/^invalid_params: end_line/);
  expect(await add({ text: ' ' })).toMatch(/^invalid_params: text/);
  expect(await refusal('review.comment.remove', { comment_id: 'x' })).toMatch(/^not_found/);

  const shell = { surface_id: (await box.call('workspace.create', { cwd: repo.path })).surface_id };
  await box.waitForText(shell, 'ready>');
  await box.call('review.open', shell);
  await add(shell);
  expect(await refusal('review.send_comments', shell)).toMatch(/^invalid_state: .*shell/);
});
