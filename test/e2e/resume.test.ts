import { expect, test } from 'vitest';
import { isAlive } from '../../src/server/host/processes.ts';
import { endedSession, standInAgent, startSession } from '../server/features/agents/resume/support.ts';
import { readIn, withoutRealAgents } from '../server/features/usage/support.ts';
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

/** Has one turn, with a tool that outlives it, and exits on any key. */
const CLAUDE = `#!/usr/bin/env node
  const { execSync, spawn } = require('child_process');
  const env = { ...process.env, CLAUDECODE: '1', CLAUDE_PID: process.pid };
  const hook = (more) =>
    execSync('programa hook claude', { env, input: JSON.stringify({ session_id: 'abc', cwd: process.cwd(), ...more }) });
  const tool = spawn('sleep', ['60'], { env, detached: true, stdio: 'ignore' });
  for (const hook_event_name of ['SessionStart', 'UserPromptSubmit', 'Stop']) hook({ hook_event_name });
  console.log('tool=' + tool.pid, 'last=' + process.argv.at(-1));
  process.stdin.once('data', () => {
    hook({ hook_event_name: 'SessionEnd', reason: 'prompt_input_exit' });
    process.exit();
  });`;

test("after claude exits, its hooks' session resumes, and its tool is stopped", async (t) => {
  const box = withoutRealAgents(sandbox(t));
  box.write('bin/claude', CLAUDE, 0o755);
  await box.start();
  const type = (text) => box.call('surface.send_text', { text });
  async function exitAgent(lastArgument) {
    const started = new RegExp(`tool=(\\d+) last=${lastArgument}`);
    const tool = Number(started.exec(await box.waitForText({}, started))[1]);
    expect(isAlive(tool)).toBe(true);
    await type('\n');
    await expect.poll(() => isAlive(tool)).toBe(false);
  }
  await type('claude hello\n');
  await exitAgent('hello');
  await type('programa resume\n');
  await exitAgent('abc');
});
