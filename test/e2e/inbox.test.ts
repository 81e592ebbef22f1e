import { expect, type TestContext, test } from 'vitest';
import { agentPane, asksToRun, claudeShows } from '../server/features/agents/support.ts';
import { Api } from '../server/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { base64, status } from '../support/stand-in.ts';

/** Stand-ins for Claude Code, each in a session of its own, with a workspace of that title. */
async function desk(t: TestContext, ...titles: string[]) {
  const box = sandbox(t);
  await box.start();
  const api = new Api(box);
  const panes = await Promise.all(titles.map(() => agentPane(api, t)));
  for (const [index, { workspace_id }] of panes.entries())
    await box.call('workspace.rename', { workspace_id, title: titles[index] });
  const sizes = () => box.ok('tmux', 'list-panes', '-a', '-F', '#{pane_width}x#{pane_height}');
  return { box, panes, sizes };
}

test('C-b A lists all sessions in order, shows a live screen, answers at one key each, and goes there', async (t) => {
  const { box, panes, sizes } = await desk(t, 'resting', 'finished', 'second', 'failed', 'first');
  const [resting, finished, second, failed, first] = panes;
  await resting.hook('start');
  for (const pane of [finished, failed]) await pane.hook('turn_start');
  await finished.hook('done', { text: 'All 14 tests pass' });
  await failed.hook('error', { text: 'Overloaded' });
  await asksToRun(first, 'npm test');
  await asksToRun(second, 'git push');
  const host = await box.open(['attach', '-t', 'work'], { cols: 120, rows: 40 });
  const before = await sizes();

  host.press('C-b', 'A');
  await host.waitForText(
    /first.*Bash: npm test.*second.*Bash: git push.*failed.*Overloaded.*finished.*All 14.*resting/s,
  );
  await host.waitForText('Do you want to proceed?');
  await first.print('\x1b[H\x1b[Lnew on its screen');
  await host.waitForText('new on its screen');
  host.press('y', 'n');
  await expect.poll(() => [first.agent.dialogKeys, second.agent.dialogKeys]).toEqual([['1'], ['3']]);
  expect(await sizes()).toBe(before);

  await failed.agent.show(claudeShows.box('Sorry'));
  await host.waitForText('Sorry');
  host.press('r');
  host.type('Try again\r');
  await expect.poll(() => failed.agent.submitted).toEqual(['Try again']);
  await failed.agent.show(claudeShows.box('Trying'));
  await host.waitForNoText('Reply to');
  host.press('Enter');
  await host.waitForNoText('Inbox');
  expect(await box.call('surface.current', {})).toMatchObject(finished.target);
});

test('a long command is approved only after its end was in view, and one that has just changed is not', async (t) => {
  const { box, panes } = await desk(t, 'long');
  const [pane] = panes;
  await asksToRun(pane, `${'echo harmless and rather long\n'.repeat(30)}rm -rf the-end`);
  const host = box.spawnInPty('programa', ['inbox'], { cols: 80, rows: 24 });
  await host.waitForText('more lines');
  host.press('y');
  await host.waitForText('Read it to its end first');
  host.press('Space');
  await host.waitForText('rm -rf the-end');

  // The screen comes last, since the guard lasts only a second from when the client shows it.
  await pane.hook('blocked', { kind: 'permission', text: 'Bash: shutdown now' });
  await pane.agent.show(claudeShows.permission('shutdown now'));
  await host.waitForText(/▎Bash: shutdown now/);
  host.press('y');
  await host.waitForText('just changed');
  expect(pane.agent.dialogKeys).toEqual([]);
  await expect
    .poll(() => {
      host.press('y');
      return pane.agent.dialogKeys;
    })
    .toEqual(['1']);
  host.press('q');
  expect(await host.exitCode).toBe(0);
});

test('a key that was meant for an agent that has just gone does not answer the one in its place', async (t) => {
  const { box, panes } = await desk(t, 'gone', 'next');
  await asksToRun(panes[0], 'make one');
  await asksToRun(panes[1], 'make two');
  const host = box.spawnInPty('programa', ['inbox'], { cols: 80, rows: 24 });
  await host.waitForText(/▎Bash: make one/);
  await box.call('surface.close', { ...panes[0].target, cascade: true });
  await host.waitForText(/▎Bash: make two/);
  host.press('y');
  await host.waitForText('just changed');
  expect(panes[1].agent.dialogKeys).toEqual([]);
});

test('on a phone it is a list, then a page, by mouse alone, and it resizes nothing', async (t) => {
  const { box, panes, sizes } = await desk(t, 'one', 'two');
  await asksToRun(panes[0], 'make one');
  await asksToRun(panes[1], 'make two');
  const before = await sizes();
  const host = box.spawnInPty('programa', ['inbox'], { cols: 48, rows: 30 });
  await host.waitForText('make two');
  host.click(host.find('make one'));
  await host.waitForText('1 of 2');
  // The row above a button's words is the button's too.
  host.click({ x: 40, y: host.find(' 1 Yes').y - 1 });
  await host.waitForText('Bash: make two');
  host.click(host.find(' 3 No'));
  await host.waitForText('Close');
  expect(panes.map(({ agent }) => agent.dialogKeys)).toEqual([['1'], ['3']]);
  expect(await sizes()).toBe(before);

  host.click(host.find('two'));
  await host.waitForText('Open');
  host.click(host.find('Open'));
  await host.waitForNoText('Review');
  host.type('typed here');
  await box.waitForText(panes[1].target, 'typed here');
});

test("it runs inside a pane, shows a program's own message, and takes the client around it there", async (t) => {
  const { box, panes } = await desk(t, 'deploy');
  await panes[0].print(`Its own screen${status(`state=blocked:app=deploy:msg=${base64('Ship it?')}`)}`);
  const host = await box.open(['attach', '-t', 'work']);
  host.type('programa inbox\r');
  await host.waitForText(/Inbox {2}1 agent.*Ship it\?/s);
  host.press('Enter');
  await host.waitForNoText('Inbox');
  await host.waitForText('Its own screen');
});

test('the notification list has every agent that needs input, even with no notification', async (t) => {
  const { box, panes } = await desk(t, 'quiet');
  await asksToRun(panes[0], 'make quiet');
  await box.call('notification.clear', {});
  const host = await box.open(['attach', '-t', 'work']);
  host.press('C-b', 'i');
  await host.waitForText('Claude Code  Bash: make quiet');
});
