import { expect, test } from 'vitest';
import { drawing } from '../../../agents/support/screens.ts';
import { which } from '../../../support/sandbox.ts';
import { StandIn, status } from '../../../support/stand-in.ts';
import { sharedServer } from '../../support.ts';
import { attachViewer } from '../../viewer.ts';
import { agentPane, shellPane } from './support.ts';

const api = sharedServer({ shell: which('bash') });

test('a turn notifies of a permission once and of its end, and a kill clears everything', async (t) => {
  const pane = await agentPane(api, t);
  await pane.hook('start');
  await pane.hook('turn_start');
  await pane.hook('blocked', { kind: 'question', text: 'Which one?' });
  await pane.hook('blocked', { kind: 'permission', reminder: true });
  expect(await pane.notifications()).toMatchObject([
    { title: 'Claude Code', subtitle: 'Has a question', body: 'Which one?', is_read: false },
  ]);
  await pane.hook('working');
  await pane.hook('helper_start', { helper_id: 'h' });
  await pane.hook('done', { text: 'Fixed\nit' });
  expect(await pane.notifications()).toMatchObject([{ body: 'Fixed it', is_read: false }, { is_read: true }]);
  await pane.print(status('state=done:app=claude-code'));
  pane.agent.kill();
  await expect.poll(pane.surface).toMatchObject({ agent: null, agent_state: null, program_status: null });
  expect(await pane.workspace()).toMatchObject({ agent_state: null, helper_outcomes: { cancelled: 1 } });
});

test('clients see who has waited longest in any window, and what is stale; who looks is not notified', async (t) => {
  const [first, second] = [await agentPane(api, t), await agentPane(api, t, 'codex')];
  const viewer = await attachViewer(api.box, second.window_id);
  await first.hook('blocked');
  await second.hook('blocked', { kind: 'permission', text: 'Run ls?', fired_at: Date.now() / 1000 - 599 });
  await viewer.shows(second.workspace_id, {
    agent: { provider: 'codex', state: 'blocked', message: 'Run ls?', stale: true },
  });
  expect(viewer.state().layout.panes[0].tabs[0].agent).toMatchObject({ name: 'Codex', kind: 'permission' });
  expect(viewer.state().waitingAgents.map(({ surfaceId }) => surfaceId)).toEqual([first.surface_id, second.surface_id]);
  expect([(await first.notifications()).length, (await second.notifications()).length]).toEqual([1, 0]);
  await second.hook('done', { fired_at: Date.now() / 1000 - 598 });
  await viewer.shows(second.workspace_id, { agent: { state: 'done', stale: false } });
});

test('compaction, a late event and the end of an earlier session change nothing', async (t) => {
  const pane = await agentPane(api, t);
  const now = Date.now() / 1000;
  await pane.hook('start', { session_id: 'old', fired_at: now - 9 });
  await pane.hook('start', { session_id: 'new', source: 'clear', fired_at: now - 8 });
  await pane.hook('turn_start', { session_id: 'new', fired_at: now });
  await pane.hook('end', { session_id: 'old', reason: 'clear' });
  await pane.hook('start', { session_id: 'new', source: 'compact' });
  await pane.hook('done', { fired_at: now - 1 });
  expect(await pane.surface()).toMatchObject({ agent_state: 'working', agent_state_source: 'hooks' });
  await pane.hook('end', { session_id: 'new' });
  expect((await pane.surface()).agent_state_source).not.toBe('hooks');
});

test("a helper outlives the turn without reviving it, but its dialog blocks the agent's terminal", async (t) => {
  const pane = await agentPane(api, t);
  await pane.hook('helper_start', { helper_id: 'h', helper_type: 'Explore' });
  await pane.hook('helper_update', { helper_id: 'h', helper_task: 'Find it' });
  await pane.hook('done');
  await pane.hook('working', { helper_id: 'h' });
  await pane.print(status('state=working:id=h:progress=50'));
  expect((await pane.surface()).agent_state).toBe('idle');
  expect(await pane.workspace()).toMatchObject({ agent_state: 'working', helper_count: 1 });
  await pane.hook('blocked', { helper_id: 'h', kind: 'permission' });
  await api.fails('agent_awaiting_approval', 'surface.send_text', { ...pane.target, text: 'y' });
  await pane.hook('helper_end', { helper_id: 'h', text: '# Found\nhere' });
  await pane.hook('working', { helper_id: 'h' });
  await pane.hook('helper_end', { helper_id: 'never started' });
  expect(await pane.workspace()).toMatchObject({ agent_state: 'idle', helper_outcomes: { completed: 2 } });
  const { helpers } = await api.call('client.helpers', pane.target);
  expect(helpers[1]).toMatchObject({ task: 'Find it', role: 'Explore', report: '# Found\nhere' });
});

