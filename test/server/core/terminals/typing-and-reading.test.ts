import { expect, test } from 'vitest';
import { sharedServer } from '../../support.ts';

const api = sharedServer();

/** Makes the calls, and expects the program to have read exactly those bytes. */
async function expectTyped(t, calls, bytes) {
  const made = await api.script(t, `stty raw -echo; echo ready; head -c ${Buffer.byteLength(bytes)} | od -An -v -tx1`);
  await api.box.waitForText(made, 'ready');
  for (const [method, params] of calls) await api.call(method, { surface_id: made.surface_id, ...params });
  expect((await api.output(made)).replace(/ready|\s/g, '')).toBe(Buffer.from(bytes).toString('hex'));
}

test('text is typed, and LF and CR press Enter', (t) =>
  expectTyped(t, [['surface.send_text', { text: 'é\\n\ta\nb\rc' }]], 'é\\n\ta\rb\rc'));

test('keys have their names, in any case', (t) => {
  const keys = {
    ...{ Enter: '\r', return: '\r', tab: '\t', backtab: '\x1b[Z', 'shift-tab': '\x1b[Z', ESC: '\x1b', space: ' ' },
    ...{ backspace: '\x7f', del: '\x1b[3~', up: '\x1b[A', arrow_down: '\x1b[B', arrowleft: '\x1b[D', home: '\x1b[H' },
    ...{ page_up: '\x1b[5~', pagedown: '\x1b[6~', sigint: '\x03', eof: '\x04', sigtstp: '\x1a', sigquit: '\x1c' },
    ...{ 'ctrl+c': '\x03', 'Ctrl-A': '\x01' },
  };
  const calls = Object.keys(keys).map((key) => ['surface.send_key', { key }]);
  return expectTyped(t, calls, Object.values(keys).join(''));
});

test('read_text gives the screen, the history, the last lines or the colours', async (t) => {
  const made = await api.script(t, String.raw`seq 7; printf '\033[31mred\033[m\n'`, { rows: 4 });
  await api.exitCode(made);
  const { surface_id } = made;
  const read = async (params) => (await api.call('surface.read_text', { surface_id, ...params })).text;
  expect(await read({})).toBe('6\n7\nred');
  expect(await read({ scrollback: true })).toBe('1\n2\n3\n4\n5\n6\n7\nred');
  expect(await read({ lines: 5 })).toBe('4\n5\n6\n7\nred');
  expect(await read({ lines: 1, escapes: true })).toContain('31mred');
  await api.fails('invalid_params', 'surface.read_text', { surface_id, lines: 0 });
  await api.call('surface.clear_history', { surface_id });
  expect(await read({ scrollback: true })).toBe('6\n7\nred');
});
