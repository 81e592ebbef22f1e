import { expect, test } from 'vitest';
import { NAMED_COLORS } from '../../src/protocol/colors.ts';
import { beside, choose, hover, placeOf, rowTitles, selectedRow, withRows } from './chrome-support.ts';
import { probed, waitForOutput } from './support.ts';

const many = Array.from({ length: 14 }, (_, index) => `row-${index}-x`);

test('a click selects a row, and its button opens the menu', async (t) => {
  const { box, host, row } = await withRows(t, ['api', 'web', 'docs']);
  await choose(host, 'web');
  await host.waitForText('▌1 ❯ web');
  await box.call('workspace.log', { workspace_id: row(2).workspace_id, message: 'built' });
  await host.waitForText(/docs +now/);
  hover(host, host.find('built'));
  await host.waitForText(/docs +•••/);
  await choose(host, '•••');
  await choose(host, 'Pin');
  await expect.poll(() => rowTitles(box)).toEqual(['docs', 'api', 'web']);
  await host.waitForText('▪');
  host.click(await placeOf(host, 'api'), 'middle');
  await host.waitForNoText('api');
  host.press('C-b', ',', 'C-u');
  host.type('site\r');
  await host.waitForText('site');
  host.press('C-b', '&');
  await host.waitForText('Close the workspace "site"?');
});

test('the selected row turns grey while the host is not focused', async (t) => {
  const { host } = await withRows(t, ['api']);
  const blueness = () => {
    const rgb = host.cell(host.find('api')).getBgColor();
    return (rgb & 0xff) - (rgb >> 16);
  };
  expect(blueness()).toBeGreaterThan(20);
  host.type('\x1b[O');
  await host.waitFor('grey', () => blueness() < 10);
  host.type('\x1b[I');
  await host.waitFor('the accent', () => blueness() > 20);
});

test('a drag reorders, nests when pulled right, and takes the level of where it lands', async (t) => {
  const { box, host } = await withRows(t, ['api', 'web', 'docs']);
  host.drag(await placeOf(host, 'docs'), host.find('api'));
  await host.waitForText(/0 ❯ docs.*1 ❯ api.*2 ❯ web/s);
  host.drag(host.find('web'), beside(host.find('docs'), 6));
  await host.waitForText(/docs +▾.*1 {3}❯ web.*api/s);
  await choose(host, '▾');
  await host.waitForNoText('web');
  await choose(host, '▸1');
  host.drag(await placeOf(host, 'web'), host.find('api'));
  await host.waitForText(/1 ❯ api.*2 ❯ web/s);
  expect(await selectedRow(box)).toBe('api');
});

test('the keys move through the sidebar, and arrange it', async (t) => {
  const { box, host } = await withRows(t, ['api', 'web', 'docs']);
  host.press('C-b', 'B', 'j', 'j', 'K', 'L');
  await host.waitForText(/api +▾.*▸1 {3}❯ docs.*web/s);
  host.press('Left', 'Left');
  await host.waitForNoText('docs');
  host.press('Down', 'Enter');
  host.type('echo in-$((1+1))\r');
  await host.waitForText('in-2');
  expect(await selectedRow(box)).toBe('web');
  host.press('C-b', '.');
  host.type('top\r');
  await expect.poll(() => rowTitles(box)).toEqual(['web', 'api', 'docs']);
  host.press('C-b', 'B', 'C-b', '1');
  await expect.poll(() => selectedRow(box)).toBe('api');
  await host.waitForText(' ?');
});

test('a row dropped on "New session" takes its children, and the client, with it', async (t) => {
  const { box, host, row } = await withRows(t, ['api', 'web', 'docs']);
  await box.call('workspace.nest', { workspace_id: row(2).workspace_id, parent_workspace_id: row(1).workspace_id });
  await host.waitForText('▾');
  host.mouse('press', host.find('web'));
  host.mouse('move', { x: 50, y: 10 });
  host.mouse('release', await placeOf(host, 'New session'));
  await host.waitForNoText('api');
  await host.waitForText(/▌0 ❯ web +▾.*1 {3}❯ docs/s);
  expect((await box.call('workspace.list', { window_id: 'work' })).workspaces).toHaveLength(1);
});

