import { expect, test } from 'vitest';
import { endedSession, standInAgent, startSession } from '../server/resume/support.ts';
import { readIn, withoutRealAgents } from '../server/usage/support.ts';
import { sandbox } from '../support/sandbox.ts';

test('the palette offers to resume only with a session to resume, and no agent', async (t) => {
  const box = withoutRealAgents(sandbox(t));
  standInAgent(box, 'codex');
  const host = await box.open();
  const { surface_id } = await box.call('surface.current', {});
  async function isOffered() {
    host.press('C-b', ':');
    host.type('agent.resume');
    await host.waitForText('agent.resume');
    const offered = host.screen.includes('Resume agent session');
    host.press(offered ? 'Enter' : 'Escape');
    await host.waitForNoText('agent.resume');
    return offered;
  }

  expect(await isOffered()).toBe(false);
  await endedSession(box, surface_id, 'old', { provider: 'codex' });
  const report = await startSession(box, surface_id, 'new', { provider: 'codex' });
  expect(await isOffered()).toBe(false);
  await report('end');
  expect(await isOffered()).toBe(true);
  await expect.poll(() => readIn(box, 'resumed')).toBe(JSON.stringify([box.home, 'resume', 'new']));
});
