import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claiming, flagPng, flagSixel, iterm, kitty, waitForFlag } from '../support/images.ts';
import { expectInStep } from '../support/panes.ts';
import { needs, PROMPT, sandbox } from '../support/sandbox.ts';

const MIB = 1024 * 1024;
const SERVER_CAP = 512 * MIB;
/** The decoder's process inherits it. */
const CLIENT_CAP = 1024 * MIB;
const ROUNDS = 4;

const PNG = await flagPng(80, 96);
const BOMB = deflateSync(Buffer.alloc(64 * MIB));
const side = fc.constantFrom(0, 1, 80, 4999, 65_536, 2 ** 31 - 1);

const image = fc.oneof(
  fc.tuple(side, side).map(([width, height]) => kitty('a=T,q=2,f=100', claiming(PNG, width, height))),
  fc.tuple(side, side).map(([width, height]) => kitty(`a=T,q=2,o=z,s=${width},v=${height},c=4,r=2`, BOMB)),
  fc.tuple(side, side, fc.nat(1)).map(([c, r, m]) => kitty(`a=T,q=2,f=100,c=${c},r=${r},m=${m}`, PNG)),
  fc.tuple(side, side).map(([width, height]) => iterm(`inline=1;width=${width};height=${height}`, PNG)),
  fc.tuple(side, side).map(([width, height]) => `\x1bPq"1;1;${width};${height}#1!${height}~-!${width}~\x1b\\`),
  side.map((width) => flagSixel(width, 96)),
);
const cut = fc.tuple(image, fc.nat(400)).map(([text, length]) => text.slice(0, length));
const OPENERS = ['\x1b_Ga=T,q=2,f=100;', '\x1b]1337;File=inline=1:', '\x1bPq', '\x1b_G'];

test('cut and oversized images, under a cap on memory, leave the other pane alone', async (t) => {
  needs(t, 'prlimit');
  const box = sandbox(t);
  const host = await box.open();
  const quiet = await box.call('surface.current', {});
  const { server_pid } = await box.call('system.capabilities', {});
  for (const [pid, bytes] of [
    [server_pid, SERVER_CAP],
    [host.pty.pid, CLIENT_CAP],
  ]) {
    expect(await box.exec('prlimit', ['--pid', `${pid}`, `--data=${bytes}`])).toMatchObject({ code: 0 });
  }
  const { surface_id } = await box.call('surface.split', { direction: 'right' });
  await box.waitForText({ surface_id }, PROMPT);
  const run = (command: string) => box.call('surface.send_text', { surface_id, text: `${command}\r` });

  for (let round = 0; round < ROUNDS; round++) {
    box.write('images', fc.sample(fc.oneof(image, cut), { seed: round, numRuns: 100 }).join(''));
    box.write('opener', OPENERS[round]);
    await run(
      `cat opener; head -c ${44 * MIB} /dev/zero | tr '\\0' A; cat images; printf '\\30\\e[mend-%s\\n' ${round}`,
    );
    host.type(`echo alive-$((${round} + 10))\r`);
    await host.waitForText(`alive-${round + 10}`);
    await host.waitForText(`end-${round}`);
  }

  box.write('good', `${flagSixel(80, 96)}\n`);
  await run('clear; cat good');
  await waitForFlag(host, 30, 30);
  await run('clear');
  await expectInStep(box, host);
  const lines = Array.from(
    { length: ROUNDS },
    (_, round) => `${PROMPT} echo alive-$((${round} + 10))\nalive-${round + 10}\n`,
  );
  expect((await box.waitForText(quiet, PROMPT)).trimEnd()).toBe(lines.join('') + PROMPT);
  expect(await box.call('system.capabilities', {})).toMatchObject({ server_pid });
});
