import { expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.ts';
import { firstSurface, type } from '../shell/support.ts';

const SET_TITLE = String.raw`printf '\033]0;mine\007'`;

async function started(t) {
  const box = sandbox(t);
  await box.start();
  return { box, surface: () => firstSurface(box) };
}

test('a program that starts late and prints nothing still names its tab', async (t) => {
  const { box, surface } = await started(t);
  await type(box, 'sleep 0.6; cat\n');
  await expect.poll(surface).toMatchObject({ title: 'cat' });
});

test('a title that was set for such a program stays until the next one', async (t) => {
  const { box, surface } = await started(t);
  await type(box, `${SET_TITLE}; sleep 0.6; (cd /usr; exec cat)\n`);
  await expect.poll(surface).toMatchObject({ current_directory: '/usr' });
  expect((await surface()).title).toBe('mine');
  await box.call('surface.send_key', { key: 'ctrl+c' });
  await expect.poll(surface).toMatchObject({ title: 'bash' });
});

test('a program keeps its title under the next server', async (t) => {
  const { box, surface } = await started(t);
  await type(box, `${SET_TITLE}; read -r; cd /usr; read -r\n`);
  await expect.poll(surface).toMatchObject({ title: 'mine' });
  await box.ok('restart-server');
  await type(box, 'go on\n');
  await expect.poll(surface).toMatchObject({ current_directory: '/usr' });
  expect((await surface()).title).toBe('mine');
});

test("a spinner is left out of a tab's title, and stays in tmux's", async (t) => {
  const { box, surface } = await started(t);
  await type(box, `${SET_TITLE.replace('mine', '⠙ Fix it')}; cat\n`);
  await expect.poll(surface).toMatchObject({ title: 'Fix it' });
  expect(await box.ok('tmux', 'display', '-p', '#{pane_title}')).toBe('⠙ Fix it\n');
});
