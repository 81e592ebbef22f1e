import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.ts';
import { sharedServer, UNKNOWN_ID } from '../../support.ts';
import { attachViewer } from '../../viewer.ts';

const api = sharedServer();
const list = async ({ window_id }) => (await api.call('notification.list', { window_id })).notifications;
const notify = ({ surface_id }, body = '') => api.call('notification.create', { surface_id, body });
const unread = async (made) => (await list(made)).filter(({ is_read }) => !is_read).map(({ body }) => body);

/** A window with the tabs `one`, which is selected, and `two`. */
async function tabs(t) {
  const one = await api.window(t, { argv: ['cat'] });
  return { one, two: await api.call('surface.create', { surface_id: one.surface_id, argv: ['cat'] }) };
}

test('notifications list newest first, name a renamed tab, and can be read and removed', async (t) => {
  const { one, two } = await tabs(t);
  const { window_id, workspace_id, surface_id } = two;
  const { notification_id } = await notify(one, 'first');
  await api.call('tab.action', { surface_id, action: 'rename', title: 'api' });
  await api.call('notification.create_for_target', { workspace_id, surface_id, title: 'Done', subtitle: 's' });
  expect(await list(one)).toMatchObject([
    { workspace_id, surface_id, title: 'Done — api', subtitle: 's', body: '', is_read: false },
    { id: notification_id, title: 'Notification', body: 'first' },
  ]);
  expect(await api.call('notification.list', { window_id, limit: 1 })).toMatchObject({ nextOffset: 1 });
  expect(await api.call('notification.list', { window_id, limit: 1, offset: 1 })).not.toHaveProperty('nextOffset');
  expect(await api.call('notification.mark_read', { notification_id })).toEqual({ marked: 1 });
  expect(await unread(one)).toEqual(['']);
  await api.call('notification.dismiss', { notification_id });
  for (const name of ['dismiss', 'mark_read'])
    await api.fails('not_found', `notification.${name}`, { notification_id });
  await api.fails('not_found', 'notification.clear', { workspace_id: UNKNOWN_ID });

  const other = await api.window(t, { argv: ['cat'] });
  await notify(other);
  expect(await api.call('notification.clear', { workspace_id })).toMatchObject({ workspace_id, cleared: 1 });
  expect(await list(other)).toHaveLength(1);
  await api.call('notification.clear');
  expect(await list(other)).toEqual([]);
});

test("focus and mark_read read a surface's notifications, and a script's typing does not", async (t) => {
  const { one, two } = await tabs(t);
  await notify(one, 'one');
  await notify(two, 'two');
  await api.call('surface.send_text', { surface_id: one.surface_id, text: 'x' });
  await api.call('surface.focus', { surface_id: two.surface_id });
  expect(await unread(one)).toEqual(['one']);
  await api.call('tab.action', { surface_id: one.surface_id, action: 'mark_read' });
  expect(await unread(one)).toEqual([]);
  await notify(one);
  await api.call('workspace.action', { workspace_id: one.workspace_id, action: 'mark_read' });
  expect(await unread(one)).toEqual([]);
});

test('a client is told, and its typing reads what came', async (t) => {
  const { one, two } = await tabs(t);
  const viewer = await attachViewer(api.box, one.window_id);
  await notify(one, 'one');
  await notify(two, 'two\x1b\n!');
  await viewer.shows(one.workspace_id, { unread: true, unreadCount: 2, notification: 'two !' });
  expect(viewer.sent('notification')).toMatchObject([
    { inView: true, notification: { body: 'one', windowId: one.window_id } },
    { inView: false, notification: { body: 'two !', surfaceId: two.surface_id } },
  ]);
  viewer.paste(one.surface_id, 'x');
  await viewer.shows(one.workspace_id, { unreadCount: 1 });
  expect(viewer.state().layout.panes[0].tabs).toMatchObject([{ unread: false }, { unread: true }]);
  expect((await viewer.client.call('client.notifications')).notifications).toMatchObject([
    { isRead: false },
    { isRead: true },
  ]);
});

