import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { which } from '../../../support/sandbox.ts';
import { sharedServer, UNKNOWN_ID } from '../../support.ts';
import { attachViewer } from '../../viewer.ts';
import { shellPane } from '../agents/support.ts';

const api = sharedServer({ shell: which('bash') });

test('helpers start, change and finish once, and count towards their workspace', async (t) => {
  const { workspace_id, workspace } = await shellPane(api, t);
  const agent_id = randomUUID();
  const start = { workspace_id, host: 'ci', session: 's' };
  await api.call('agent.task.start', { ...start, agent_id });
  await api.fails('conflict', 'agent.task.start', { ...start, agent_id });
  await api.fails('invalid_params', 'agent.task.start', { ...start, agent_id: 'agent:1' });
  await api.fails('not_found', 'agent.task.start', { ...start, parent_id: UNKNOWN_ID });
  const child = (await api.call('agent.task.start', { ...start, parent_id: agent_id, state: 'idle' })).agent;
  await api.call('agent.task.update', { agent_id, state: 'blocked', task: 'Lint' });
  expect(await workspace()).toMatchObject({ agent_state: 'blocked', helper_count: 2 });
  expect((await api.call('agent.task.finish', { agent_id, summary: 'Clean' })).agent).toMatchObject({
    ...{ id: agent_id.toUpperCase(), state: 'completed', task: 'Lint', summary: 'Clean' },
    ended_at: expect.any(Number),
  });
  await api.fails('conflict', 'agent.task.update', { agent_id, task: 'Again' });
  for (const filter of [{ parent_id: agent_id }, { workspace_id, include_finished: false }]) {
    expect(await api.call('agent.task.list', filter)).toEqual({ agents: [child], count: 1 });
  }
  expect(await api.call('agent.task.finish_session', { host: 'ci', session: 's' })).toMatchObject({ count: 1 });
  expect(await workspace()).toMatchObject({ agent_state: null, helper_outcomes: { completed: 1, cancelled: 1 } });
  expect(await api.call('agent.task.clear_finished', { workspace_id })).toMatchObject({ count: 2 });
});

test('a spawned helper gets a nested workspace, follows its agent, and ends with its program', async (t) => {
  const { workspace_id, window_id } = await api.window(t, { cwd: '/usr' });
  const initial_command = "printf '\\033]7501;state=blocked\\a'; echo $PWD-$WHO; read line; exit 3";
  const params = { parent_workspace_id: workspace_id, task: 'Fix it\nin detail', initial_env: { WHO: 'me' } };
  const { surface_id } = await api.call('agent.spawn', { ...params, initial_command });
  await api.box.waitForText({ surface_id }, '/usr-me');
  expect((await api.call('workspace.list', { window_id })).workspaces).toMatchObject([
    { selected: true, agent_parent_workspace_id: null },
    { title: 'Fix it', agent_parent_workspace_id: workspace_id, helpers: [{ state: 'blocked', surface_id }] },
  ]);
  await api.call('surface.send_key', { surface_id, key: 'enter' });
  await expect
    .poll(() => api.call('agent.task.list', { workspace_id }))
    .toMatchObject({ agents: [{ state: 'failed', workspace_id: null, output_location: 'unavailable' }] });
});

test('past 256 helpers a finished one makes room, and with none finished nothing is made', async (t) => {
  const { workspace_id, window_id } = await api.window(t);
  const start = () => api.call('agent.task.start', { workspace_id, host: 'ci' });
  const [first] = await Promise.all(Array.from({ length: 256 }, start));
  await api.fails('capacity_reached', 'agent.spawn', { parent_workspace_id: workspace_id });
  expect((await api.call('workspace.list', { window_id })).workspaces).toHaveLength(1);
  await api.call('agent.task.finish', { agent_id: first.agent.id });
  await start();
  await api.fails('not_found', 'agent.task.finish', { agent_id: first.agent.id });
  await api.call('window.close', { window_id });
  expect(await api.call('agent.task.list', { include_finished: false })).toMatchObject({ count: 0 });
});

test("a script's helper makes the row say Working, under the logo of the agent that rests there", async (t) => {
  const { window_id, workspace_id, surface_id } = await api.window(t);
  const viewer = await attachViewer(api.box, window_id);
  await api.call('surface.report_agent_state', { surface_id, state: 'idle', provider: 'codex' });
  await api.call('agent.task.start', { workspace_id, host: 'script' });
  await viewer.shows(workspace_id, { agent: { provider: 'codex', state: 'working' } });
});
