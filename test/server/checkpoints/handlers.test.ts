import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agentInRepository, filesIn } from './support.ts';

test('a turn is saved, previewed, reverted and undone from the command line, and goes with its workspace', async (t) => {
  const { box, repo, surface_id, workspace_id, hook } = await agentInRepository(t);
  const run = (...args) => box.ok('checkpoint', ...args, '--surface', surface_id);
  const atStart = filesIn(repo.path);
  await hook('turn_start');
  repo.write('file.txt', 'two\n');
  await hook('blocked');
  await hook('working');
  repo.write('deep/new', 'new\n');
  const atEnd = filesIn(repo.path);
  expect(await run('list')).toMatch(/^\d+ {2}\S+ {2}turn\n$/);
  expect(await run('revert', '--dry-run')).toBe('would restore file.txt\nwould delete deep/new\n');
  const [, undo] = /^restored file.txt\ndeleted deep\/new\nOK undo=(\d+)\n$/.exec(await run('revert'));
  expect(filesIn(repo.path)).toEqual(atStart);
  await run('revert', undo);
  expect(filesIn(repo.path)).toEqual(atEnd);
  await box.call('workspace.close', { workspace_id });
  await expect.poll(() => repo.git('for-each-ref', 'refs/programa')).toBe('');
});

test('over the limits nothing changes, and an earlier turn never stands in for the last', async (t) => {
  const { box, repo, surface_id, hook } = await agentInRepository(t);
  await hook('turn_start');
  const big = repo.write('big', Buffer.alloc(10 * 1024 * 1024 + 1));
  await expect(box.call('checkpoint.revert', { surface_id })).rejects.toThrow(/nothing was changed.*big is untracked/);
  rmSync(big);
  for (let index = 0; index <= 500; index++) repo.write(`many/${index}`, '');
  await hook('done');
  await hook('turn_start');
  expect(await box.call('checkpoint.list', { surface_id })).toMatchObject({
    checkpoints: [{ kind: 'turn' }],
    skipped_reason: '501 paths have changed, and the limit is 500',
  });
  rmSync(`${repo.path}/many/0`);
  await expect(box.call('checkpoint.revert', { surface_id })).rejects.toMatchObject({ code: 'invalid_state' });
  expect(Object.keys(filesIn(repo.path))).toHaveLength(501);
});
