import { expect, type TestContext, test } from 'vitest';
import { RELEASE } from '../../src/protocol/release.ts';
import { relayed } from '../support/relay.ts';
import { sandbox } from '../support/sandbox.ts';

/** Today's server, which says that it is an older one. */
async function olderServer(t: TestContext, { canRestart }: { canRestart: boolean }) {
  const box = sandbox(t);
  await box.start();
  const { relay, path } = await relayed(box);
  relay.editReply = (text) =>
    text
      .replace(`"release":"${RELEASE}"`, '"release":"0.0.9"')
      .replace('"system.restart",', '')
      .replace('"methods":[', canRestart ? '"methods":["system.restart",' : '"methods":[');
  return { box, relay, flags: ['--socket', path] };
}

test('a client, doctor and a refused command offer the restart', async (t) => {
  const { box, relay, flags } = await olderServer(t, { canRestart: true });
  const host = await box.open([...flags, 'attach']);
  await host.waitForText('The server is release 0.0.9');
  expect(host.screen).toContain('C-b :');
  expect((await box.run(...flags, 'doctor')).stdout).toContain('programa restart-server upgrades it');
  relay.editRequest = (text) => text.replace(/system\.ping|snapshot\.\w+/, 'system.unheard_of');
  for (const words of [['ping'], ['snapshot', 'list'], ['snapshot', 'restore']])
    expect((await box.run(...flags, ...words)).stderr).toMatch(/unknown method.*0\.0\.9.*programa restart-server/);
});

test('where only kill-server will do, they say what that costs', async (t) => {
  const { box, relay, flags } = await olderServer(t, { canRestart: false });
  const host = await box.open([...flags, 'attach']);
  await host.waitForText('kill-server');
  expect((await box.run(...flags, 'doctor')).stdout).toContain('ends every program');

  relay.editRequest = (text) => text.replace(/"protocol":\d+/, '"protocol":0');
  const refused = box.spawnInPty('programa', [...flags, 'attach'], { cols: 300 });
  expect(await refused.exitCode).toBe(1);
  expect(refused.screen).toMatch(/cannot attach.*kill-server.*ends every program/);
});
