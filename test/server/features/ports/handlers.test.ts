import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isAlive } from '../../../../src/server/host/processes.ts';
import { connectAgent } from '../../../mcp/support.ts';
import { PROMPT, which } from '../../../support/sandbox.ts';
import { sharedServer } from '../../support.ts';
import { daemonized, listenerIn, listenerScript, untilEnded } from './support.ts';

const api = sharedServer({ shell: which('bash') });
const home = (t) => api.window(t, { argv: ['cat'] });
const list = (params = {}) => api.call('ports.list', params);

/** What the sidebar has. Reading it this way asks for no scan. */
async function rowPorts({ workspace_id }) {
  const { windows } = await api.call('system.tree', { all_windows: true });
  return windows.flatMap(({ workspaces }) => workspaces).find(({ id }) => id === workspace_id).listening_ports;
}

test.for([
  ['in front, on IPv6', (command) => command, { host: '::1' }],
  ['in the background, late and without a word', (command) => `${command} &`, { delay: 2500 }],
  ['as a daemon', daemonized, { delay: 1000 }],
])('a listener that starts %s reaches its row unasked', async ([, line, manner], t) => {
  const { surface_id, workspace_id } = await api.window(t);
  await api.box.waitForText({ surface_id }, PROMPT);
  const { command, started } = listenerScript(api.box, manner);
  await api.call('surface.send_text', { surface_id, text: `${line(command)}\r` });
  const { pid, port } = await started();
  await expect.poll(() => rowPorts({ workspace_id })).toEqual([port]);
  expect((await list()).workspaces).toMatchObject([
    { id: workspace_id, ports: [{ port, pid, command: 'node', command_line: command, surface_id }] },
  ]);

  // It closes the socket, and runs on.
  process.kill(pid, 'SIGUSR2');
  await api.call('surface.ports_kick', { workspace_id, reason: 'refresh' });
  await expect.poll(() => rowPorts({ workspace_id })).toEqual([]);
  await api.fails('not_found', 'ports.stop', { pid });
  expect(isAlive(pid)).toBe(true);
});

test("an agent's own port is listed, and is not in its row", async (t) => {
  const place = await home(t);
  const { path, started } = listenerScript(api.box);
  const argv = ['bash', '-c', 'exec -a codex node "$0"', path];
  await api.call('surface.create', { surface_id: place.surface_id, argv });
  const [own, other] = [await started(), await listenerIn(api.box, place)];
  expect((await list()).workspaces[0].ports.map(({ pid }) => pid).sort()).toEqual([own.pid, other.pid].sort());
  expect(await rowPorts(place)).toEqual([other.port]);
});

test('ports follow their tab, add to reported ones, and are left running when the tab closes', async (t) => {
  const [from, to] = [await home(t), await home(t)];
  await api.call('workspace.rename', { workspace_id: to.workspace_id, title: 'web' });
  const { command, started } = listenerScript(api.box);
  const argv = ['sh', '-c', `${daemonized(command)}; exec cat`];
  const { surface_id } = await api.call('surface.create', { surface_id: from.surface_id, argv });
  const { pid, port } = await started();
  await list();
  await api.call('surface.move', { surface_id, before_surface_id: to.surface_id });
  await api.call('surface.report_ports', { surface_id, ports: [80] });
  expect([await rowPorts(from), await rowPorts(to)]).toEqual([[], [80, port]]);
  await api.call('workspace.reset_sidebar', { workspace_id: to.workspace_id });
  expect(await rowPorts(to)).toEqual([port]);
  expect(await api.box.ok('list-ports')).toBe(`${to.workspace_ref}  web\n  :${port}  node  pid ${pid}\n`);

  await api.call('surface.close', { surface_id });
  expect(await list()).toMatchObject({
    workspaces: [],
    left_running: [{ pid, ports: [port], workspace_title: 'web', closed_at: expect.closeTo(Date.now() / 1000, -3) }],
  });
  expect(await api.box.ok('list-ports')).toBe(`Left running\n  :${port}  node  pid ${pid}  from web\n`);
  expect(await api.box.ok('stop-port', `${port}`)).toContain(`Sent SIGTERM to pid ${pid} (node on :${port})`);
  await untilEnded(pid);
  expect(await api.box.ok('list-ports')).toBe('No listening ports\n');
});

