import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { paneOn } from '../support/panes.ts';
import { startProbe } from '../support/probe.ts';
import { sandbox } from '../support/sandbox.ts';
import { attach, detach, kittyHost, probed, splitProbe, waitForOutput } from './support.ts';

const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
const characters = (first: number, last: number) => range(first, last).map((code) => String.fromCharCode(code));

test('every Ctrl, Alt and function key but the prefix reaches the program unchanged', async (t) => {
  const { probe, host } = await probed(t);
  const plain = characters(0, 127).filter((key) => key !== '\x1b');
  const modified = range(2, 8).flatMap((mods) => [
    ...[...'ABCDHFPQRS'].map((final) => `\x1b[1;${mods}${final}`),
    ...[2, 3, 5, 6, 15, 17, 18, 19, 20, 21, 23, 24].map((code) => `\x1b[${code};${mods}~`),
  ]);
  const keys = [
    ...plain.filter((key) => key !== '\x02'),
    ...plain.filter((key) => !'[]OP'.includes(key)).map((key) => `\x1b${key}`),
    ...[...'ABCDHFZ'].map((final) => `\x1b[${final}`),
    ...[...'PQRS'].map((final) => `\x1bO${final}`),
    ...[2, 3, 5, 6, 15, 17, 18, 19, 20, 21, 23, 24].map((code) => `\x1b[${code}~`),
    ...modified,
    ...['é', '\x1bé', '漢', '👩‍👩‍👧'],
  ].join('');
  host.type(keys);
  await probe.expectInput(keys);
  // These could open a sequence, so they are known for keys only when nothing follows.
  for (const key of ['\x1b', '\x1b[', '\x1b]', '\x1bO', '\x1bP']) {
    host.type(key);
    await probe.expectInput(key);
  }
  host.press('C-b', 'C-b', 'C-b', 'F9', 'x');
  await probe.expectInput('\x02x');
});

test.for([
  ['kitty keys', kittyHost, '\x1b[>5u', '\x1b[13;2u\x1b[99;5u\x1b[98;5u\x1b[98;5u'],
  ['modifyOtherKeys', undefined, '\x1b[>4;2m', '\x1b[27;2;13~\x1b[27;5;99~\x1b[27;5;98~\x1b[27;5;98~'],
] as const)('Shift+Enter from a host with %s is sent as each program asks', async ([, kind, switchOn, keys], t) => {
  const { probe, host } = await probed(t, { kind });
  await waitForOutput(host, switchOn);
  for (const [modes, wanted] of [
    ['', '\r\x03\x02'],
    ['\x1b[>1u', '\x1b[13;2u\x1b[99;5u\x1b[98;5u'],
    ['\x1b[<u\x1b[>4;2m', '\x1b[27;2;13~\x1b[27;5;99~\x1b[27;5;98~'],
  ] as const) {
    await probe.ask(modes);
    host.type(keys);
    await probe.expectInput(wanted);
  }
});

test("the host reports key releases while a program wants them, and a binding's are kept back", async (t) => {
  const { probe, host } = await probed(t, { kind: kittyHost });
  await probe.ask('\x1b[>3u');
  await waitForOutput(host, '\x1b[=7;1u');
  host.type('\x1b[98;5u\x1b[98;5:3ur\x1b[114;1:3ua\x1b[97;1:3u');
  await probe.expectInput('a\x1b[97;1:3u');
  await probe.ask('\x1b[<u');
  await waitForOutput(host, '\x1b[=5;1u');
});

test('modes act as before after a reattach from another kind of terminal', async (t) => {
  const { box, probe, host: first } = await probed(t, { kind: kittyHost });
  await probe.ask('\x1b[?1h\x1b[?1000h\x1b[?1006h\x1b[?2004h\x1b[>4;2m\x1b[6 q\x1b[?1004h');
  await detach(first);
  await expect.poll(() => probe.input).toContain('\x1b[O');
  await probe.ask('');
  const host = await attach(box, { env: { TERM: 'screen-256color', COLORTERM: undefined } });
  await waitForOutput(host, '\x1b[6 q');
  host.type('\x1b[A\x01\x1b[200~p\x1b[201~');
  host.mouse('press', (await paneOn(box, host)).rect);
  await probe.expectInput('\x1b[I\x1bOA\x1b[27;5;97~\x1b[200~p\x1b[201~\x1b[<0;1;1M');
});

