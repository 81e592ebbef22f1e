import { expect, test } from 'vitest';
import { PROMPT } from '../../../support/sandbox.ts';
import { SHELLS, shellBox } from './support.ts';

/** Waits for the test's leave, and then throws away whatever has been typed. */
const DRAIN = `sh -c 'until [ -e ~/go ]; do sleep 0.05; done; saved=$(stty -g); stty -icanon min 0 time 1; cat >/dev/null; stty $saved'`;

test.for(SHELLS)('what is sent to a starting %s runs once and in order, after its prompt', async (shell, t) => {
  const box = shellBox(t, shell, { rc: DRAIN });
  await box.ok('new', '-d');
  expect(await box.call('surface.send_text', { text: 'echo 1 >>log\n' })).toMatchObject({ queued: true });
  await box.call('surface.paste', { text: 'echo 2 >>log' });
  await box.call('surface.send_key', { key: 'enter' });
  await box.call('surface.send_keys', { keys: ['echo 3 >>log', 'Enter'] });
  box.write('go', '');
  expect((await box.call('surface.run', { command: 'cat log' })).output).toBe('1\n2\n3\n');
});

test('it follows the command that the terminal was opened with', async (t) => {
  const box = shellBox(t, 'bash', { rc: DRAIN });
  await box.ok('new', '-d');
  box.write('.config/programa/layouts/six.json', '{"layout": {"pane": {"surfaces": [{"command": "n=6"}]}}}');
  const { workspace_id } = await box.call('layout.apply', { name: 'six' });
  await box.call('surface.send_text', { workspace_id, text: 'echo got-$((n * 7))\n' });
  box.write('go', '');
  await box.waitForText({ workspace_id }, 'got-42');
});

test('a question of the start-up files can be answered', async (t) => {
  const box = shellBox(t, 'bash', { rc: 'read -p "Update? [Y/n] " answer; echo "answered $answer"' });
  await box.ok('new', '-d');
  await box.waitForText({}, 'Update?');
  await box.call('surface.send_text', { text: 'n\n' });
  await box.waitForText({}, `answered n\n${PROMPT}`);
});
