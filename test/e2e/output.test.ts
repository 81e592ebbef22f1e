import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applySgr, PLAIN } from '../../src/vt/style.ts';
import { cellOf } from '../support/cells.ts';
import { expectInStep, paneOn } from '../support/panes.ts';
import { startProbe } from '../support/probe.ts';
import { sandbox } from '../support/sandbox.ts';
import { type HostKind, probed, splitProbe, waitForOutput } from './support.ts';

const RICH = '3;9;4:3;58:2::0:0:255;38;2;255;135;0';
const LINK = ';https://example.com/';

const namedHost: HostKind = (host) =>
  host.emulator.parser.registerCsiHandler({ prefix: '>', final: 'q' }, () => {
    host.type('\x1bP>|WezTerm 20240203\x1b\\');
    return true;
  });

test.for([
  ['xterm-kitty', undefined, RICH, LINK],
  ['xterm-256color', undefined, '3;9;4;38;5;208', LINK],
  ['xterm', namedHost, RICH, LINK],
  ['linux', undefined, '3;9;4;33', ''],
] as const)('attributes and links reach a %s host as far as it has them', async ([TERM, kind, look, link], t) => {
  const box = sandbox(t);
  const probe = await startProbe(box);
  await probe.print(`\x1b[${RICH}m\x1b]8;${LINK}\x07rich\x1b]8;;\x07\x1b[m plain`);
  const host = box.spawnInPty('programa', ['attach'], { env: { TERM, COLORTERM: undefined } });
  kind?.(host);
  await host.waitForText('rich plain');
  const styleOf = (text: string) => cellOf(host.emulator, host.find(text).x, host.find(text).y).style;
  await expect.poll(() => styleOf('rich')).toEqual({ ...applySgr(PLAIN, look), link });
  expect(styleOf('plain')).toEqual(PLAIN);
  if (!link) expect(host.output).not.toContain('\x1b]');
});

test("the focused program's cursor and title reach the host", async (t) => {
  const { box, probe, host } = await probed(t);
  await probe.print('\x1b]2;a fine title\x07\x1b[4 q\x1b[5;7H');
  await waitForOutput(host, '\x1b]2;a fine title');
  await waitForOutput(host, '\x1b[4 q');
  const { rect } = await paneOn(box, host);
  await expect.poll(() => host.cursor).toEqual({ x: rect.x + 6, y: rect.y + 4 });
  const from = host.output.length;
  await probe.print('\x1b[?25l');
  await waitForOutput(host, '\x1b[?25l', from);
  await splitProbe(box, 'right');
  await box.call('surface.focus', { surface_id: (await paneOn(box, host, 1)).surface_id });
  await waitForOutput(host, '\x1b[0 q\x1b[?25h', from);
});

test('a synchronized frame is never shown in part, and one left open appears all the same', async (t) => {
  const { probe, host } = await probed(t);
  let round = 0;
  let from = 0;
  // On a busy machine, we may ourselves leave the frame open for too long.
  const isClosedInTime = async () => {
    const start = performance.now();
    from = host.output.length;
    await probe.print('\x1b[?2026h\r\x1b[Kdraft');
    await probe.print(`\rwhole-${++round}\x1b[?2026l`);
    await host.waitForText(`whole-${round}`);
    return performance.now() - start < 500;
  };
  await expect.poll(isClosedInTime).toBe(true);
  expect(host.output.slice(from)).not.toContain('draft');
  await probe.print('\x1b[?2026h unclosed');
  await host.waitForText(`whole-${round} unclosed`);
});

test('a terminal that shrinks and grows back before the client looks is painted again', async (t) => {
  const { box, probe, host } = await probed(t);
  await probe.print('\x1b[30;70Hin the corner');
  await host.waitForText('in the corner');
  host.pty.kill('SIGSTOP');
  host.resize(40, 10);
  host.resize(120, 35);
  host.pty.kill('SIGCONT');
  await expectInStep(box, host);
});

