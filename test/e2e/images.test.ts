import { decode } from 'sixel';
import { expect, test } from 'vitest';
import { repository } from '../server/host/git/support.ts';
import type { HostTerminal } from '../support/host-terminal.ts';
import {
  BLUE,
  cellsIn,
  flagPng,
  flagSixel,
  iterm,
  kitty,
  MARKS,
  PLACEHOLDER,
  RED,
  waitForFlag,
} from '../support/images.ts';
import { paneOn } from '../support/panes.ts';
import { needs, PROMPT, sandbox } from '../support/sandbox.ts';
import { twoMachines } from '../support/sshd.ts';
import { attach, detach, type HostKind, waitForOutput } from './support.ts';

/** 10 columns by 6 rows. */
const PNG = await flagPng(80, 96);
const HALF = 30;

async function showing(t, image: string, kind?: HostKind) {
  const box = sandbox(t);
  await box.start();
  const host = await attach(box, { kind });
  box.write('image', `${image}\n`);
  host.type('clear; cat image\r');
  return { box, host };
}

/** Scrolls the pane's top three rows off. */
const scrollHalf = (host: HostTerminal): void => host.type("printf '\\e[3S'\r");

const placeholders = (): string =>
  MARKS.flatMap((row) => `\x1b[38;5;9m${PLACEHOLDER}${row}${PLACEHOLDER.repeat(9)}\x1b[m`).join('\n');

test.for([
  ['kitty', kitty('a=T,f=100', PNG)],
  ['sixel', flagSixel(80, 96)],
  ['iTerm2', iterm('inline=1', PNG)],
])(
  '%s: a plain host gets half blocks, which scroll, and come back from history and after a reattach',
  async ([, image], t) => {
    const { box, host } = await showing(t, image);
    await waitForFlag(host, HALF, HALF);
    scrollHalf(host);
    await waitForFlag(host, 0, HALF);
    host.press('C-b', 'PPage');
    await waitForFlag(host, HALF, HALF);
    await detach(host);
    await waitForFlag(await attach(box), 0, HALF);
    expect(host.output).not.toMatch(/[\u{40000}-\u{10ffff}]|\x1bPq|1337/u);
  },
);

test('placeholders become the image, and never reach the host', async (t) => {
  const { host } = await showing(t, kitty('a=T,U=1,q=2,f=100,i=9,c=10,r=6', PNG) + placeholders());
  await waitForFlag(host, HALF, 0);
  expect(host.output).not.toContain(PLACEHOLDER);
});

test('a kitty host is sent an image once, and told which part shows', async (t) => {
  const kind: HostKind = (host) => host.pty.onData((data) => data.includes('a=q') && host.type('\x1b_Gi=1;OK\x1b\\'));
  const { box, host } = await showing(t, flagSixel(80, 96), kind);
  await waitForOutput(host, 'x=0,y=0,w=80,h=96,c=10,r=6');
  scrollHalf(host);
  await waitForOutput(host, 'x=0,y=48,w=80,h=48,c=10,r=3');
  expect(host.output.match(/a=t,/g)).toHaveLength(1);
  host.press('C-b', 'c');
  await waitForOutput(host, 'a=d,d=I');
  const from = host.output.length;
  host.press('C-b', 'l');
  await waitForOutput(host, 'c=10,r=3', from);
  expect((await box.call('surface.read_text', {})).text).not.toContain('OK');
});

test("a sixel host gets the part that shows, at its own cells' size", async (t) => {
  const drawn: object[] = [];
  const kind: HostKind = (host) => {
    const { parser } = host.emulator;
    const answer = (final: string, text: string) =>
      parser.registerCsiHandler({ final }, () => {
        host.type(text);
        return true;
      });
    host.emulator.options.windowOptions = { getCellSizePixels: true };
    answer('c', '\x1b[?63;4c');
    answer('t', '\x1b[6;20;10t');
    parser.registerDcsHandler({ final: 'q' }, (data) => {
      const { width, height, data8 } = decode(data);
      drawn.push({ ...host.cursor, width, height, lastPixel: [...data8.subarray(-4)] });
      return true;
    });
  };
  const { box, host } = await showing(t, kitty('a=T,f=100,c=10,r=6', PNG), kind);
  const { x, y } = (await paneOn(box, host)).rect;
  const whole = { x, y, width: 100, height: 120, lastPixel: [0, 0, 255, 255] };
  await expect.poll(() => drawn.at(-1)).toEqual(whole);
  scrollHalf(host);
  await expect.poll(() => drawn.at(-1)).toEqual({ ...whole, height: 60 });
});

test('a popover covers an image, and gives it back', async (t) => {
  const { host } = await showing(t, kitty('a=T,f=100,c=80,r=30', await flagPng(640, 480)));
  await waitForFlag(host, 1200, 1200);
  host.press('C-b', ',');
  await host.waitForText('Rename the workspace');
  expect(cellsIn(host, RED) + cellsIn(host, BLUE)).toBeLessThan(2400);
  host.press('Escape');
  await waitForFlag(host, 1200, 1200);
});

test('a restart leaves a shade where an image was, until it is shown again', async (t) => {
  const { box, host } = await showing(t, flagSixel(80, 96));
  await waitForFlag(host, HALF, HALF);
  await detach(host);
  await box.ok('restart-server');
  const second = await attach(box);
  await second.waitForText('░'.repeat(10));
  second.type('cat image\r');
  await waitForFlag(second, 2 * HALF, 2 * HALF);
});

test('an image of several parts crosses --host', async (t) => {
  const { here, there } = await twoMachines(t);
  const host = await here.open(['--host', 'devbox']);
  there.write('image', iterm('inline=1', Buffer.concat([PNG, Buffer.alloc(600_000)])));
  host.type('cat image\r');
  await waitForFlag(host, HALF, HALF);
});

test.for([
  ['chafa', '-f kitty -s 10x6'],
  ['chafa', '-f sixel -s 10x6'],
  ['chafa', '-f iterm -s 10x6'],
  ['kitty', '+kitten icat'],
])('%s %s shows a picture', async ([program, args], t) => {
  needs(t, program);
  const box = sandbox(t);
  box.write('flag.png', PNG);
  const host = await box.open();
  host.type(`${program} ${args} flag.png\r`);
  await host.waitFor('both colours', () => cellsIn(host, RED) >= 10 && cellsIn(host, BLUE) >= 10);
});

test('a markdown pane shows the image files that it names, and gives out no other file', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  box.write('notes/my flag.png', PNG);
  const path = box.write('notes/plan.md', '![flag](my%20flag.png) ![gone](gone.png) ![text](plan.md)');
  const { surface_id } = await box.call('markdown.open', { path });
  await waitForFlag(host, HALF, HALF);
  expect(host.screen).toContain('[image: gone]');
  await expect(box.call('client.image_file', { surface_id, path, part: 0 })).rejects.toThrow('no format');
  await expect(box.call('client.image_file', { surface_id, path: '.' })).rejects.toThrow('not a regular file');
});

test('a review shows an image that was added', async (t) => {
  const box = sandbox(t);
  const repo = repository(box, 'repo');
  repo.write('flag.png', PNG);
  const host = await box.open();
  host.type(`cd repo; echo in-$((6 * 7))\r`);
  await host.waitForText(new RegExp(`in-42.*\\n.*${PROMPT}`));
  host.press('C-b', 'v');
  await waitForFlag(host, HALF, HALF);
});