test('the wheel scrolls the rows, and the selected one comes into view', async (t) => {
  const { host } = await withRows(t, many, { rows: 16, settings: { sidebarAppearance: { compact: 'never' } } });
  await host.waitForText('↓ 8 more');
  for (let turn = 0; turn < 9; turn++) host.mouse('press', { x: 6, y: 6 }, 'wheelDown');
  await host.waitForText('row-13-x');
  expect(host.screen).not.toContain('row-1-x');
  host.press('C-b', '1');
  await host.waitForText('▌ 1 ❯ row-1-x');
});

test('rows become compact when they do not fit, so that 80x24 lists twenty under their parent', async (t) => {
  const { box, host, row } = await withRows(t, ['api'], { cols: 80, rows: 24 });
  const add = async (number: number) => {
    const { workspace_id } = await box.call('workspace.create', { title: `task-${number}`, argv: ['cat'] });
    await box.call('workspace.nest', { workspace_id, parent_workspace_id: row(0).workspace_id });
    await box.call('workspace.log', { workspace_id, message: `news-${number}` });
  };
  host.press('C-b', 'b');
  for (let number = 1; number <= 20; number++) {
    await add(number);
    if (number === 2) await host.waitForText(/task-1 .*\n +news-1\b.*\n\W*\n.*task-2/);
    if (number === 8) await host.waitForText(/task-7 .*\n +news-7\b.*\n.*task-8/);
  }
  await expect
    .poll(() => host.rows.slice(2, 22).map((line) => /^ *(\d+) +❯ task-\1 +news-\1 /.exec(line)?.[1]))
    .toEqual(Array.from({ length: 20 }, (_, index) => String(index + 1)));
  await choose(host, 'task-13');
  await expect.poll(() => selectedRow(box)).toBe('task-13');
});

test('dragging the edge resizes a program once, at the drop', async (t) => {
  const { box, host, probe } = await probed(t);
  await probe.print('marker');
  const { x } = await placeOf(host, 'marker');
  host.type('a');
  await probe.expectInput('a');
  const before = probe.resizes;
  host.mouse('press', { x: x - 1, y: 9 });
  for (let step = 1; step <= 6; step++) {
    host.mouse('move', { x: x - 1 + step, y: 9 });
    await host.waitFor('the pane to follow', () => host.find('marker').x === x + step);
  }
  host.mouse('release', { x: x + 5, y: 9 });
  await expect.poll(() => probe.resizes).toBe(before + 1);
  expect((await box.call('pane.list', {})).container_frame.width).toBe(120 - x - 6);
});

test('a narrow screen has the bar, and the sidebar opens over the panes without resizing them', async (t) => {
  const { box, host } = await withRows(t, ['api', 'web'], {
    cols: 80,
    rows: 24,
    settings: { shortcuts: { prefix: 'C-a' } },
  });
  expect(host.rows.at(-1)).toMatch(/work ▌0 api {2}1 web .* C-a \?$/);
  await choose(host, 'web');
  await host.waitForText('▌1 web');
  host.press('C-a', 'b');
  await placeOf(host, '0 ❯ api');
  expect((await box.call('pane.list', {})).container_frame).toEqual({ width: 80, height: 23 });
  await choose(host, '0 ❯ api');
  await host.waitForNoText('❯ api');
  await host.waitForText('▌0 api');
  await choose(host, '≡');
  await placeOf(host, '0 ❯ api');
  host.press('C-a', 'b');
  await host.waitForNoText('❯ api');
});

test('a pull request is a link, and with no display a click copies it', async (t) => {
  const { box, host, row } = await withRows(t, ['api']);
  const url = 'https://example.com/pull/7';
  await box.call('surface.report_pr', { ...row(0), number: 7, url });
  await choose(host, '#7');
  expect(host.output).toContain(`\x1b]8;;${url}\x07`);
  await waitForOutput(host, `\x1b]52;c;${btoa(url)}`);
});

