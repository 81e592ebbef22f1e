import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { TYPE_BELOW_TOASTS } from './inbox.mjs';
import { largeRepository } from './start.mjs';

const TASKS = 20;
const REST_MS = 10_000;
/** Every task edits this file, each a line of its own, so every pair has to be merged. */
const SHARED = 'shared.txt';

const shared = (changes = {}) => Array.from({ length: 3 * TASKS }, (_, at) => `${changes[at] ?? at}\n`).join('');

/** `echoRows` measures typing in the pane that is shown. */
export async function landingRows(mux, echoRows) {
  const { repo, git } = await largeRepository(mux);
  const commit = async (text) => {
    writeFileSync(`${repo}/${SHARED}`, text);
    await git(['add', SHARED]);
    await git(['-c', 'user.name=A', '-c', 'user.email=a@example.com', 'commit', '-qm', 'Change', SHARED]);
  };
  await commit(shared());
  const tasks = [];
  for (let at = 0; at < TASKS; at++) {
    const { workspace_id, worktree } = await mux.call('worktree.create', { repo, branch: `task-${at}` });
    const { surfaces } = await mux.call('surface.list', { workspace_id });
    tasks.push({ ...worktree, surface_id: surfaces[0].id, line: 3 * at });
  }
  await mux.run(['sync', '-f', repo]);

  /** Milliseconds until what the rows show passes the test. Asking for it makes the server look at nothing. */
  async function until(isRight) {
    const start = performance.now();
    for (; performance.now() - start < 120_000; await sleep(20)) {
      const { choices } = await mux.call('client.landing_choices', { workspace_ids: [] });
      if (isRight(new Map(choices.map(({ task }) => [task.branch, task])))) return performance.now() - start;
    }
    throw new Error('the rows never became right');
  }
  async function turn({ surface_id, path }, changes) {
    await mux.call('surface.report_agent_state', { surface_id, state: 'working' });
    writeFileSync(`${path}/${SHARED}`, shared(changes));
    await mux.call('surface.report_agent_state', { surface_id, state: 'idle' });
  }
  await Promise.all(tasks.map((task) => turn(task, { [task.line]: 'own' })));
  const all = await until((rows) => tasks.every(({ branch }) => rows.get(branch)?.additions === 1));
  await mux.call('task.list', { repo });

  const times = [];
  const [last] = tasks.slice(-1);
  for (const task of tasks.slice(0, 7)) {
    await sleep(2000);
    await turn(task, { [task.line]: 'own', [last.line]: task.branch });
    times.push(await until((rows) => rows.get(task.branch).conflictsWith.includes(last.branch)));
  }
  await commit(shared({ [last.line]: 'base' }));
  const moved = await until((rows) => [...rows.values()].every(({ behind }) => behind === 1));

  await sleep(5000);
  const before = mux.cpuMs();
  await sleep(REST_MS);
  const atRest = mux.cpuMs() - before;

  let number = 0;
  const timer = setInterval(() => {
    const task = tasks[number++ % TASKS];
    void turn(task, { [task.line]: `again ${number}` });
  }, 1500);
  const echo = await echoRows(mux, 'Echo while turns end', TYPE_BELOW_TOASTS).finally(() => clearInterval(timer));
  return {
    "Rows right after a turn's end, 20 tasks of 50,000 files, median ms": times.toSorted((a, b) => a - b)[
      times.length >> 1
    ],
    'The slowest of those, ms': Math.max(...times),
    'Line counts right after all 20 turns end at once, ms': all,
    'Rows right after the base moves, ms': moved,
    'CPU in 10 s of rest with those tasks, ms': atRest,
    ...echo,
  };
}
