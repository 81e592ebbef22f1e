import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROMPT, sandbox } from '../support/sandbox.ts';
import { probed } from './support.ts';

const FILE = '.config/programa/settings.json';
const panesOf = async (box) => (await box.call('pane.list', {})).panes;
const order = async (box) =>
  (await panesOf(box)).map(({ ref, focused }) => ref.at(-1) + (focused ? '*' : '')).join(' ');
const sessionShown = async (box) => (await box.call('window.list', {})).windows.find(({ visible }) => visible).name;

test('a pause on the prefix shows the choices, which can be clicked', async (t) => {
  const box = sandbox(t);
  const host = await box.open([], { cols: 80, rows: 24 });
  host.press('C-b');
  await host.waitForText(/d +Detach/);
  for (const choice of [/% +Split right/, /t +New tab/, /n +Next/, /a +Next agent/])
    expect(host.screen).toMatch(choice);
  host.click(host.find('Split right'));
  await host.waitForNoText('Detach');
  await expect.poll(() => order(box)).toBe('1 2*');
});

test('the help fits 80x24 and scrolls, dims what is behind it, and gives way to the prefix', async (t) => {
  const box = sandbox(t);
  const host = await box.open([], { cols: 80, rows: 24 });
  host.press('C-b', '?');
  await host.waitForText(/% +Split right/);
  expect(host.screen).not.toContain('Send C-b');
  host.press('End');
  await host.waitForText('Send C-b');
  host.resize(200, 50);
  await host.waitFor(
    'the dim prompt',
    (screen) => screen.includes(PROMPT) && !host.cell(host.find(PROMPT)).isFgDefault(),
  );
  host.press('C-b', '%');
  await expect.poll(() => order(box)).toBe('1 2*');
  await host.waitFor(
    'the plain prompt',
    (screen) => screen.includes(PROMPT) && host.cell(host.find(PROMPT)).isFgDefault(),
  );
});

test('the palette runs what is typed ahead or clicked, and flips a switch in the file', async (t) => {
  const box = sandbox(t);
  box.write(FILE, '// mine\n{"app": {"asciiOnly": false}}');
  const host = await box.open();
  host.type('\x02:split right\recho in-$((1+1))\r');
  await host.waitForText('in-2');
  expect(await order(box)).toBe('1 2*');

  host.type('\x02:ascii');
  await host.waitForText('ASCII only: turn on');
  expect(host.cursor.x).toBe(host.find('❯ ascii').x + 7);
  host.click(host.find('ASCII only'));
  await host.waitForText('app.asciiOnly is now true');
  expect(readFileSync(join(box.home, FILE), 'utf8')).toBe('// mine\n{"app": {"asciiOnly": true}}');
});

test('the palette opens the settings in the editor, and what is saved applies', async (t) => {
  const box = sandbox(t, { env: { EDITOR: 'sh "$HOME/my editor"' } });
  box.write('my editor', `echo '{"shortcuts": {"prefix": "C-a"}}' > "$1"; echo edited; read -r _`);
  const host = await box.open();
  host.type('\x02:edit the settings\r');
  await host.waitForText('edited');
  await host.waitForText('C-a ?');
});

test('pickers preview a screen in colour and go there; sessions are made, renamed and gone back to', async (t) => {
  const box = sandbox(t);
  const host = await box.open(['new', '-s', 'one']);
  const argv = ['sh', '-c', String.raw`printf '\033[31mred-text\n'; cat`];
  await box.waitForText(await box.call('window.create', { name: 'two', title: 'faraway', argv }), 'red-text');
  host.type('\x02wfaraw');
  await host.waitForText('red-text');
  expect(host.cell(host.find('red-text')).getFgColor()).toBe(1);
  for (const [keys, name] of [
    ['\r', 'two'],
    ['\x02L', 'one'],
    ['\x02sthree\r', 'three'],
    ['\x02$\x15日本\r', '日本'],
    ['\x02Nfour\r', 'four'],
    ['\x02:close the session\ry', '日本'],
    ['\x02ffaraway\r', 'two'],
  ]) {
    host.type(keys);
    await expect.poll(() => sessionShown(box), { message: keys }).toBe(name);
  }
});