test('a notification moves with its tab, outlives it, and goes with its workspace', async (t) => {
  const { one, two } = await tabs(t);
  await notify(two, 'two');
  const { workspace_id } = await api.call('pane.break', { surface_id: two.surface_id });
  await api.call('surface.create', { workspace_id, argv: ['cat'] });
  await api.call('surface.close', { surface_id: two.surface_id });
  expect(await list(one)).toMatchObject([{ workspace_id, surface_id: null, is_read: false }]);
  await api.call('workspace.select', { workspace_id });
  expect(await unread(one)).toEqual([]);
  await api.call('workspace.close', { workspace_id });
  expect((await api.call('notification.list')).notifications).toEqual([]);
});

test('a noisy tab pushes out only its own notifications', async (t) => {
  const { one, two } = await tabs(t);
  await notify(one, 'quiet');
  for (let n = 0; n < 120; n++) await notify(two, `${n}`);
  const bodies = await unread(one);
  expect([bodies.length, bodies[0], bodies.at(-1)]).toEqual([101, '119', 'quiet']);
});

test('BEL and OSC 9, 99 and 777 notify from a pane that nobody sees, and name it', async (t) => {
  const sequences = String.raw`\a\033]9;nine\a\033]777;notify;Seven;text\033\\\033]99;;Kitty\033\\\033]9;4;1;60\a`;
  const made = await api.script(t, `printf '${sequences}'`);
  await api.exitCode(made);
  expect((await list(made)).reverse()).toMatchObject([
    { title: 'sh', body: 'Bell', surface_id: made.surface_id },
    { title: 'sh', body: 'nine' },
    { title: 'Seven', subtitle: 'sh', body: 'text' },
    { title: 'Kitty', subtitle: 'sh' },
  ]);
  expect((await api.call('workspace.sidebar_state', { workspace_id: made.workspace_id })).progress.value).toBe(0.6);
});

test('a sequence that is wrapped to pass through tmux counts, and leaves no text', async (t) => {
  const wrapped = (inner: string) => String.raw`\033Ptmux;${inner.replaceAll('\\033', '\\033\\033')}\033\\`;
  const sequences = [String.raw`\033]9;nine\a`, String.raw`\033]777;notify;Seven;text\033\\`].map(wrapped);
  const made = await api.script(t, `printf 'a${sequences.join('')}b'`);
  expect(await api.output(made)).toBe('ab');
  expect((await list(made)).reverse()).toMatchObject([{ body: 'nine' }, { title: 'Seven', body: 'text' }]);
});

test('an OSC 99 query is answered', async (t) => {
  const made = await api.script(
    t,
    String.raw`stty raw -echo; printf '\033]99;i=7:p=?;\033\\'; head -c 15 | tr '\033' E`,
  );
  expect(await api.output(made)).toBe('E]99;i=7:p=?;p=');
});

test('binary data and endless notifications make only a few', async (t) => {
  const binary = await api.script(t, `cat ${api.box.write('binary', randomBytes(2 << 20))}`);
  const flood = await api.script(t, `cat ${api.box.write('flood', '\x1b]9;again\x07'.repeat(50_000))}`);
  await api.exitCode(binary);
  await api.exitCode(flood);
  expect((await list(binary)).filter(({ body }) => body === 'Bell')).toHaveLength(1);
  expect((await list(flood)).length).toBeLessThan(30);
});

test('a bell in the pane that the person is typing in is only a bell', async (t) => {
  const made = await api.script(t, String.raw`read line; printf '\a'`);
  const viewer = await attachViewer(api.box, made.window_id);
  viewer.paste(made.surface_id, '\r');
  await expect.poll(() => viewer.sent('bell')).toHaveLength(1);
  expect(await list(made)).toEqual([]);
});

test('notifications.command gets the text in variables, and never runs it', async (t) => {
  const variables = ['TITLE', 'SUBTITLE', 'BODY'].map((name) => `"$PROGRAMA_NOTIFICATION_${name}"`).join(' ');
  const box = sandbox(t, { settings: { notifications: { command: `printf '%s|' ${variables} > got` } } });
  await box.start();
  await box.call('notification.create', {
    title: '$(touch ran)',
    subtitle: '"; touch ran; "',
    body: 'a\0\n`touch ran`',
  });
  await expect
    .poll(() => readFileSync(join(box.home, 'got'), 'utf8'))
    .toBe('$(touch ran)|"; touch ran; "|a\n`touch ran`|');
  expect(existsSync(join(box.home, 'ran'))).toBe(false);
});