test('a key, a mouse report or a character that is split across reads is one event', async (t) => {
  const { box, probe, host } = await probed(t);
  await probe.ask('\x1b[?1h\x1b[?1000h\x1b[?1006h');
  const { x } = (await paneOn(box, host)).rect;
  for (const [bytes, cut, wanted] of [
    [Buffer.from('\x1b[1;5A'), 4, '\x1b[1;5A'],
    [Buffer.from(`\x1b[<0;${x + 3};4M`), 3, '\x1b[<0;3;4M'],
    [Buffer.from(`\x1b[<0;${x + 3};4m`), 7, '\x1b[<0;3;4m'],
    [Buffer.from('😀'), 2, '😀'],
  ] as const) {
    host.type(bytes.subarray(0, cut));
    // Longer than a lone Escape is held.
    await pause(60);
    host.type(bytes.subarray(cut));
    await probe.expectInput(wanted);
  }
});

test('a lone Escape arrives with no key after it', async (t) => {
  const { probe, host } = await probed(t);
  host.type('\x1b');
  await probe.expectInput('\x1b');
});

test('a paste is whole up to 32 MiB and refused past that, from the client and the command line alike', async (t) => {
  const { box, probe, host } = await probed(t);
  await probe.ask('\x1b[?2004h');
  const bracketed = (text: string) => `\x1b[200~${text}\x1b[201~`;
  const [long, tooLong] = [`${'x'.repeat(1024 * 1024 - 1)}😀`.repeat(17), 'y'.repeat(32 * 1024 * 1024 + 1)];
  const refusal = 'a paste or a paste buffer is at most 32 MiB';

  expect((await box.exec('programa', ['paste'], { input: tooLong })).stderr).toContain(refusal);
  expect(await box.exec('programa', ['paste'], { input: long })).toMatchObject({ code: 0 });
  host.type(bracketed(tooLong));
  await host.waitForText('Nothing was pasted');
  host.type(`${bracketed(long)}after`);
  await expect.poll(() => probe.input.endsWith('after'), { interval: 500, timeout: 60_000 }).toBe(true);
  expect(probe.input === `${bracketed(long).repeat(2)}after`).toBe(true);
});

test('a 5 MB paste that holds the prefix and emoji reaches a slow reader whole, bracketed once', async (t) => {
  const box = sandbox(t);
  const probe = await startProbe(box, 1);
  const host = await attach(box);
  await probe.ask('\x1b[?2004h');
  const text = range(1, 200_000).map((line) => `${line} \x02d \x02% 😀 漢字\r`);
  const paste = `\x1b[200~${text.join('')}\x1b[201~`;
  expect(Buffer.byteLength(paste)).toBeGreaterThan(4_500_000);
  host.type(`${paste}after`);
  await expect.poll(() => probe.input.endsWith('after'), { interval: 250, timeout: 60_000 }).toBe(true);
  expect(probe.input === `${paste}after`).toBe(true);
  expect((await box.call('pane.list', {})).panes).toHaveLength(1);
});

test('mouse reports are relative to the pane, and a drag stays with the pane where it began', async (t) => {
  const { box, probe: left, host } = await probed(t);
  const right = await splitProbe(box, 'right');
  await left.ask('\x1b[?1003h\x1b[?1006h');
  await right.ask('\x1b[?1002h\x1b[?1006h');
  await right.print('listening');
  await host.waitForText('listening');
  const { rect } = await paneOn(box, host, 1);
  const at = (x: number, y: number) => ({ x: rect.x + x, y: rect.y + y });
  host.mouse('move', at(1, 1), 'none');
  host.mouse('press', at(2, 3), 'wheelDown');
  host.drag(at(4, 5), at(5, 5), at(-9, 6));
  await right.expectInput('\x1b[<65;3;4M\x1b[<0;5;6M\x1b[<32;6;6M\x1b[<32;1;7M\x1b[<0;1;7m');
  host.mouse('move', (await paneOn(box, host)).rect, 'none');
  await left.expectInput('\x1b[<35;1;1M');
});

test("a program hears of focus as the host's window and the panes gain and lose it", async (t) => {
  const { box, probe: left, host } = await probed(t);
  const right = await splitProbe(box, 'right');
  for (const probe of [left, right]) await probe.ask('\x1b[?1004h');
  await right.print('listening');
  await host.waitForText('listening');
  host.type('\x1b[O');
  await left.expectInput('\x1b[O');
  host.type('\x1b[Ia');
  await left.expectInput('\x1b[Ia');
  host.type('b\x1b[O\x1b[I');
  await left.expectInput('b\x1b[O\x1b[I');
  host.press('C-b', 'o');
  await left.expectInput('\x1b[O');
  await right.expectInput('\x1b[I');
});

test('keys typed before the client, the server and the shell have started are not lost', async (t) => {
  const host = sandbox(t).spawnInPty('programa');
  host.type('echo early-$((6 * 7))\r\x02%echo split-');
  await waitForOutput(host, '\x1b[?1049h');
  host.type('$((6 * 7))\r');
  await host.waitForText('early-42');
  await host.waitForText('split-42');
  expect(host.find('split-42').x).toBeGreaterThan(host.find('early-42').x);
});
