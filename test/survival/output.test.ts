import { readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import {
  allText,
  capabilities,
  crash,
  echo,
  killAll,
  notices,
  replaced,
  saved,
  seeded,
  shellPid,
  someWork,
  stateFolder,
} from './support.ts';

/** Its lines end in the middle of a colour. It stops at a line of input. */
const COUNTER = `
  let n = 0;
  process.stdout.write('\\x1b[3');
  const timer = setInterval(() => process.stdout.write('1mline ' + ++n + '\\n\\x1b[3'), 20);
  process.stdin.once('data', () => { clearInterval(timer); console.log('9mtotal ' + n); });`;

test('20 kills beside numbered lines lose at most two, and repeat none', { timeout: 240_000 }, async (t) => {
  const box = sandbox(t);
  await box.start();
  const argv = ['sh', '-c', 'stty -echo; exec "$@"', 'sh', process.execPath, '-e', COUNTER];
  const { surface_id } = await box.call('workspace.create', { argv });
  await box.waitForText({ surface_id }, 'line');
  const random = seeded(20);
  for (let round = 0; round < 20; round++) {
    await delay(100 + random() * 300);
    await crash(box);
    await box.call('system.ping', {});
  }
  await box.call('surface.send_text', { surface_id, text: '\n' });
  const total = Number(/total (\d+)/.exec(await box.waitForText({ surface_id }, /total \d+/))[1]);
  const numbers = (await allText(box, surface_id)).match(/(?<=^line )\d+$/gm).map(Number);
  expect(numbers).toEqual([...new Set(numbers)].sort((a, b) => a - b));
  expect(total - numbers.length).toBeLessThanOrEqual(2);
});

test('output that is replayed after a crash answers no query, and copies and announces nothing', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  const effects = String.raw`\033[6n\033]52;c;Y29waWVk\007\033]777;notify;once;only\007`;
  // The output comes after the save that opening the pane leads to, and so is only in the log.
  const script = `stty raw -echo; until [ -e go ]; do sleep 0.05; done; printf '${effects}printed'; exec cat -v`;
  const { surface_id } = await box.call('surface.split', { direction: 'down', argv: ['sh', '-c', script] });
  await box.call('surface.focus', { surface_id });
  await saved(box, `"focusedPaneId":"${(await box.call('surface.current', {})).pane_id}"`, /^state\.json$/);
  box.write('go', '');
  await box.waitForText({ surface_id }, 'printed^[[1;1R');
  await saved(box, '"once"', /^state\.json$/);
  await saved(box, 'printed', /\.output$/);
  const { buffers } = await box.call('buffer.list', {});
  await crash(box);

  host.type('typed');
  expect((await box.waitForText({ surface_id }, 'typed')).trim()).toBe('printed^[[1;1Rtyped');
  expect((await notices(box)).filter((notice) => notice.startsWith('once'))).toHaveLength(1);
  expect((await box.call('buffer.list', {})).buffers).toEqual(buffers);
});

test('the last output before everything is killed is restored', async (t) => {
  const box = sandbox(t);
  const { ids, shells } = await someWork(box);
  await echo(box, ids[0], 'the-last-words');
  await killAll(box, shells);
  await box.open();
  expect(await allText(box, ids[0])).toContain('=the-last-words');
  expect(await notices(box)).toEqual([]);
});

test('a flood leaves no more on disk than its history', async (t) => {
  const box = sandbox(t, { settings: { terminal: { scrollbackLines: 1000 } } });
  await box.start();
  const argv = ['sh', '-c', 'yes "$(printf %0150d 0)" | head -n 150000; echo ended; exec cat'];
  await box.waitForText(await box.call('workspace.create', { argv }), 'ended');
  const folder = stateFolder(box);
  const bytes = () => readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  await expect.poll(bytes).toBeLessThan(1_500_000);
});

/** Where the first entry of a journal ends. */
function firstEntryEnd(path: string): number {
  const bytes = readFileSync(path);
  const start = bytes.indexOf('\n') + 1;
  return start + 12 + bytes.readUInt32LE(start) + bytes.readUInt32LE(start + 4);
}

test.for([
  ['in half', (path) => statSync(path).size >> 1],
  ['between two entries', firstEntryEnd],
  ['to nothing', () => 0],
])('a crash after a journal was cut %s says what was lost', async ([, length], t) => {
  const box = sandbox(t);
  const { ids, shells } = await someWork(box);
  await saved(box, 'line-400\n', /\.journal$/);
  const logs = () =>
    readdirSync(stateFolder(box)).filter((name) => name.startsWith(ids[0]) && name.endsWith('.output'));
  // Until an earlier log is deleted, it would make up for the cut.
  await expect.poll(() => logs().length).toBeLessThanOrEqual(1);
  const { server_pid } = await capabilities(box);
  process.kill(server_pid, 'SIGSTOP');
  const path = join(stateFolder(box), `${ids[0]}.journal`);
  truncateSync(path, length(path));
  process.kill(server_pid, 'SIGKILL');
  await replaced(box, server_pid);
  expect(await shellPid(box, ids[0])).toBe(shells[0]);
  expect(await notices(box)).toContainEqual(expect.stringMatching(/^Some scrollback was lost: .*surface:1 /));
});

test('a crash after the paste buffers were cut says so', async (t) => {
  const box = sandbox(t);
  await box.start();
  await box.call('buffer.set', { text: 'a buffer' });
  await saved(box, 'a buffer', /^buffers\.journal$/);
  truncateSync(join(stateFolder(box), 'buffers.journal'), 40);
  await crash(box);
  await expect.poll(() => notices(box)).toContainEqual(expect.stringContaining('The paste buffers were lost'));
});

test('a journal that was cut under the running server is written anew', async (t) => {
  const box = sandbox(t);
  const { ids } = await someWork(box);
  await saved(box, 'line-400\n', /\.journal$/);
  truncateSync(join(stateFolder(box), `${ids[0]}.journal`), 100);
  await box.ok('restart-server');
  expect(await allText(box, ids[0])).toContain('line-1\n');
  expect(await notices(box)).toEqual([]);
});
