import { expect, test } from 'vitest';
import { PROMPT, sandbox } from '../support/sandbox.ts';
import { expectCopied, waitForLive, withRows } from './copy-support.ts';

const bound = (tmuxBindings) => ({ settings: { shortcuts: { tmuxBindings } } });
const order = async (box) =>
  (await box.call('pane.list', {})).panes.map(({ ref, focused }) => ref.at(-1) + (focused ? '*' : '')).join(' ');

test('commands in the settings take keys, beside the defaults and without a warning', async (t) => {
  const box = sandbox(
    t,
    bound({
      'prefix |': 'split-window -h -c "#{pane_current_path}"',
      'prefix l': 'select-pane -R',
      'root alt+h': 'select-pane -L',
      'prefix "': null,
    }),
  );
  const host = await box.open();
  host.press('C-b', '|', 'C-b', '"', 'C-b', '%');
  await expect.poll(() => order(box)).toBe('1 2 3*');
  host.press('M-h', 'M-h', 'C-b', 'l');
  await expect.poll(() => order(box)).toBe('1 2* 3');
  expect(host.screen).not.toContain('settings.json');
  host.press('C-b');
  // A key without the prefix does not hide the one after it.
  await host.waitForText(/← l ↑ ↓ +Move/);
  host.press('?');
  await host.waitForText(/\| +Split right[\s\S]*Without the prefix/);
});

test('a binding can press keys in copy mode, and one that starts a process repeats', async (t) => {
  const bindings = {
    'prefix /': 'copy-mode ; send-keys ?',
    'prefix e': { command: 'run-shell "sleep 0.6" ; send-keys +', repeat: true },
  };
  const { box, host } = await withRows(t, 50, bound(bindings));
  host.type('\x02/row-7\rVy');
  await expectCopied({ box, host }, 'row-7.\n');
  host.type('\x02ee');
  await host.waitForText(`${PROMPT} ++`);
});

test("copy mode's keys can be bound, but not those of a search that is being typed", async (t) => {
  const bindings = { 'copy-mode-vi v': 'send-keys -X begin-selection', 'copy-mode-vi w': 'send -X cursor-up' };
  const { box, host } = await withRows(t, 50, bound({ ...bindings, 'copy-mode-vi q': null }));
  host.type('\x02[q?row-40\rv2wy');
  await expectCopied({ box, host }, 'row-38.\nrow-39.\nr');
  await waitForLive(host);
});
