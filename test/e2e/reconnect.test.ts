import { expect, type TestContext, test } from 'vitest';
import { relayed } from '../support/relay.ts';
import { sandbox } from '../support/sandbox.ts';

async function attached(t: TestContext) {
  const box = sandbox(t);
  await box.start();
  const { relay, path } = await relayed(box);
  return { box, relay, host: await box.open(['--socket', path, 'attach']) };
}

test('it says that it is reconnecting, keeps keys and chords in order, and returns to its own session', async (t) => {
  const { box, relay, host } = await attached(t);
  const { surface_id } = await box.call('surface.current', {});
  relay.hold();
  relay.cut();
  await host.waitForText('Reconnecting');
  host.type('echo left-$((6 * 7))\r');
  host.press('C-b', '%');
  host.type('echo right-$((6 * 7))\r');
  await host.waitForText('45 keys are kept');
  await box.ok('new', '-d', '-s', 'other');
  host.resize(140, 40);
  relay.release();

  await host.waitFor('both answers', (screen) => screen.includes('left-42') && screen.includes('right-42'));
  await host.waitForNoText('Reconnecting');
  expect(await box.waitForText({ surface_id }, 'left-42')).not.toContain('right');
  host.type('stty size\r');
  await host.waitForText(/\b39 \d+/);
  host.press('C-b', 'd');
  expect(await host.exitCode).toBe(0);
  expect(host.screen).toContain('[detached (from session work)]');
});

test('of the keys typed into a dead connection, exactly those that did not arrive are sent again', async (t) => {
  const { box, relay, host } = await attached(t);
  const typeSlowly = async (text: string) => {
    for (const key of text) {
      const before = relay.heard.length;
      host.type(key);
      await expect.poll(() => relay.heard.length, { interval: 2 }).toBeGreaterThan(before);
    }
  };
  await typeSlowly('echo a');
  relay.lose('replies');
  await typeSlowly('bc');
  host.type('\x1b[200~DE\x1b[201~');
  await box.waitForText({}, 'abcDE');
  relay.lose('all');
  await typeSlowly('fg');
  host.type('\x1b[200~HI\x1b[201~j');
  await expect.poll(() => relay.heard).toContain('"j"');
  relay.cut();
  host.type('-$((6 * 7))\r');
  await host.waitForText('-42');
  expect(host.screen).toMatch(/ abcDEfgHIj-\$.*abcDEfgHIj-42/s);
  // The server never saw the first connection end.
  host.press('C-b', 'd');
  await host.exitCode;
  await expect.poll(() => box.ok('ls')).not.toContain('attached');
});

test('copy mode stays in its place, and can go on reading', async (t) => {
  const { relay, host } = await attached(t);
  host.type('seq -f line-%g 3000\r');
  await host.waitForText('line-3000');
  host.press('C-b', '[', 'PPage', 'PPage');
  await host.waitForText('line-2910');
  relay.hold();
  relay.cut();
  await host.waitForText('Reconnecting');
  relay.release();
  await host.waitForNoText('Reconnecting');
  expect(host.screen).toContain('line-2910');
  host.press('M-<');
  await host.waitForText(/line-1\b/);
});

test('more than can be kept is dropped whole, with a word', async (t) => {
  const { relay, host } = await attached(t);
  relay.hold();
  relay.cut();
  await host.waitForText('Reconnecting');
  host.type(`echo start\x1b[200~${'x'.repeat(100_001)}\x1b[201~\r`);
  await host.waitForText('Too much');
  relay.release();
  await host.waitForText('too much to keep');
  host.type('echo next-$((6 * 7))\r');
  await host.waitForText('next-42');
  expect(host.screen).not.toContain('start');
});

test('keys for a pane that has closed meanwhile do not reach its neighbour', async (t) => {
  const { box, relay, host } = await attached(t);
  host.press('C-b', '%');
  host.type('echo right-$((6 * 7))\r');
  await host.waitForText('right-42');
  relay.hold();
  relay.cut();
  await host.waitForText('Reconnecting');
  host.type('echo stray\r');
  await host.waitForText('11 keys');
  await box.call('surface.close', {});
  relay.release();
  await host.waitForText('The program has ended');
  host.type('echo next-$((6 * 7))\r');
  await host.waitForText('next-42');
  expect(host.screen).not.toContain('stray');
});

test('the person can detach meanwhile', async (t) => {
  const { relay, host } = await attached(t);
  relay.hold();
  relay.cut();
  await host.waitForText('C-b d detaches');
  host.press('C-b', '%', 'C-b', 'd');
  expect(await host.exitCode).toBe(0);
  expect(host.screen).toContain('[detached (from session work)]');
});

test('it ends if its session has closed meanwhile', async (t) => {
  const { box, relay, host } = await attached(t);
  await box.ok('new', '-d', '-s', 'other');
  relay.hold();
  relay.cut();
  await box.ok('kill-session', '-t', 'work');
  relay.release();
  expect(await host.exitCode).toBe(0);
  expect(host.screen).toContain('[exited]');
});

test('it ends when nothing listens on the socket any more', async (t) => {
  const { relay, host } = await attached(t);
  relay.close();
  expect(await host.exitCode).toBe(1);
  expect(host.screen).toContain('[lost the server]');
});
