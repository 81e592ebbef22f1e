import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import type { ClientEvent } from '../../src/protocol/client-events.ts';
import { RELEASE } from '../../src/protocol/release.ts';
import { needs, PROMPT, type Sandbox, sandbox } from '../support/sandbox.ts';

async function started(t: TestContext, env = {}) {
  const box = sandbox(t, { env });
  await box.start();
  return box;
}

/** Runs a script in a tab of its own, which stays when the script ends. */
async function script(box: Sandbox, text: string, ...args: string[]) {
  const argv = ['sh', '-c', text, 'sh', ...args];
  const { surface_id } = await box.call('surface.create', { argv, cwd: box.home, remain_on_exit: true });
  return { surface_id };
}

/** A program that prints this, and records what its terminal sends it. */
async function asking(box: Sandbox, output: string) {
  const target = await script(box, 'stty raw -echo; printf %s "$1"; cat > "$PROGRAMA_SURFACE_ID"', output);
  const path = join(box.home, target.surface_id);
  return () => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);
}

/** The socket side of an attached client. */
async function attach(box: Sandbox, window_id?: string) {
  const client = await box.connect();
  const events: ClientEvent[] = [];
  client.onEvent = (event) => events.push(event as unknown as ClientEvent);
  return { client, events, ...(await client.call('client.attach', { cols: 80, rows: 24, window_id })) };
}

const textOf = async (box: Sandbox, target: { surface_id: string }) =>
  (await box.call('surface.read_text', { ...target, scrollback: true })).text;

test('queries are answered in order, with no client', async (t) => {
  const box = await started(t);
  const answers = await asking(box, 'ab\x1b[6n\x1b[>q\x1b[1;1;1;1;1;1*y\x1b]11;?\x07\x1b[?2026$p\x1b[c');
  await expect
    .poll(answers)
    .toBe(`\x1b[1;3R\x1bP>|programa ${RELEASE}\x1b\\\x1b]11;rgb:0000/0000/0000\x07\x1b[?2026;2$y\x1b[?62;4;22;52c`);
});

test('PROGRAMA_CONFORMANCE=1 lets a program read its screen', async (t) => {
  const box = await started(t, { PROGRAMA_CONFORMANCE: '1' });
  await expect.poll(await asking(box, 'a\x1b[1;1;1;1;1;1*y')).toBe('\x1bP1!~0061\x1b\\');
});

test("a theme change is passed on, and the host's colours outlast its client", async (t) => {
  const box = await started(t);
  const notices = await asking(box, '\x1b[?2031h\x1b[5n');
  await expect.poll(notices).toBe('\x1b[0n');
  const { client } = await attach(box);
  client.tell('client.report_host', { colors: { background: 0xffeedd } });
  client.tell('client.report_host', { cell_pixels: { width: 11, height: 23 } });
  await client.call('system.ping', {});
  await expect.poll(notices).toBe('\x1b[0n\x1b[?997;2n');
  client.close();
  await expect.poll(await asking(box, '\x1b]11;?\x07\x1b[16t')).toBe('\x1b]11;rgb:ffff/eeee/dddd\x07\x1b[6;23;11t');
});

test("a copy of 1 MiB goes to the clients of the pane's window, and to no others", async (t) => {
  const box = await started(t);
  const own = await attach(box);
  const other = await attach(box, (await box.call('window.create', {})).window_id);
  await own.client.call('client.switch', { window_id: own.window_id });
  const base64 = Buffer.alloc(1024 * 1024, 'copy').toString('base64');
  await script(box, 'cat "$1"', box.write('copy', `\x1b]52;c;${base64}\x07`));
  const copies = (events: ClientEvent[]) => events.filter((event) => event.event === 'client.clipboard');
  await expect.poll(() => copies(own.events).length).toBe(1);
  expect(copies(own.events)[0]?.base64 === base64).toBe(true);
  await other.client.call('system.ping', {});
  expect(copies(other.events)).toEqual([]);
});

test('a frame that is never closed is shown in the end', async (t) => {
  const box = await started(t);
  const { events } = await attach(box);
  await box.call('surface.send_text', { text: "printf '\\033[?2026hframe-%d' $((6 * 7))\n" });
  await expect.poll(() => JSON.stringify(events)).toContain('frame-42');
});

test('a pane recovers from a sequence that is never closed', async (t) => {
  const box = await started(t);
  const target = await script(box, "printf 'before\\033]0;'; while :; do echo after; sleep 0.1; done");
  await box.waitForText(target, /^before(after)?\n?after/);
});

test('the last byte of a program that prints a lot and exits is kept, every time', async (t) => {
  const box = await started(t);
  const text = `${Array.from({ length: 2000 }, (_, n) => `${n} ${'x'.repeat(45)}`).join('\n')}\nlast`;
  const path = box.write('output', text);
  for (let run = 0; run < 50; run++) {
    const target = await script(box, 'exec cat "$1"', path);
    await box.waitForText(target, 'last');
    expect((await textOf(box, target)) === text).toBe(true);
    await box.call('surface.close', target);
  }
});

test('costly output that ends at once is parsed to its last byte before the exit is reported', async (t) => {
  const box = await started(t);
  const path = box.write('output', `${'\x1bc'.repeat(10_000)}last`);
  const target = await script(box, 'cat "$1"; exit 3', path);
  const exitCode = async () =>
    (await box.call('surface.health', {})).surfaces.find(({ id }) => id === target.surface_id)?.exit_code;
  await expect.poll(exitCode).toBe(3);
  expect(await textOf(box, target)).toBe('last');
});

test('beside endless costly output, another pane answers, and the program can be replaced', async (t) => {
  const box = await started(t);
  const path = box.write('output', 'x\x1b[2147483647b\x1b[2147483647L\x1b#8\x1b[2J\x1bc'.repeat(2000));
  const target = await script(box, 'while :; do cat "$1"; done', path);
  await box.call('surface.send_text', { text: 'echo answer-$((6 * 7))\n' });
  await box.waitForText({}, `answer-42\n${PROMPT}`);
  await box.call('surface.respawn', { ...target, argv: ['sh', '-c', 'echo replaced; cat'] });
  await box.waitForText(target, /^replaced$/);
});

test("vttest's first cursor page is drawn as it describes itself", async (t) => {
  needs(t, 'vttest');
  const box = await started(t);
  const { surface_id } = await box.call('window.create', { cols: 80, rows: 24, argv: ['vttest'] });
  const target = { surface_id };
  await box.waitForText(target, 'Enter choice number');
  await box.call('surface.send_text', { ...target, text: '1\n' });
  await box.waitForText(target, 'Push <RETURN>');
  const rows = (await box.call('surface.capture', target)).text.split('\n');
  expect([rows[0], rows[23]]).toEqual(['*'.repeat(80), '*'.repeat(80)]);
  expect([rows[1], rows[22]]).toEqual([`*${'+'.repeat(78)}*`, `*${'+'.repeat(78)}*`]);
  expect(rows[8]).toBe(`*+        ${'E'.repeat(60)}        +*`);
  for (const row of rows.slice(2, 22)) expect(row).toMatch(/^\*\+ {8}.{60} {8}\+\*$/);
});
