import { existsSync } from 'node:fs';
import { expect, type TestContext, test } from 'vitest';
import { filesIn, project } from '../../../server/features/tasks/landing/support.ts';
import type { HostTerminal } from '../../../support/host-terminal.ts';

async function attached(t: TestContext) {
  const all = await project(t);
  const host = await all.box.open(['attach'], { cols: 140, rows: 40 });
  async function goTo({ workspace_id, branch }) {
    await all.box.call('surface.send_text', { workspace_id, text: `echo in-$PROGRAMA_TASK\r` });
    await all.box.call('workspace.select', { workspace_id });
    await host.waitForText(`in-${branch}`);
  }
  return { ...all, host, goTo };
}

async function openWith(host: HostTerminal, key: string, title: string) {
  host.press('C-b', key);
  await host.waitForText(title);
}

test('three keys land a task, and a message can be typed straight after them', async (t) => {
  const { main, task, host, goTo, expectGone } = await attached(t);
  const first = await task('first', { first: '' });
  await goTo(first);
  host.press('C-b', 'G', 'Enter');
  await host.waitForText('Landed first on main');
  await expectGone(first);

  await goTo(await task('second', { second: '' }));
  host.press('C-b', 'G', 'e');
  host.type(' thoughts\n\nAnd why');
  host.press('Enter', 'Enter');
  await host.waitForText('Landed second on main');
  expect(main.git('log', '-1', '--format=%B')).toBe('second thoughts\n\nAnd why\n');
});

test("rows follow a turn's end and a base's move, a queue shows its failure, and one key hands that over", async (t) => {
  const { box, main, repo, task, agentIn, host, goTo } = await attached(t);
  const [a, b] = [await task('alpha', { 'file.txt': 'alpha\n' }), await task('beta')];
  await task('gamma', { gamma: '' });
  const agent = await agentIn(b);
  await goTo(a);
  const rows = await box.connect();
  const { window_id } = await box.call('workspace.select', { workspace_id: a.workspace_id });
  const conflicts = async () =>
    (await rows.call('client.landing_choices', { window_id, workspace_ids: [] })).choices.map(
      ({ task }) => task.conflictsWith,
    );
  await agent.report('working');
  b.write('file.txt', 'beta\n');
  await agent.report('idle');
  await expect.poll(async () => (await conflicts()).flat().sort()).toEqual(['alpha', 'beta']);

  main.write(
    'programa.json',
    '{ "tasks": { "check": "echo checking-$PROGRAMA_TASK; until [ -f ~/go ]; do sleep 0.1; done" } }',
  );
  await openWith(host, 'G', 'Land alpha');
  host.press('a');
  await host.waitForText('Land 3 tasks');
  host.press('Enter');
  await host.waitForText('Trust this repository?');
  host.press('y');
  await host.waitForText('checking-alpha');
  box.write('go', '');
  await host.waitForText('beta conflicts with main in file.txt');
  await host.waitForText('gamma  Landed');
  host.press('f');
  await expect.poll(() => agent.submitted).toEqual([expect.stringContaining('conflicts in file.txt')]);

  await agent.report('working');
  b.write('file.txt', 'both\n');
  await agent.report('idle');
  await expect.poll(conflicts).toEqual([[]]);
  main.commit('Moved', { 'file.txt': 'moved\n' });
  await expect.poll(conflicts).toEqual([['main']]);
  expect(filesIn(repo)).toHaveProperty('gamma');
});

test('one question drops several tasks, and one chord brings them back', async (t) => {
  const { box, repo, task, host, goTo, expectGone } = await attached(t);
  const tasks = [await task('alpha', { work: 'alpha\n' }), await task('beta', { '.env': 'beta\n' })];
  await box.call('task.list', { repo });
  await goTo(tasks[0]);
  await openWith(host, 'D', 'Drop alpha?');
  await host.waitForText('unlanded: +1 -0, 1 uncommitted file');
  host.press('j', 'Space', 'Enter');
  await host.waitForText('Dropped alpha, beta. C-b Z undoes it');
  for (const each of tasks) await expectGone(each);
  host.press('C-b', 'Z');
  await host.waitForText('Restored alpha, beta');
  expect(tasks.map(({ path }) => filesIn(path))).toMatchObject([{ work: 'alpha\n' }, { '.env': 'beta\n' }]);

  host.press('C-b', 'M');
  await host.waitForText('Sync with its base');
  host.click(host.find('Drop'));
  await host.waitForText('Drop alpha?');
  host.press('Enter');
  await expect.poll(() => existsSync(tasks[0].path)).toBe(false);
});
