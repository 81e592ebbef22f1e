import { expect, test } from 'vitest';
import { Probe } from '../../../support/probe.ts';
import { which } from '../../../support/sandbox.ts';
import { base64, status } from '../../../support/stand-in.ts';
import { sharedServer } from '../../support.ts';
import { attachViewer } from '../../viewer.ts';
import { agentPane, shellPane } from './support.ts';

const api = sharedServer({ shell: which('bash') });

test('a query is answered before the DA1 that follows it, with its own terminator', async (t) => {
  const probe = new Probe(api.box);
  await api.script(t, probe.command);
  await probe.print('\x1b]7501;?\x07\x1b]7501;?\x1b\\\x1b[c');
  const answer = '\x1b]7501;?:states=idle,working,done,blocked,error:kinds=permission,question,auth';
  await expect.poll(() => probe.input).toMatch(/c$/);
  expect(probe.input.split('\x1b[?')[0]).toBe(`${answer}\x07${answer}\x1b\\`);
});

test('record text reaches attached clients, and no method, event or notification', async (t) => {
  const pane = await agentPane(api, t, 'deploy');
  const subscriber = await api.box.connect();
  const events = [];
  subscriber.onEvent = (event) => events.push(event);
  await subscriber.call('subscribe', { classes: ['agent_state'] });
  const secret = base64('secret\u202e text');
  await pane.print(status(`state=blocked:kind=auth:progress=40:app=deploy:msg=${secret}`));
  await pane.print(status(`state=done:id=a:title=${secret}:msg=${secret}`));

  const program_status = { state: 'blocked', kind: 'auth', progress: 40, app: 'deploy', has_message: true };
  expect(await pane.surface()).toMatchObject({ agent: 'deploy', agent_state_source: 'program', program_status });
  await expect
    .poll(() => events)
    .toMatchObject([{ ...pane.target, state: 'blocked', source: 'program', program_status }]);
  expect(await pane.notifications()).toMatchObject([{ title: 'deploy', body: 'Needs you to sign in' }]);
  const { agents } = await api.call('agent.task.list', pane.target);
  expect(agents).toMatchObject([{ host: 'deploy', state: 'completed' }]);
  expect(JSON.stringify([await api.call('system.tree', pane.target), agents, events])).not.toContain('secret');

  const viewer = await attachViewer(api.box, pane.window_id);
  await viewer.shows(pane.workspace_id, {
    agent: { state: 'blocked', kind: 'auth', message: 'secret text', progress: 0.4 },
    helpers: { running: 0, finished: 1 },
  });
  expect((await api.call('client.helpers', pane.target)).helpers).toMatchObject([
    { task: 'secret text', report: 'secret text' },
  ]);
  expect(await api.call('agent.task.clear_finished', pane.target)).toMatchObject({ count: 1 });
  await viewer.shows(pane.workspace_id, { helpers: { finished: 0 } });
});

test('records are cleared by branch, evicted past 256, and dropped by a prompt or a reset', async (t) => {
  const pane = await agentPane(api, t, 'deploy');
  const count = async () => (await pane.workspace()).helper_count;
  await pane.print(['a', 'a/b', 'ab'].map((id) => status(`state=working:id=${id}`)).join(''));
  await pane.print(`${status('state=clear:id=a')}\x1b[!p\x1b[?1049h\x1b[?1049l`);
  expect(await count()).toBe(1);
  await pane.print(`${status('state=error')}\x1b]133;C\x07\x1b]133;A\x07`);
  expect(await count()).toBe(0);
  expect(await pane.surface()).toMatchObject({ agent_state: 'idle', program_status: { state: 'error' } });
  await pane.print(Array.from({ length: 256 }, (_, id) => status(`state=idle:id=${id}`)).join(''));
  expect([await count(), (await pane.surface()).program_status]).toEqual([256, null]);
  await pane.print('\x1bc');
  expect(await count()).toBe(0);
});

test('a signed report outranks hooks, an unsigned one does not, and a wrong token is dropped', async (t) => {
  const pane = await agentPane(api, t, 'deploy');
  const token = (await pane.agent.run(['printenv', 'PROGRAMA_STATUS_TOKEN'])).trim();
  expect(token).toMatch(/^[\da-f]{32}$/);
  const after = async (body) => {
    await pane.print(status(body));
    const { agent_state, agent_state_source } = await pane.surface();
    return `${agent_state} ${agent_state_source}`;
  };
  expect(await after(`state=working:programa_token=${'0'.repeat(32)}`)).toBe('null null');
  await pane.hook('start');
  expect(await after('state=blocked:app=other')).toBe('idle hooks');
  expect(await after(`state=working:programa_token=${token}`)).toBe('working program');
  expect(await after('state=clear')).toBe('working program');
  expect(await after(`state=done:programa_token=${token}`)).toBe('idle program');
  await pane.hook('turn_start');
  await pane.reaches('working', 'hooks');
});

test("Codex's dialogs at its start block it, and are no helpers", async (t) => {
  const pane = await agentPane(api, t, 'codex');
  await pane.print(status('state=idle:app=codex') + status('state=blocked:id=startup/trust'));
  expect(await pane.workspace()).toMatchObject({ agent_state: 'blocked', helper_count: 0 });
  await pane.print(status('state=clear:id=startup'));
  await pane.reaches('idle');
});

test('a wait sees a state that lasts for one write', async (t) => {
  const pane = await shellPane(api, t);
  const wait = (condition) => api.call('surface.wait', { ...pane.target, ...condition });
  expect(await wait({ agent_state: 'idle' })).toMatchObject({ waited: false, state: null });
  expect(await wait({ program_state: 'cleared' })).toMatchObject({ waited: false });
  const waits = [
    wait({ agent_state: 'blocked' }),
    wait({ program_state: 'any_change' }),
    wait({ program_state: 'done' }),
  ];
  await pane.type("printf '\\033]7501;state=%s\\a' working blocked done\n");
  expect(await Promise.all(waits)).toMatchObject([
    { waited: true, condition: 'agent_state', state: 'blocked', source: 'program' },
    { program_state: 'working' },
    { program_state: 'done' },
  ]);
  const closed = wait({ agent_state: 'working' });
  await api.call('window.close', { window_id: pane.window_id });
  expect(await closed).toMatchObject({ outcome: 'closed' });
});