const piece = fc.oneof(
  fc.constantFrom('word ', '漢字', '😀', '👩‍👩‍👧', '❤️', 'e\u0301', '\r\n', '\t', 'x'.repeat(70), '漢'.repeat(30)),
  fc
    .constantFrom(
      'm',
      '31m',
      '44m',
      '7m',
      '4:3m',
      '38;2;9;8;7m',
      'K',
      '1K',
      '3@',
      '2P',
      '4X',
      '2L',
      'M',
      '2S',
      'T',
      'J',
      '?1049h',
      '?1049l',
      '3;9r',
      'r',
    )
    .map((tail) => `\x1b[${tail}`),
  fc.tuple(fc.nat(30), fc.nat(60)).map(([y, x]) => `\x1b[${y};${x}H`),
);
const step = fc.record({
  output: fc.array(fc.array(piece, { minLength: 20, maxLength: 60 }), { minLength: 2, maxLength: 2 }),
  // On a narrower screen, one pane hides the other.
  size: fc.option(fc.tuple(fc.integer({ min: 60, max: 150 }), fc.integer({ min: 10, max: 40 })), { freq: 2 }),
  keys: fc.constantFrom([], ['C-b', '?'], ['C-b', 'z'], ['C-b', 'M-Left'], ['C-b', 'M-Right'], ['C-b', 'o']),
});

test('whatever is printed, resized or laid over it, the host ends up showing what the server has', async (t) => {
  const { box, probe, host } = await probed(t, { env: { TERM: 'xterm-kitty' } });
  const probes = [probe, await splitProbe(box, 'right')];
  for (const { output, size, keys } of fc.sample(step, { seed: 22, numRuns: 30 })) {
    host.press(...keys);
    const printing = probes.map((each, index) => each.print(output[index]?.join('') ?? ''));
    if (size) host.resize(...size);
    await Promise.all(printing);
    if (keys.includes('?')) host.press('Escape');
    // Once this key has arrived, so have those before it.
    const sent = probes.map(({ input }) => input).join('').length;
    host.type('.');
    await expect.poll(() => probes.map(({ input }) => input).join('').length).toBe(sent + 1);
    await expectInStep(box, host);
  }
});

test("a program's copy of 1 MB reaches the host's clipboard, and its request to read does not", async (t) => {
  const { probe, host } = await probed(t);
  const copy = `\x1b]52;c;${btoa('x'.repeat(1_000_000))}\x07`;
  await probe.print(`\x1b]52;c;?\x07${copy}done`);
  await host.waitForText('done');
  await waitForOutput(host, copy);
  expect(host.output).not.toContain('52;c;?');
});

test("programs are told the host's colours, and of a change of theme", async (t) => {
  let background = '1010/2020/3030';
  const kind: HostKind = (host) =>
    host.emulator.parser.registerOscHandler(11, () => {
      host.type(`\x1b]11;rgb:${background}\x1b\\`);
      return true;
    });
  const { probe, host } = await probed(t, { kind });
  const expectBackground = async () => {
    await probe.print('\x1b]11;?\x1b\\');
    await probe.expectInput(`\x1b]11;rgb:${background}\x1b\\`);
  };
  // The client switches the keyboard over once it has had every answer.
  await waitForOutput(host, '\x1b[>4;2m');
  host.type('.');
  await probe.expectInput('.');
  await expectBackground();
  await probe.ask('\x1b[?2031h');
  background = 'fafa/fafa/f0f0';
  host.type('\x1b[?997;2n');
  await probe.expectInput('\x1b[?997;2n');
  await expectBackground();
});

test('a flood of long links sends the host less than was printed, and those that stay become links', async (t) => {
  const { probe, host } = await probed(t, { env: { TERM: 'xterm-kitty' } });
  const address = (n: number) => `;https://example.com/${'p'.repeat(190)}/${n}`;
  const links = Array.from({ length: 20_000 }, (_, n) => `\x1b]8;${address(n)}\x07x\x1b]8;;\x07`);
  const from = host.output.length;
  for (let at = 0; at < links.length; at += 500) {
    await probe.print(`${links.slice(at, at + 500).join('')}\r\n<${at}>`);
    await host.waitForText(`<${at}>`);
  }
  await probe.print('\r\nend');
  await host.waitForText('end');
  const { x, y } = host.find('end');
  await expect.poll(() => cellOf(host.emulator, x, y - 3).style.link).toContain('example.com');
  expect(host.output.length - from).toBeLessThan(links.join('').length);
});
