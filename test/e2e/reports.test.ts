import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

test("a change to one row reaches the person's screen, and their typing reads a notification", async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  const { workspace_id } = await box.call('workspace.create', { argv: ['cat'], title: 'before' });
  await host.waitForText('before');
  await box.call('workspace.rename', { workspace_id, title: 'after' });
  await host.waitForText('after');

  await box.call('notification.create', {});
  host.type('x');
  await expect.poll(() => box.call('notification.list')).toMatchObject({ notifications: [{ is_read: true }] });
});
