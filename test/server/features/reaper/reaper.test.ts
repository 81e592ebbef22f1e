import { EventEmitter } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { AgentEvents } from '../../../../src/server/features/agents/events.ts';
import { Reaper } from '../../../../src/server/features/reaper/reaper.ts';
import { ProcessTable } from '../../../../src/server/host/process-table.ts';
import { processes } from '../../../../src/server/host/processes.ts';
import { ROOT } from '../../../support/sandbox.ts';
import { startSession } from '../agents/resume/support.ts';
import { readIn } from '../usage/support.ts';
import { inBash, reaperScene } from './support.ts';

const logOf = (box) =>
  readdirSync(join(box.home, '.programa/logs'))
    .map((name) => readIn(box, `.programa/logs/${name}`))
    .join('');

/** Returns once the server has had its first look. */
async function followed({ box, surface_id, pidOf }) {
  const report = await startSession(box, surface_id, 'first', { pid: pidOf('agent') });
  await expect.poll(() => logOf(box)).toContain(`reaper: following claude (${pidOf('agent')})`);
  return report;
}

test('stops leftovers once the agent has gone, and not after /clear or /resume', async (t) => {
  const scene = await reaperScene(t);
  const { box, pidOf, alive } = scene;
  await scene.runAgent([inBash('./idle tool'), inBash('node idle.js deaf deaf')], ['tool', 'deaf']);
  const report = await followed(scene);
  for (const reason of ['clear', 'resume']) {
    await report('end', { reason });
    await report('start', { source: reason, session_id: reason });
  }
  await report('end', { reason: 'prompt_input_exit' });
  await box.ok('ping');
  expect(alive()).toEqual(['agent', 'deaf', 'tool']);

  process.kill(pidOf('agent'));
  await expect.poll(alive).toEqual([]);
  expect(readIn(box, 'heard'), 'SIGTERM came first').toBe('');
  await expect.poll(() => logOf(box)).toMatch(new RegExp(`reaper: killed 1 process: \\S+ \\(${pidOf('deaf')}\\)`));
  expect(logOf(box).match(/reaper: .* has ended.*/g)).toEqual([
    expect.stringMatching(new RegExp(`Stopped 2 processes: .*sleep \\(${pidOf('tool')}\\)`)),
  ]);
});

test('leaves a programa server that the agent started, and the panes that it opened', async (t) => {
  const scene = await reaperScene(t);
  const { box, pidOf } = scene;
  const [started, held] = ['started', 'held'].map((name) => join(box.home, name));
  for (const socket of [started, held]) box.adoptServer(socket);
  const jobs = [
    inBash('./idle control'),
    inBash('programa new-split right -- ./idle own-pane'),
    inBash(`programa --socket ${started} new -d ./idle started-pane`),
    // This server stays the agent's child.
    inBash(`echo $$ > pids/server; exec node ${ROOT}dist/server.cjs ${held}`),
    inBash(`until [ -S ${held} ]; do sleep 0.05; done; programa --socket ${held} new -d ./idle held-pane`),
  ];
  const kept = ['held-pane', 'own-pane', 'server', 'started-pane'];
  await scene.runAgent(jobs, [...kept, 'control']);
  await followed(scene);
  await box.call('surface.close', { surface_id: scene.surface_id });
  await expect.poll(scene.alive).toEqual(kept);
  await expect.poll(() => logOf(box)).toContain(`sleep (${pidOf('control')})`);
  expect(logOf(box).match(/Stopped.*/)[0]).not.toMatch(new RegExp(`\\((${kept.map(pidOf).join('|')})\\)`));
});

test('what stays is listed under Left running, with a port or without, and can be stopped from there', async (t) => {
  const scene = await reaperScene(t);
  const { box, pidOf, alive } = scene;
  await scene.runAgent([inBash('nohup ./idle kept &'), inBash('./idle tool')], ['kept', 'tool']);
  await followed(scene);
  process.kill(pidOf('agent'));
  await expect.poll(alive).toEqual(['kept']);
  await expect.poll(() => box.ok('list-ports')).toMatch(`Left running\n  sleep  pid ${pidOf('kept')}  from`);
  await box.call('ports.stop', { pid: pidOf('kept') });
  await expect.poll(alive).toEqual([]);
});

test("stops nothing while Claude's daemon hosts a session, which may have taken the shells over", async (t) => {
  const scene = await reaperScene(t);
  const host = [['node', 'idle.js', 'host', '', '--bg-pty-host']];
  await scene.runAgent([inBash('./idle tool'), host], ['tool', 'host']);
  await followed(scene);
  process.kill(scene.pidOf('agent'));
  await expect.poll(() => logOf(scene.box)).toContain('has ended. Stopped 0 processes');
  expect(scene.alive()).toEqual(['host', 'tool']);
});

/** A reaper of our own for the real agent of a scene, whose turns can be waited for, and its looks counted. */
async function ownReaper(t) {
  const scene = await reaperScene(t);
  await scene.runAgent([inBash('./idle tool')], ['tool']);
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  t.onTestFinished(() => void vi.useRealTimers());
  const log = { info: vi.fn(), error: vi.fn() };
  const values = { 'app.reapLeftoverAgentProcesses': true };
  const agentEvents = new AgentEvents(log);
  const table = vi.fn(processes.table);
  const core = { hooks: new EventEmitter(), log, settings: { values }, terminals: { all: () => [] } };
  new Reaper(core, { events: agentEvents }, { ...processes, table });
  const pid = scene.pidOf('agent');
  const shellPid = (await processes.table()).get(pid).parentPid;
  return {
    ...{ ...scene, values, table, shellPid, log },
    start(more = {}) {
      const session = { provider: 'claude', pid, ...more };
      const terminal = { pty: { pid: shellPid }, surface: { id: scene.surface_id, agent: { session } } };
      return agentEvents.emit('sessionStarted', { terminal, session });
    },
    async end() {
      process.kill(pid);
      await expect.poll(scene.alive).not.toContain('agent');
      await agentEvents.emit('processDied', { pid });
      expect(log.error).not.toHaveBeenCalled();
    },
  };
}

test('looks every 10 seconds, and only while a Claude session runs', async (t) => {
  const { start, end, table, alive } = await ownReaper(t);
  await start({ provider: 'codex' });
  expect([table.mock.calls.length, vi.getTimerCount()]).toEqual([0, 0]);
  // The tool has not started yet, as far as the first look can tell.
  table.mockImplementationOnce(
    async () => new ProcessTable((await processes.table()).rows.filter(({ name }) => name !== 'sleep')),
  );
  await start();
  await vi.advanceTimersByTimeAsync(10_000);
  expect(table).toHaveBeenCalledTimes(2);
  await table.mock.results[1].value;
  await start();
  await end();
  expect(vi.getTimerCount()).toBe(0);
  await expect.poll(alive).toEqual([]);
});

test.for(['from the start', 'in the middle'])('does nothing with the setting turned off %s', async (when, t) => {
  const { start, end, table, values, alive, log } = await ownReaper(t);
  if (when === 'in the middle') await start();
  table.mockClear();
  log.info.mockClear();
  values['app.reapLeftoverAgentProcesses'] = false;
  await start();
  await vi.advanceTimersByTimeAsync(10_000);
  await end();
  expect([table.mock.calls, log.info.mock.calls, alive()]).toEqual([[], [], ['tool']]);
});

test("follows neither the pane's shell nor a process outside the pane", async (t) => {
  const { start, shellPid } = await ownReaper(t);
  for (const pid of [shellPid, process.pid]) await start({ pid });
  expect(vi.getTimerCount()).toBe(0);
});