test("the agent's own report shows a grant and an interrupt, but alone lets no text through", async (t) => {
  const pane = await agentPane(api, t);
  await pane.hook('blocked', { kind: 'permission' });
  await pane.print(status('state=working:app=claude-code'));
  await pane.reaches('working', 'program');
  await api.fails('agent_awaiting_approval', 'agent.prompt', { ...pane.target, text: 'go' });
  await pane.key('escape');
  await pane.print(status('state=idle:app=claude-code'));
  await pane.reaches('idle', 'program');
  await pane.type('x');
  expect(await pane.notifications()).toHaveLength(1);
});

test('without such reports the screen shows them, but a screen that always looks idle ends no turn', async (t) => {
  const pane = await agentPane(api, t);
  await pane.agent.print(drawing('claude', 'ready'));
  await pane.reaches('idle', 'inferred');
  await pane.hook('turn_start');
  await api.fails('timeout', 'surface.wait', { ...pane.target, agent_state: 'any_change', timeout_ms: 2000 });
  await pane.hook('blocked', { kind: 'permission' });
  await pane.key('enter');
  await pane.agent.print(drawing('claude', 'working'));
  await pane.reaches('working', 'inferred');
  await pane.key('escape');
  await pane.agent.print(drawing('claude', 'ready'));
  await pane.reaches('idle', 'inferred');
});

test("the agent is found among its hook's ancestors, and one that it runs is ignored", async (t) => {
  const pane = await agentPane(api, t);
  const nested = api.box.write('nested/codex', '"$@"; true');
  // `sh` stays, as the hook's process, while the command line makes the call.
  const hook = (provider, event) => {
    const params = JSON.stringify({ ...pane.target, provider, event }).slice(0, -1);
    return ['sh', '-c', 'programa rpc hook.report "$0,\\"hook_pid\\":$$}"; true', params];
  };
  expect(JSON.parse(await pane.agent.run(hook('claude', 'turn_start')))).toEqual({ accepted: true });
  expect(JSON.parse(await pane.agent.run(['sh', nested, ...hook('codex', 'done')]))).toMatchObject({ accepted: false });
  expect(await pane.surface()).toMatchObject({ agent: 'claude', agent_state: 'working' });
  pane.agent.kill();
  await pane.reaches(null);
});

test('scripts report events and states, and an inferred one never overwrites them', async (t) => {
  const pane = await shellPane(api, t);
  const send = async (event) =>
    (await api.box.ok('agent-event', '--surface', pane.surface_id, '--event', event)).trim();
  expect(await send('user-input.requested')).toBe('blocked');
  await pane.type(' ');
  expect(await api.box.ok('list-agents')).toMatch(/^surface:\d+ {2}blocked /);
  await api.call('surface.report_agent_state', { ...pane.target, state: 'idle', source: 'inferred' });
  await pane.reaches('blocked', 'hooks');
  expect(await send('session.exited')).toBe('cleared');
  await api.call('surface.report_agent_state', { ...pane.target, state: 'working', source: 'inferred' });
  await pane.reaches('working', 'inferred');
  await api.call('agent.needs_input', { ...pane.target, title: 'Deploy', body: 'Go?' });
  expect(await pane.notifications()).toMatchObject([{ title: 'Deploy', body: 'Go?' }, { body: 'Has a question' }]);
  await api.call('surface.clear_agent_state', pane.target);
  await pane.reaches(null);
  await api.fails('invalid_params', 'surface.report_agent_state', { ...pane.target, state: 'idle', source: 'program' });

  const other = new StandIn(api.box, 'unknown');
  await pane.type(`${other.command}\n`);
  await other.started();
  await api.call('surface.report_agent_state', { ...pane.target, state: 'working', pid: other.pid });
  other.kill();
  await pane.reaches(null);
});
