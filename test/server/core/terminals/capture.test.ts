import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.ts';

test('capturing a long history that must be wrapped takes about the memory of reading it', async (t) => {
  if (process.platform !== 'linux') t.skip();
  const box = sandbox(t, { settings: { 'terminal.scrollbackLines': 200_000 } });
  await box.ok('new', '-d', '-x', '200', '-y', '20', "seq -f '%0120.0f' 150000; echo end; exec cat");
  await box.waitForText({}, 'end');
  await box.call('pane.create', { direction: 'right' });
  const { server_pid } = await box.call('system.capabilities');
  const peak = () => Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server_pid}/status`, 'utf8'))?.[1]);

  const { text } = await box.call('surface.read_text', { scrollback: true });
  const afterReading = peak();
  const captured = await box.call('surface.capture', { start: '-' });
  expect(captured.text.replaceAll('\n', '') === text.replaceAll('\n', '')).toBe(true);
  expect(peak()).toBeLessThan(afterReading * 1.8);
});
