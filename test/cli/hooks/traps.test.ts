// The ways in which agents' hooks mislead a naive listener.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentOf } from '../../../src/agents/index.ts';
import { reportsOf } from '../../../src/agents/kit/report.ts';
import { isRunning } from '../../support/sandbox.ts';
import { openPane, registrationsOf, serverWithAgents } from './support.ts';

const OF_AN_AGENT = { CLAUDECODE: '1', CLAUDE_CODE_CHILD_SESSION: '1', CLAUDE_PID: '1', CODEX_THREAD_ID: 't' };
// Claude's hooks are installed as well as wrapped, and the server was started by an agent.
const box = serverWithAgents(['claude', 'codex'], { ...OF_AN_AGENT, PROGRAMA_CLAUDE_WRAPPED: '1' });

const bash = { tool_name: 'Bash', tool_input: { command: 'npm test' } };
const status = (state: string) => `\x1b]7501;state=${state}:app=claude-code\x07`;

async function atWork(t, commandLine = 'claude') {
  const pane = await openPane(t, box);
  const agent = await pane.run(commandLine);
  const fire = (event: string, payload = {}) => agent.fire(event, { session_id: 's1', cwd: box.home, ...payload });
  await fire('SessionStart', { source: 'startup' });
  await fire('UserPromptSubmit', { prompt: 'fix it' });
  await pane.shows('working');
  return { pane, agent, fire };
}

test('the wrapper and the installed hooks together report once, and the installed ones alone suffice', async (t) => {
  const counter = box.write('counter', '#!/bin/sh\necho reported\n', 0o755);
  for (const [commandLine, replies] of [
    ['claude', ['{}', 'reported']],
    ['~/agents/claude', ['reported']],
  ]) {
    const { agent } = await atWork(t, commandLine);
    expect(await agent.fire('Stop', {}, { PROGRAMA_BUNDLED_CLI_PATH: counter })).toEqual(replies);
  }
});

test('a granted permission and Esc, for which Claude has no hook, show through its own status reports', async (t) => {
  const { pane, agent, fire } = await atWork(t);
  await fire('PermissionRequest', bash);
  await pane.shows('blocked');
  await agent.print(status('working'));
  await pane.shows('working');
  await agent.print(status('idle'));
  await pane.shows('idle');
});

test('with a Claude too old for status reports, the screen shows both', async (t) => {
  const { pane, agent, fire } = await atWork(t);
  const draw = (title: string, text: string) => agent.print(`\x1b]0;${title}\x07\x1b[2J\x1b[H${text}`);
  await draw('✳ Task', 'Do you want to proceed?\r\n❯ 1. Yes');
  await fire('PermissionRequest', bash);
  await pane.shows('blocked');
  await pane.press('enter');
  await draw('◐ Task', '✻ Testing… (esc to interrupt)');
  await pane.shows('working');
  await pane.press('escape');
  await draw('✳ Task', '────────\r\n❯ \r\n────────\r\n  ? for shortcuts');
  await pane.shows('idle');
});

test('going on after a permission is the same turn: only the prompt starts one', () => {
  for (const agent of ['claude', 'codex', 'gemini', 'copilot', 'cursor']) {
    const events = registrationsOf(agent).map(({ event }) => event);
    const starters = events.filter((name) =>
      reportsOf(agentOf(agent).hooks, name, bash).some(({ event }) => event === 'turn_start'),
    );
    expect(starters).toEqual([expect.stringMatching(/prompt|BeforeAgent/i)]);
  }
});

test("a late permission notice changes nothing, an idle notice is not a question, nor is Copilot's auto-approval", async (t) => {
  const { pane, fire } = await atWork(t);
  await fire('PermissionRequest', bash);
  await fire('Notification', { notification_type: 'permission_prompt', message: 'Claude needs your permission' });
  await pane.shows('blocked', { message: 'Bash: npm test' });
  await fire('Stop');
  await fire('Notification', { notification_type: 'idle_prompt', message: 'Claude is waiting for your input' });
  await pane.shows('done');
  expect(reportsOf(agentOf('copilot').hooks, 'permissionRequest', { toolName: 'bash' })).toEqual([]);
});

test('a background helper outlives Stop without reviving the pane, and may end with no start', async (t) => {
  const { pane, fire } = await atWork(t);
  const helper = { agent_id: 'a1', agent_type: 'Explore' };
  await fire('SubagentStart', helper);
  await fire('PostToolUse', {
    tool_name: 'Agent',
    tool_input: { description: 'Look' },
    tool_response: { agentId: 'a1' },
  });
  await fire('Stop', { background_tasks: [{ id: 'a1' }] });
  await fire('PreToolUse', { ...helper, ...bash });
  expect(await pane.surface()).toMatchObject({ agent_state: 'idle', helpers: [{ task: 'Look', state: 'working' }] });

  await fire('SubagentStop', { ...helper, last_assistant_message: 'Found.' });
  await fire('SubagentStop', { agent_id: 'a2', last_assistant_message: 'Me too.' });
  const helpers = ['Found.', 'Me too.'].map((summary) => ({ state: 'completed', summary }));
  expect(await pane.surface()).toMatchObject({ agent_state: 'idle', helpers });
});