test('panes are swapped, rotated, chosen by number, arranged and broken out', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  for (const [keys, wanted] of [
    ['\x02%\x02%', '1 2 3*'],
    ['\x02{', '1 3* 2'],
    ['\x02}\x02}', '3* 2 1'],
    ['\x02\x0f', '2* 1 3'],
    ['\x02q2', '2 1 3*'],
  ]) {
    host.type(keys);
    await expect.poll(() => order(box)).toBe(wanted);
  }
  const lefts = async () => new Set((await panesOf(box)).map(({ frame }) => frame.x)).size;
  host.press('C-b', 'M-2');
  await expect.poll(lefts).toBe(1);
  host.press('C-b', 'Space');
  await expect.poll(lefts).toBe(2);

  const { columns, rows } = (await panesOf(box))[0];
  host.press('C-b', 'q');
  await host.waitForText(`${columns}x${rows}`);
  host.click(host.find(`${columns}x${rows}`));
  await expect.poll(() => order(box)).toBe('2* 1 3');
  host.type('\x02!');
  await expect.poll(() => order(box)).toBe('4*');
  host.type("\x02'7\r");
  await host.waitForText('There is no workspace 7');
  host.type('\x7f0\r');
  await expect.poll(async () => (await panesOf(box)).length).toBe(2);
});

test('bindings apply on save, and mistakes are shown with their lines until they are mended', async (t) => {
  const { box, probe, host } = await probed(t);
  const bindings = '"pane.splitRight": ["M-s"], "pane.splitDown": ["prefix", "g", "s"], "session.detach": null';
  box.write(FILE, `{"shortcuts": {"prefix": "C-a", "bindings": {${bindings},\n"pane.zom": "y"}}}`);
  await host.waitForText('line 2: pane.zom');
  host.press('C-b', 'C-a', 'd', 'C-a', '%', 'C-a', 'C-a', 'x');
  await probe.expectInput('\x02\x01x');

  box.write(FILE, '{\n\n"shortcuts": ');
  await host.waitForText('line 3: value expected');
  host.press('M-s', 'C-a', 'g', 's');
  await expect.poll(() => order(box)).toBe('1 2 3*');
  box.write(FILE, '{}');
  await host.waitForText('C-b ?');
  expect(host.screen).not.toContain('settings.json');
});

test('without colour or UTF-8, popups are ASCII and the selection follows the pointer in reverse video', async (t) => {
  const box = sandbox(t);
  const host = await box.open([], { cols: 40, rows: 24, env: { NO_COLOR: '1', LANG: 'C' } });
  host.press('C-b', ':');
  await host.waitForText('Split down');
  expect(host.screen).toMatch(/^[ -~\n]*$/);
  const [first, second] = [host.find('Split right'), host.find('Split down')];
  host.mouse('move', second, 'none');
  await host.waitFor('the selection', () => host.cell(second).isInverse() && !host.cell(first).isInverse());
  expect(host.output).not.toMatch(/\x1b\[[\d;]*[34]8;[25];/);
  host.mouse('press', second, 'wheelDown');
  await host.waitForNoText('Split right');
  host.click(host.find('Esc close'));
  await host.waitForNoText('Commands');
});

test("an open popup follows the host's change of theme, and then the settings", async (t) => {
  let background = '0000/0000/0000';
  const kind = (host) => {
    for (const code of [10, 11]) {
      host.emulator.parser.registerOscHandler(code, () => {
        host.type(`\x1b]${code};rgb:${code === 11 ? background : '8080/8080/8080'}\x1b\\`);
        return true;
      });
    }
  };
  const { box, host } = await probed(t, { kind });
  host.press('C-b', ':');
  const accentIs = (rgb) =>
    host.waitFor('the accent', (screen) => screen.includes('Esc') && host.cell(host.find('Esc')).getFgColor() === rgb);
  await accentIs(0x7aa2f7);
  background = 'ffff/ffff/ffff';
  host.type('\x1b[?997;2n');
  await accentIs(0x2563d0);
  await box.call('app.set_setting', { key: 'app.accentColor', value: '#123456' });
  await accentIs(0x123456);
});

test('every popup works at every size down to one cell, and lets no key through', async (t) => {
  const { probe, host } = await probed(t);
  for (const [cols, rows] of [
    [1, 1],
    [12, 5],
    [3, 30],
    [70, 2],
  ]) {
    host.resize(cols, rows);
    for (const key of [':', '?', 'w', 's', '$', '&']) host.press('C-b', key, 'Down', 'Left', 'Escape');
    host.press('C-b', 'q', 'Escape', 'k');
    await probe.expectInput('k');
  }
});
