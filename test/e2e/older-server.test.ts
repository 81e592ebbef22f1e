import { expect, test } from 'vitest';
import { RELEASE } from '../../src/protocol/release.ts';
import { relayed } from '../support/relay.ts';
import { sandbox } from '../support/sandbox.ts';

test('after an upgrade, a client, doctor and a refused command offer the restart', async (t) => {
  const box = sandbox(t);
  await box.start();
  const { relay, path } = await relayed(box);
  const flags = ['--socket', path];
  relay.editReply = (text) => text.replace(`"release":"${RELEASE}"`, '"release":"0.0.9"');

  const host = await box.open([...flags, 'attach']);
  await host.waitForText('The server is release 0.0.9');
  expect(host.screen).toContain('C-b :');
  expect((await box.run(...flags, 'doctor')).stdout).toContain('programa restart-server upgrades it');
  relay.editRequest = (text) => text.replace(/system\.ping|snapshot\.\w+/, 'system.unheard_of');
  for (const words of [['ping'], ['snapshot', 'list'], ['snapshot', 'restore']])
    expect((await box.run(...flags, ...words)).stderr).toMatch(/unknown method.*0\.0\.9.*programa restart-server/);

  relay.editRequest = (text) => text.replace(/"protocol":\d+/, '"protocol":0');
  const refused = box.spawnInPty('programa', [...flags, 'attach'], { cols: 300 });
  expect(await refused.exitCode).toBe(1);
  expect(refused.screen).toMatch(/cannot attach.*programa restart-server/);
});