test('a compaction keeps the state, and /clear gives the living process a new session', async (t) => {
  const { pane, agent, fire } = await atWork(t);
  await fire('SessionStart', { source: 'compact' });
  expect((await pane.surface()).agent_state).toBe('working');
  await fire('SessionEnd', { reason: 'clear' });
  await fire('SessionStart', { source: 'clear', session_id: 's2' });
  await pane.shows('idle');
  await fire('SubagentStart', { session_id: 's2', agent_id: 'a' });
  expect((await pane.surface()).helpers).toMatchObject([{ session: 's2' }]);
  expect(isRunning(agent.pid)).toBe(true);
});

test.for(['claude', 'codex'])('a killed %s is noticed, with no end event and no new prompt', async (program, t) => {
  const { pane, agent } = await atWork(t, `${program}; sleep 600`);
  process.kill(agent.pid, 'SIGKILL');
  await pane.shows(null);
});

test.for([
  ['claude', 'claude'],
  ['claude', 'codex'],
  ['codex', 'claude'],
  ['codex', 'codex'],
])('when %s runs %s, only the outer one counts', async ([outer, inner], t) => {
  const { pane, agent } = await atWork(t, outer);
  const starting = pane.nextAgent();
  // As most shells do with a lone command, so that nothing stands between the two.
  await agent.start(`exec ${inner}`);
  const nested = await starting;
  for (const event of ['SessionStart', 'UserPromptSubmit', 'Stop', 'SessionEnd']) {
    await nested.fire(event, { session_id: 'inner' });
    expect((await pane.surface()).agent_state, event).toBe('working');
  }
  await pane.shows('working', { provider: outer });
});

test('a pane inherits no mark of the agent that started the server', async (t) => {
  const { env } = await (await openPane(t, box)).run('codex');
  expect([...Object.keys(OF_AN_AGENT), 'PROGRAMA_CLAUDE_WRAPPED'].filter((name) => name in env)).toEqual([]);
});

test('a hook needs no terminal: it reports over the socket', async (t) => {
  const { pane, agent } = await atWork(t, 'codex');
  const line = '(: </dev/tty) 2>/dev/null && echo has a terminal; exec programa "$@"';
  const probe = box.write('probe', `#!/bin/sh\n${line}\n`, 0o755);
  expect(await agent.fire('Stop', { session_id: 's1' }, { PROGRAMA_BUNDLED_CLI_PATH: probe })).toEqual(['{}']);
  expect(await pane.surface()).toMatchObject({ agent_state: 'idle', agent_state_source: 'hooks' });
});

test("Codex's hooks keep the text that users have trusted, with no path or version in it", () => {
  const { hooks } = JSON.parse(readFileSync(join(box.home, '.codex/hooks.json'), 'utf8'));
  const command = `sh -c '"$PROGRAMA_BUNDLED_CLI_PATH" hook codex Stop 2>/dev/null || { cat >/dev/null; echo "{}"; }'`;
  expect(hooks.Stop).toEqual([{ hooks: [{ type: 'command', command, timeout: 5 }] }]);
});

test("a shared daemon's hooks, which carry another pane's variables, leave that pane alone", async (t) => {
  const victim = await atWork(t, 'codex');
  const daemon = await (await openPane(t, box)).run(`PROGRAMA_SURFACE_ID=${victim.pane.surface_id} codex app-server`);
  const starting = victim.pane.nextAgent();
  // The first pane's Codex may have started the daemon itself.
  await victim.agent.start('exec codex app-server');
  for (const sender of [daemon, await starting]) {
    for (const event of ['SessionStart', 'Stop']) await sender.fire(event, { session_id: 'elsewhere' });
  }
  expect((await victim.pane.surface()).agent_state).toBe('working');
});

test('no hook is async, so events arrive in order', async (t) => {
  const files = ['claude', 'codex', 'gemini', 'copilot', 'cursor'].map((agent) => registrationsOf(agent));
  expect(JSON.stringify(files)).not.toContain('async');
  const { pane, fire } = await atWork(t, 'codex');
  for (const [event, state] of [
    ['PermissionRequest', 'blocked'],
    ['PostToolUse', 'working'],
    ['Stop', 'idle'],
  ]) {
    await fire(event, bash);
    // Read at once: the hook has not returned before the server heard it.
    expect((await pane.surface()).agent_state).toBe(state);
  }
});
