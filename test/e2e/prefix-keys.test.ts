import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { addTab, rowTitles, selectedRow, withRows } from './chrome-support.ts';

test('an arrow goes back to the pane last used on that side, and a resize leaves the zoom', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  const panes = async () => (await box.call('pane.list', {})).panes;
  const afterPrefix = (...keys: string[]) => host.press(...keys.flatMap((key) => ['C-b', key]));
  afterPrefix('%', '"');
  host.type('me=lower\r');
  afterPrefix('Up');
  host.type('me=upper\r');
  afterPrefix('Left', 'Right');
  host.type('echo first-$me\r');
  await host.waitForText('first-upper');
  afterPrefix('Down', 'Left', 'Right');
  host.type('echo second-$me\r');
  await host.waitForText('second-lower');

  const width = (await panes())[0]?.columns as number;
  afterPrefix('z', 'M-Left');
  await expect.poll(async () => (await panes())[0]?.columns).toBe(width - 5);
  await host.waitForText('first-upper');
});

test('workspaces are reached by number, by asking and by a tab, and are moved and closed', async (t) => {
  const { box, host, row } = await withRows(t, ['api', 'web', 'docs']);
  const expectOn = (title: string) => expect.poll(() => selectedRow(box)).toBe(title);
  await addTab(box, 'lighthouse');
  host.press('C-b', '2');
  await expectOn('docs');
  host.press('C-b', "'", '1', 'Enter');
  await expectOn('web');
  host.type('\x02.The top\r');
  await expect.poll(() => rowTitles(box)).toEqual(['web', 'api', 'docs']);
  host.type('\x02flighthouse\r');
  await expectOn('api');
  await box.call('workspace.select', { workspace_id: row(2).workspace_id });
  await host.waitForText('▌2');
  host.press('C-b', '&', 'n', 'C-b', '0', 'C-b', '&', 'y');
  await expect.poll(() => rowTitles(box)).toEqual(['api', 'docs']);
});

test('( and ) go round the sessions, and r paints over what another program wrote', async (t) => {
  const { box, host } = await withRows(t, ['api']);
  for (const name of ['second', 'third']) await box.call('window.create', { name });
  const expectIn = (name: string) => host.waitFor(name, () => host.rows[0]?.startsWith(` ${name}`));
  await box.call('workspace.rename', { workspace_id: 'workspace:1', title: 'ready' });
  await host.waitForText('❯ ready');
  host.press('C-b', '(');
  await expectIn('third');
  host.press('C-b', ')', 'C-b', ')');
  await expectIn('second');

  await new Promise<void>((done) => host.emulator.write('\x1b7\x1b[20;60Hscribble\x1b8', done));
  expect(host.screen).toContain('scribble');
  host.press('C-b', 'r');
  await host.waitForNoText('scribble');
});

test('a popup takes the place of a notice, and the floating sidebar leaves the bar whole', async (t) => {
  const { host } = await withRows(t, ['api'], { cols: 80, rows: 24 });
  host.press('C-b', '9');
  await host.waitForText('There is no workspace 9');
  host.press('C-b', 'b');
  await host.waitForText('Esc leave');
  expect(host.screen).not.toContain('There is no workspace 9');
  expect(host.rows.at(-2)).toContain('Esc leave');
  expect(host.rows.at(-1)).toMatch(/^ ≡ work ▌0 api/);
});

test('each layout has its key, and E evens out', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  const frames = async () => (await box.call('pane.list', {})).panes.map(({ frame }) => frame);
  /** Each pane's column and row. */
  const grid = async () => {
    const all = await frames();
    const rank = (axis: 'x' | 'y', at: number) => new Set(all.map((f) => f[axis]).filter((n) => n < at)).size;
    return all.map(({ x, y }) => `${rank('x', x)}${rank('y', y)}`).join(' ');
  };
  host.type('\x02%\x02%\x02E');
  await expect.poll(async () => (await frames()).map(({ width }) => Math.round(width / 10))).toEqual([3, 3, 3]);
  for (const [key, wanted] of [
    ['M-2', '00 01 02'],
    ['M-1', '00 10 20'],
    ['M-3', '00 01 11'],
    ['M-4', '00 10 11'],
    ['M-5', '00 10 01'],
  ] as const) {
    host.press('C-b', key);
    await expect.poll(grid).toBe(wanted);
  }
});
