import { expect, test } from 'vitest';
import { isAlive } from '../../src/server/host/processes.ts';
import { daemonized, listenerIn, listenerScript, untilEnded } from '../server/features/ports/support.ts';
import { sandbox } from '../support/sandbox.ts';

test('the footer counts ports, and the panel opens, copies, reveals and stops them', async (t) => {
  const box = sandbox(t);
  for (const opener of ['xdg-open', 'open']) box.write(`tools/${opener}`, '#!/bin/sh\necho "$1" > ~/opened\n', 0o755);
  for (const tool of ['xclip', 'pbcopy']) box.write(`tools/${tool}`, '#!/bin/sh\ncat > ~/copied\n', 0o755);
  const host = await box.open([], { env: { DISPLAY: 'none', PATH: `${box.home}/tools:${box.env.PATH}` } });
  host.press('C-b', 'P');
  await host.waitForText('Nothing is listening');
  host.press('q');
  await host.waitForNoText('Listening Ports');

  const other = await box.call('workspace.create', { argv: ['cat'] });
  const { pid, port, surface_id } = await listenerIn(box, other);
  await host.waitForText(`:${port}`);
  await host.waitForText('⇄ 1 port');
  host.click(host.find('⇄ 1'));
  await host.waitForText(`pid ${pid}`);
  host.press('o', 'c');
  const contentOf = (name: string) => expect.poll(async () => (await box.exec('cat', [name])).stdout);
  await contentOf('opened').toBe(`http://localhost:${port}/\n`);
  await contentOf('copied').toBe(`http://localhost:${port}`);

  host.press('x');
  await host.waitForText(`Stop node on port ${port}?`);
  host.press('Enter');
  await host.waitForNoText('Cancel');
  host.press('Enter');
  await host.waitForText('Reveal in workspace');
  host.click(host.find('Reveal in workspace'));
  await expect.poll(async () => (await box.call('system.identify', {})).focused.surface_id).toBe(surface_id);
  await host.waitForNoText('Listening Ports');
  expect(isAlive(pid)).toBe(true);

  host.press('C-b', 'P');
  await host.waitForText(`pid ${pid}`);
  host.press('x');
  await host.waitForText('Cancel');
  host.press('y');
  await untilEnded(pid);
  await host.waitForText('Nothing is listening');
  await host.waitForNoText('⇄');
});

test('an open panel shows what is left running, with nothing to reveal, until it ends', async (t) => {
  const box = sandbox(t);
  const host = await box.open([], { cols: 80 });
  host.press('C-b', 'P');
  const { command, started } = listenerScript(box);
  const { workspace_id } = await box.call('workspace.create', { argv: ['sh', '-c', `${daemonized(command)}; cat`] });
  const { pid } = await started();
  await host.waitForText('r reveal');
  await box.call('workspace.close', { workspace_id });
  await host.waitForText('Left running');
  await host.waitForText('⇄ 1');
  await host.waitForNoText('reveal');
  process.kill(pid);
  await host.waitForText('Nothing is listening');
});
