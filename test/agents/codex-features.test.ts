import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { oneAgent } from './support/desk.ts';
import { driverOf } from './support/drivers.ts';

const codex = driverOf('codex');
const TRUST_ALL = ['Down', 'Enter'];

async function doctorSays(box) {
  const { checks } = JSON.parse((await box.run('--json', 'doctor')).stdout);
  return checks.find(({ id }) => id === 'agents');
}

test('with its hooks installed too, a plain codex reports each turn once, and doctor waits for that', async () => {
  const prepare = ({ box }) => box.ok('integration', 'install', 'codex', '--yes');
  const { desk, box, pane } = await oneAgent(codex, { prepare });
  await box.waitForText(pane.target, 'Hooks need review');
  await pane.shows('hooks', { bucket: 'blocked', box: 'unseen' });
  await pane.refuses('agent_awaiting_approval', 'approval');
  await pane.answer(TRUST_ALL);
  expect(await doctorSays(box)).toMatchObject({
    status: 'warning',
    message: expect.stringContaining('not reported yet'),
  });
  expect(await pane.prompt(pane.script())).toMatchObject({ code: 0 });
  expect((await box.call('checkpoint.list', pane.target)).checkpoints).toHaveLength(1);
  expect(await doctorSays(box)).toMatchObject({ status: 'ok' });
  expect(desk.processes('app-server')).toEqual([]);
  await expect.poll(() => box.ok('usage'), { message: 'the tokens of its transcript' }).toMatch(/codex .* 100 +10 /);
});

test("the wrapper vouches for our hooks alone: the user's still need their review, and then run", async () => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'touch ~/stopped' }] }] };
  const prepare = ({ box }) => box.write('.codex/hooks.json', JSON.stringify({ hooks }));
  const { box, pane } = await oneAgent(codex, { prepare });
  await box.waitForText(pane.target, '1 hook is new or changed');
  await pane.answer(TRUST_ALL);
  expect(await pane.prompt(pane.script())).toMatchObject({ code: 0 });
  expect((await box.call('checkpoint.list', pane.target)).checkpoints).toHaveLength(1);
  await expect.poll(() => existsSync(join(box.home, 'stopped'))).toBe(true);
  expect(readFileSync(join(box.home, '.codex/config.toml'), 'utf8')).not.toContain('session-flags');
});

test('when it runs in its shared daemon, doctor says that its reports are ignored', async () => {
  const prepare = ({ box }) => box.ok('integration', 'install', 'codex', '--yes');
  const { box, pane } = await oneAgent(codex, { prepare, settings: { automation: { agentIntegration: false } } });
  await box.waitForText(pane.target, 'Hooks need review');
  await pane.answer(TRUST_ALL);
  expect(await pane.prompt(pane.script())).toMatchObject({ code: 0 });
  expect(await doctorSays(box)).toMatchObject({ status: 'warning', message: expect.stringContaining('a daemon') });
});

test('the bell at the end of a turn adds no second notification', async () => {
  const { desk, box, pane } = await oneAgent(codex);
  await pane.reaches('idle');
  // It rings only once it has lost the focus.
  await box.call('workspace.select', { workspace_id: pane.workspace_id });
  await desk.viewer.client.call('workspace.select', { workspace_id: 'workspace:1' });
  expect(await pane.prompt(pane.script({ text: 'Rung.' }))).toMatchObject({ code: 0 });
  await expect.poll(() => desk.viewer.sent('bell')).toHaveLength(1);
  // By the end of a wait that nothing satisfies, a bell that was held back would have been posted.
  await box.call('surface.wait', { ...pane.target, pattern: 'never', timeout_ms: 4000 }).catch(() => {});
  expect(await pane.notifications()).toEqual(['Finished: Rung.']);
  await pane.reaches('done');
});
