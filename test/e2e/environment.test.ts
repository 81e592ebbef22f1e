import { expect, test } from 'vitest';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { attach, detach } from './support.ts';

const SHOW = 'echo "$DISPLAY|$SSH_CONNECTION|$MY_TOKEN"';

async function inNewPane(box: Sandbox): Promise<string> {
  const { surface_id } = await box.call('surface.create', {});
  return (await box.call('surface.run', { surface_id, command: SHOW })).output.trim();
}

test('new terminals get the display and login of the client that last attached', async (t) => {
  const box = sandbox(t, { env: { DISPLAY: ':0' } });
  await box.start();
  await detach(await attach(box, { env: { DISPLAY: ':10', SSH_CONNECTION: 'far 1 near 22', MY_TOKEN: 'a' } }));
  expect(await inNewPane(box)).toBe(':10|far 1 near 22|');
  expect(await box.ok('tmux', 'show-environment', 'DISPLAY')).toBe('DISPLAY=:10\n');

  await box.ok('tmux', 'set-environment', 'DISPLAY', ':5');
  await attach(box, { args: ['-r'], env: { DISPLAY: ':11' } });
  expect(await inNewPane(box)).toBe(':5|far 1 near 22|');

  await box.ok('tmux', 'set', '-ga', 'update-environment', 'MY_*');
  await attach(box, { env: { MY_TOKEN: 'b' } });
  expect(await inNewPane(box)).toBe(':0||b');
});

test("a new session's first terminal gets them too", async (t) => {
  const box = sandbox(t);
  await box.start();
  await box.open(['new', '-s', 'second'], { env: { DISPLAY: ':12' } });
  expect((await box.call('surface.run', { window_id: 'second', command: SHOW })).output).toBe(':12||\n');
});
