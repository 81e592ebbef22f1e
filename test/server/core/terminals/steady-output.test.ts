import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Pty } from '../../../../src/server/core/terminals/pty.ts';
import { SteadyOutput } from '../../../../src/server/core/terminals/steady-output.ts';

/** A real terminal that is hidden, and has printed in each of several rounds. Only the rounds' clock is ours. */
async function steady() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  const output = new SteadyOutput();
  const seen = { text: '' };
  const terminal = { vt: { watched: false }, feed: { isFollowed: false }, pty: undefined };
  const onData = (bytes: Uint8Array) => {
    seen.text += Buffer.from(bytes).toString();
    output.noteRead(terminal, bytes.length);
  };
  const pty = new Pty({
    file: 'cat',
    args: [],
    env: { PATH: process.env.PATH },
    cwd: '/',
    cols: 80,
    rows: 24,
    onData,
    onExit() {},
  });
  terminal.pty = pty;
  const tty = openSync(pty.tty, constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
  onTestFinished(async () => {
    vi.useRealTimers();
    closeSync(tty);
    await pty.hangUp();
  });
  const print = (text: string) => writeSync(tty, text);
  const turn = () => new Promise(setImmediate);
  const arrives = async (text: string) => {
    for (const end = Date.now() + 20_000; !seen.text.includes(text) && Date.now() < end; ) await turn();
    expect(seen.text).toContain(text);
  };
  for (let round = 0; round < 4; round++) {
    print(`frame ${round};`);
    await arrives(`frame ${round};`);
    vi.advanceTimersByTime(250);
  }
  print('waiting;');
  for (let turns = 0; turns < 100; turns++) await turn();
  expect(seen.text).not.toContain('waiting;');
  return { output, terminal, pty, seen, print, arrives };
}

test('steady output is read in the next round, or before a request', async () => {
  const { output, seen, print } = await steady();
  vi.advanceTimersByTime(250);
  expect(seen.text).toContain('waiting;');
  print('asked for;');
  vi.advanceTimersByTime(20);
  output.catchUp();
  expect(seen.text).toContain('asked for;');
});

test.for<[string, (pane: Awaited<ReturnType<typeof steady>>) => unknown]>([
  ['it gets input', ({ pty }) => pty.write(Buffer.from('k'))],
  [
    'it comes into view',
    ({ terminal }) => Object.assign(terminal.vt, { watched: true }) && vi.advanceTimersByTime(250),
  ],
  [
    'someone follows it',
    ({ terminal }) => Object.assign(terminal.feed, { isFollowed: true }) && vi.advanceTimersByTime(250),
  ],
  ['it prints a lot', ({ print }) => print('x'.repeat(9000)) && vi.advanceTimersByTime(250)],
  ['it has paused', () => vi.advanceTimersByTime(500)],
])('output is read at once again when %s', async ([, change]) => {
  const pane = await steady();
  change(pane);
  pane.print('at once;');
  await pane.arrives('at once;');
  vi.advanceTimersByTime(1000);
  expect(vi.getTimerCount(), 'nothing polls a quiet terminal').toBe(0);
});
