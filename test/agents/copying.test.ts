import { expect, test } from 'vitest';
import { expectCopied } from '../e2e/copy-support.ts';
import { oneAgent } from './support/desk.ts';
import { driverOf } from './support/drivers.ts';
import { CODE, LAST_WORDS, PARAGRAPH, REPLY } from './support/reply.ts';

test.for(['claude', 'codex'])('what is copied from %s is what the model sent', async (id) => {
  const { box, pane } = await oneAgent(driverOf(id), { env: { EDITOR: 'vim' } });
  const host = box.spawnInPty('programa', ['attach'], { cols: 96, rows: 70 });
  await host.waitForText(' ?');
  await box.call('surface.focus', pane.target);
  const copiesProseAndCode = async () => {
    host.type('\x02[?The retry loop\r /both faults\r$Y');
    await expectCopied({ box, host }, PARAGRAPH);
    host.type('\x02[?def upload\rV/raise Upload\rY');
    await expectCopied({ box, host }, CODE);
  };

  expect(await pane.prompt(pane.script({ text: REPLY }))).toMatchObject({ code: 0 });
  await host.waitForText(LAST_WORDS);
  await copiesProseAndCode();
  host.type('\x02y');
  await expectCopied({ box, host }, REPLY);

  // Of an earlier reply, only the screen is left to go by.
  expect(await pane.prompt(pane.script({ text: 'A later reply.' }))).toMatchObject({ code: 0 });
  await host.waitForText('A later reply.');
  await copiesProseAndCode();
});
