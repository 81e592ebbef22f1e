import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { StandIn } from '../support/stand-in.ts';
import { expectCopied, runCommand, waitForLive } from './copy-support.ts';

const FIRST_ROW = 'The retry loop gives up too early, because it counts the first attempt as a';

test('Y copies a selection without its wraps, mark and indent, with either set of keys', async (t) => {
  const box = sandbox(t, { env: { EDITOR: 'vim' } });
  box.write('text', `● ${FIRST_ROW}\n  retry.\n\n  if slow:\n      wait()\nend\n`);
  const host = await box.open([], { cols: 80, rows: 24 });
  await runCommand(host, 'cat text', 'end');
  host.type('\x02[Y');
  await host.waitForText('Nothing is selected');
  host.type('?The retry\rV4jY');
  await expectCopied({ box, host }, `${FIRST_ROW} retry.\n\nif slow:\n    wait()`);
  await waitForLive(host);

  const emacs = await box.open(['attach'], { cols: 80, rows: 24, env: { EDITOR: 'emacs' } });
  emacs.type('\x02[\x12first\r\x00\x0e\x05Y');
  await expectCopied({ box, host: emacs }, 'first attempt as a retry.');
});

test("the agent's last reply is copied as it reported it, and tells a clean copy where lines end", async (t) => {
  const box = sandbox(t, { env: { EDITOR: 'vim' } });
  const host = await box.open([], { cols: 80, rows: 24 });
  host.type('\x02y');
  await host.waitForText('No agent has replied');

  const agent = new StandIn(box);
  host.type(`${agent.command}\r`);
  const report = (hook_event_name: string, fields: object) =>
    agent.run(['programa', 'hook', 'claude'], JSON.stringify({ hook_event_name, session_id: 'one', ...fields }));
  const reply = `**Run:**\n\n\`\`\`\n${FIRST_ROW}\nsecond line\n\`\`\``;
  await report('UserPromptSubmit', { prompt: 'Go' });
  await agent.show(`● Run:\n\n  ${FIRST_ROW}\n  second line\n\n❯ `);
  await report('Stop', { last_assistant_message: reply });
  await expect.poll(async () => (await box.call('agent.list', {})).agents[0]?.last_reply).toBe(reply);
  host.type('\x02y');
  await expectCopied({ box, host }, reply);
  host.type('\x02[?The retry\rVjY');
  await expectCopied({ box, host }, `${FIRST_ROW}\nsecond line`);
  host.type('\x02[a');
  await expectCopied({ box, host }, reply);
  await waitForLive(host);
});
