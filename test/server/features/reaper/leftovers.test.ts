import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Leftovers } from '../../../../src/server/features/reaper/leftovers.ts';
import { procBackEnd } from '../../../../src/server/host/proc.ts';
import { ProcessTable } from '../../../../src/server/host/process-table.ts';
import { psBackEnd } from '../../../../src/server/host/ps.ts';
import { needs } from '../../../support/sandbox.ts';
import { inBash, reaperScene } from './support.ts';

describe.for([
  ['/proc', procBackEnd],
  ['ps and lsof', psBackEnd],
])('%s', ([, machine]) => {
  /** Runs the agent, looks once, ends the agent, and gives the names of what would be stopped. */
  async function stoppable(
    t,
    jobs,
    names,
    { before = '', prepare = () => {}, alter = (row) => row, detailsOf = machine.detailsOf } = {},
  ) {
    if (machine === psBackEnd) needs(t, 'ps', 'lsof');
    else if (process.platform !== 'linux') t.skip();
    const scene = await reaperScene(t);
    await prepare(scene);
    await scene.runAgent(jobs, names, before);
    const table = await machine.table();
    const leftovers = new Leftovers({ ...machine, detailsOf }, table.get(scene.pidOf('agent')), scene.surface_id);
    await leftovers.update(table, 'routine');
    process.kill(scene.pidOf('agent'));
    await expect.poll(scene.alive).toEqual(names.toSorted());
    await leftovers.update(new ProcessTable((await machine.table()).rows.map((row) => alter(row, scene))), 'last');
    return scene.namesOf(leftovers.stoppable);
  }

  test('finds servers, tools, their children, and jobs whose shell has ended', async (t) => {
    const jobs = [
      [['node', 'idle.js', 'mcp', 'mcp-child'], { stdio: 'pipe' }],
      inBash('node idle.js tool; true'),
      [['zsh', '-c', './idle zsh-tool; true']],
      inBash('./idle job & node idle.js node-job &'),
    ];
    const names = ['job', 'mcp', 'mcp-child', 'node-job', 'tool', 'zsh-tool'];
    needs(t, 'zsh');
    expect(await stoppable(t, jobs, names)).toEqual(names);
  });

  test('leaves what runs under nohup, Node and its children included', async (t) => {
    const jobs = [
      inBash('nohup ./idle plain & nohup node idle.js orphan orphan-child &'),
      inBash('env A=1 nohup node idle.js waited-for & wait'),
      [['nohup', 'zsh', '-c', 'node idle.js under-zsh; true']],
      inBash(
        `nohup node -e "child_process.execSync('./idle stray >/dev/null 2>&1 &', { shell: 'bash' }); require('./idle.js')" x spawner &`,
      ),
      inBash('trap "" HUP; ./idle trapped'),
      [['dash', '-c', 'nohup node idle.js from-dash &']],
      [['nohup', 'node', 'idle.js', 'direct', 'direct-child']],
      inBash('./idle control'),
    ];
    needs(t, 'zsh', 'dash');
    const kept = [
      'plain',
      'orphan',
      'orphan-child',
      'waited-for',
      'trapped',
      'under-zsh',
      'from-dash',
      'direct',
      'direct-child',
    ];
    expect(await stoppable(t, jobs, [...kept, 'spawner', 'stray', 'control'])).toEqual(['control']);
  });

  test('leaves what the user started, and a daemon that detached', async (t) => {
    const jobs = [inBash('./idle control'), inBash('setsid ./idle daemon &')];
    const before = `./idle job & sh -c '(./idle orphan &); ./idle inherited & exec "$@"' - `;
    const prepare = () => needs(t, 'setsid');
    const kept = ['job', 'orphan', 'inherited', 'daemon'];
    expect(await stoppable(t, jobs, [...kept, 'control'], { before, prepare })).toEqual(['control']);
  });

  test('leaves a daemon that detaches while its parent can still be seen', async (t) => {
    needs(t, 'setsid');
    const jobs = [inBash('./idle control'), inBash('setsid ./idle daemon; true')];
    expect(await stoppable(t, jobs, ['control', 'daemon'])).toEqual(['control']);
  });

  test('leaves everything where the system does not tell of ignored signals', async (t) => {
    const detailsOf = async (...args) => ({ ...(await machine.detailsOf(...args)), hangUp: undefined });
    const jobs = [inBash('trap "" HUP; ./idle trapped; true'), inBash('./idle tool')];
    expect(await stoppable(t, jobs, ['tool', 'trapped'], { detailsOf })).toEqual([]);
  });

  test("leaves another user's process", async (t) => {
    if (process.getuid() !== 0) t.skip('only root can start one');
    const prepare = ({ box }) => {
      chmodSync(box.home, 0o755);
      chmodSync(join(box.home, 'pids'), 0o777);
    };
    const jobs = [inBash('./idle control'), [['./idle', 'other'], { uid: 65_534 }]];
    expect(await stoppable(t, jobs, ['control', 'other'], { prepare })).toEqual(['control']);
  });

  test('leaves a process that has the pid of a leftover, and a later start', async (t) => {
    const alter = (row, { pidOf }) => (row.pid === pidOf('reused') ? { ...row, startTime: row.startTime + 1000 } : row);
    const jobs = [inBash('./idle control'), inBash('./idle reused')];
    expect(await stoppable(t, jobs, ['control', 'reused'], { alter })).toEqual(['control']);
  });
});
