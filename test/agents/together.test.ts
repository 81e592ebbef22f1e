import { expect, onTestFinished, test } from 'vitest';
import { Desk } from './support/desk.ts';
import { driverOf } from './support/drivers.ts';
import { heldBack } from './support/model.ts';

const FIVE = ['claude', 'codex', 'gemini', 'opencode', 'copilot'].map(driverOf);

test('five agents work side by side with default settings, and the sidebar follows a whole turn of each', async () => {
  const desk = new Desk();
  onTestFinished(() => desk.dispose());
  await desk.setUp(FIVE);
  await desk.start();
  const host = await desk.box.open(['attach'], { cols: 140, rows: 45 });
  const sidebarHas = (label: string | RegExp, count: number) =>
    expect.poll(() => host.rows.filter((row) => row.slice(0, 32).match(label))).toHaveLength(count);

  const panes = [];
  for (const driver of FIVE) panes.push(await desk.open(driver));
  await Promise.all(panes.map((pane) => pane.launch()));
  await Promise.all(panes.map((pane) => pane.reaches('idle')));

  const { until, release } = heldBack();
  const turns = panes.map((pane) =>
    pane.prompt(pane.script({ ...pane.driver.shell(`touch ${pane.driver.id}`), until })),
  );
  await Promise.all(panes.map((pane) => pane.reaches('working')));
  await sidebarHas('◐ Working', 5);
  release();
  await Promise.all(panes.map((pane) => pane.reaches('blocked', { kind: 'permission' })));
  await sidebarHas('Needs input', 5);

  for (const [index, pane] of panes.entries()) {
    await pane.answer(pane.driver.permission.allow);
    expect(await turns[index]).toMatchObject({ code: 0 });
    await pane.reaches('done');
    // A finish that has not been looked at keeps its mark.
    await sidebarHas('✓ Done', index + 1);
    await sidebarHas('Needs input', 4 - index);
  }
  const status = await desk.box.exec('git', ['status', '--short'], { cwd: desk.repo });
  expect(status.stdout).toBe('?? claude\n?? codex\n?? copilot\n?? gemini\n?? opencode\n');
  for (const pane of panes) {
    await expect
      .poll(() => pane.notifications())
      .toEqual([expect.stringContaining('Finished'), expect.stringContaining('Needs permission')]);
  }
});