test('a daemon that listens only after its terminal has gone is left running too', async (t) => {
  const { command, started } = listenerScript(api.box, { delay: 500 });
  await api.script(t, daemonized(command), { remain_on_exit: false });
  const { pid } = await started();
  await expect.poll(async () => (await list()).left_running).toMatchObject([{ pid }]);
  await api.call('ports.stop', { pid });
  await untilEnded(pid);
});

test('a dry run sends nothing, and a process that outlasts SIGTERM is killed', async (t) => {
  const marker = `${api.box.home}/terminated`;
  const next = `process.on('SIGTERM', () => fs.writeFileSync('${marker}', ''))`;
  const { pid, port } = await listenerIn(api.box, await home(t), { ignores: ['SIGTERM'], next });
  expect(await api.call('ports.stop', { pid, dry_run: true })).toMatchObject({ ports: [port], signaled: false });
  expect(await api.box.ok('stop-port', '--pid', `${pid}`, '--dry-run')).toContain(`Would send SIGTERM to pid ${pid}`);
  expect(existsSync(marker)).toBe(false);
  expect(await api.call('ports.stop', { pid })).toMatchObject({ pid, signaled: true });
  await untilEnded(pid);
  expect(existsSync(marker)).toBe(true);
});

test('only what is listed can be stopped', async () => {
  const { path, started } = listenerScript(api.box);
  void api.box.exec('node', [path]);
  const outsider = await started();
  await api.fails('not_found', 'ports.stop', { pid: outsider.pid });
  expect(await api.box.run('stop-port', `${outsider.port}`)).toMatchObject({ code: 1 });
  expect(isAlive(outsider.pid)).toBe(true);
  for (const pid of [-1, 0, 1, 2.5, await api.serverPid()]) {
    await api.fails('invalid_params', 'ports.stop', { pid, dry_run: true });
  }
  expect((await api.box.run('stop-port')).stderr).toContain('either a port or --pid');
});

test('a shared port is listed for each process, in pages, and stop-port makes you choose', async (t) => {
  const next = `require('node:child_process').spawn('sleep', ['100'], { stdio: [0, 1, 2, server._handle.fd] })`;
  const { pid, port } = await listenerIn(api.box, await home(t), { next });
  await expect.poll(async () => (await list()).workspaces[0].ports.length).toBe(2);
  const [first, second] = (await list()).workspaces[0].ports;
  expect(await list({ limit: 1 })).toMatchObject({ workspaces: [{ ports: [first] }], nextOffset: 1 });
  const last = await list({ limit: 1, offset: 1 });
  expect([last.workspaces[0].ports, last.nextOffset]).toEqual([[second], undefined]);
  const { code, stderr } = await api.box.run('stop-port', `${port}`);
  expect(code).toBe(1);
  for (const part of [`pid ${first.pid}`, `pid ${second.pid}`, '--pid']) expect(stderr).toContain(part);
  expect(isAlive(pid)).toBe(true);
});

test('Left running keeps the 50 most recent', async (t) => {
  const holders = `for (let n = 0; n < 50; n++) require('node:child_process').spawn('sh',
    ['-c', 'read line'], { detached: true, stdio: ['pipe', 'ignore', 'ignore', server._handle.fd] })`;
  const pids = [];
  for (const next of ['', holders]) {
    const { command, started } = listenerScript(api.box, { next });
    await api.script(t, daemonized(command), { remain_on_exit: false });
    pids.push((await started()).pid);
    await expect.poll(async () => (await list()).left_running.length).toBe(next ? 50 : 1);
  }
  await expect.poll(async () => (await list()).left_running.map(({ pid }) => pid)).not.toContain(pids[0]);
  for (const pid of pids) process.kill(pid);
});

test('an agent finds the tool in plain words', async () => {
  const agent = await connectAgent(api.box);
  const { tools } = await agent.call('tool_search', { query: 'kill the process on a port' });
  expect(tools[0].name).toBe('ports_stop');
});
