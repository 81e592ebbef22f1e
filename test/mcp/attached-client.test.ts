import { expect, test } from 'vitest';
import { PROMPT, sandbox } from '../support/sandbox.ts';
import { connectAgent, focusOf } from './support.ts';

test("an agent lists, splits, types and reads, and the person's keys still go where they did", async (t) => {
  const box = sandbox(t);
  const person = await box.open();
  const before = await focusOf(box);
  const agent = await connectAgent(box);

  const tree = await agent.call('system_tree');
  const [first] = tree.windows[0].workspaces[0].panes[0].surfaces;
  const { surface_ref: surface_id } = await agent.call('surface_split', {
    surface_id: first.id,
    direction: 'right',
    focus: true,
  });
  await agent.call('workspace_create', { title: 'aside' });
  await agent.call('surface_create', { surface_id: first.id });
  await box.waitForText({ surface_id }, PROMPT);
  await agent.call('surface_send_text', { surface_id, text: 'echo agent-$((6 * 7))\n' });
  const read = async (id: string) => (await agent.call('surface_read_text', { surface_id: id })).text;
  await expect.poll(() => read(surface_id)).toContain('agent-42');
  await person.waitForText('agent-42');

  person.type('echo person-$((7 * 7))\r');
  await expect.poll(() => read(first.id)).toContain('person-49');
  expect(await read(surface_id)).not.toContain('person');
  expect(await focusOf(box)).toEqual(before);

  await agent.call('focus_surface', { surface_id });
  expect(await focusOf(box)).toMatchObject({ surface_ref: surface_id });
});