test('escape sequences and bidi characters reach the host only as text', async (t) => {
  const evil = (name: string) => `${name}\x1b]0;x\x07\u202e\x1b[5m!`;
  const { box, host, row } = await withRows(t, ['api', 'web']);
  const { surface_id } = await box.call('surface.create', {});
  await box.call('tab.action', { surface_id, action: 'rename', title: evil('tab') });
  await box.call('workspace.rename', { workspace_id: row(0).workspace_id, title: evil('row') });
  await box.call('workspace.set_status', { workspace_id: row(0).workspace_id, key: 'k', value: evil('value') });
  await box.call('surface.report_git_branch', { ...row(0), branch: evil('branch') });
  await box.call('notification.create', { ...row(1), title: evil('title'), body: evil('body') });
  for (const name of ['tab', 'row', 'value', 'branch', 'title', 'body'])
    await host.waitForText(new RegExp(`${name}.*!`));
  expect(host.output).not.toMatch(/\u202e|\x1b\]0;x|\x1b\[5m/);
});

test('sizes down to one cell and back lose nothing', async (t) => {
  const { box, host, row } = await withRows(t, ['api', '漢字のタイトル']);
  await box.call('surface.create', {});
  await box.call('pane.create', { direction: 'right' });
  await box.call('notification.create', { ...row(1), title: '漢字', body: '漢字 and more' });
  host.press('C-b', 'B');
  await host.waitForText('leave');
  for (const opening of [[], ['Escape', 'C-b', 'i']]) {
    host.press(...opening);
    for (const [cols, rows] of [
      [100, 3],
      [30, 6],
      [12, 5],
      [5, 4],
      [2, 2],
      [1, 1],
      [100, 1],
      [1, 30],
    ] as const) {
      const written = host.output.length;
      host.resize(cols, rows);
      await waitForOutput(host, '\x1b[?2026l', written);
      hover(host, { x: 0, y: 0 });
    }
    host.resize(120, 35);
    await host.waitForText(/api.*漢字のタイトル/s);
  }
  host.press('Escape');
  host.type('echo back-$((1+1))\r');
  await host.waitForText('back-2');
});

test('a long title or description is edited whole, and a submenu works by mouse', async (t) => {
  const { box, host } = await withRows(t, ['api', 'web']);
  const current = async () => (await box.call('workspace.current', {})).workspace;
  const long = `${'word '.repeat(80)}end`;
  await box.call('workspace.action', { action: 'set_description', description: long });
  host.click(await placeOf(host, 'word'), 'right');
  await choose(host, 'Describe');
  host.type('!\r');
  await expect.poll(current).toMatchObject({ description: `${long}!` });

  host.click(await placeOf(host, 'word'), 'right');
  await choose(host, 'Colour');
  await choose(host, 'Teal');
  await expect.poll(current).toMatchObject({ custom_color: NAMED_COLORS.teal });
  host.click(await placeOf(host, 'word'), 'right');
  await choose(host, 'Move');
  await choose(host, 'Down');
  await expect.poll(() => rowTitles(box)).toEqual(['web', 'api']);

  await box.call('workspace.rename', { workspace_id: (await current()).id, title: long });
  host.press('C-b', ',', '?', 'Enter');
  await expect.poll(current).toMatchObject({ title: `${long}?` });
});

test('the choices after the prefix leave the narrowest screen its sidebar', async (t) => {
  const { host } = await withRows(t, ['api'], { cols: 100, rows: 24 });
  host.press('C-b');
  await host.waitForText('All keys');
  expect(host.rows.at(-1)).toContain('C-b ? keys');
});

test('the narrowest sidebar keeps its buttons and its key hint whole', async (t) => {
  const { host } = await withRows(t, ['api']);
  host.type(`\x02B${'<'.repeat(12)}q`);
  await host.waitForText(/^ ‹ {2}▤ {2}◔ +C-b \?$/m);
});
