import { expect, test } from 'vitest';
import { choose, placeOf, selectedRow, tabTitles, withRows } from './chrome-support.ts';

/** Stands in for an agent: it reports each line that is typed to it as a hook's event. */
const STAND_IN = `
const socket = require('node:net').connect(process.env.PROGRAMA_SOCKET_PATH).resume();
const report = (event) => {
  const params = { surface_id: process.env.PROGRAMA_SURFACE_ID, provider: 'claude', pid: process.pid, event };
  socket.write(JSON.stringify({ id: 1, method: 'hook.report', params }) + '\\n');
};
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  if (line === 'die') process.kill(process.pid, 'SIGKILL');
  else report(line);
});
report('start');`;

const report = (box, { surface_id }, event, more = {}) =>
  box.call('hook.report', { surface_id, provider: 'codex', event, ...more });

test('the row has the right state at each step of a session', async (t) => {
  const { box, host } = await withRows(t, ['api']);
  host.type(`${process.execPath} ${box.write('agent.cjs', STAND_IN)}\r`);
  await host.waitForText(/✻ api.*\n.*○ Idle/);
  for (const [event, pill] of [
    ['turn_start', '◐ Working'],
    ['blocked', '! Needs input'],
    ['working', '◐ Working'],
    ['interrupt', '○ Idle'],
    ['turn_start', '◐ Working'],
    ['done', '✓ Done'],
    ['blocked', '! Needs input'],
  ]) {
    host.type(`${event}\r`);
    await host.waitForText(new RegExp(`✻ api.*\n.*${pill}`));
  }
  host.type('die\r');
  await host.waitFor('a plain row', (screen) => screen.includes('❯ api') && !/Needs input|! 1/.test(screen));
});

test('agents that are out of sight are counted, and the key visits them, the longest waiting first', async (t) => {
  const titles = Array.from({ length: 9 }, (_, index) => `row-${index}`);
  const { box, host, row } = await withRows(t, titles, { rows: 10 });
  host.press('C-b', 'a');
  await host.waitForText('No agent is waiting');
  const away = await box.call('window.create', { name: 'elsewhere' });
  for (const place of [row(8), away, row(1)]) await report(box, place, 'blocked');
  await host.waitFor('both counts', (screen) => host.rows[0].includes('! 3') && /more.* ! 1/.test(screen));
  host.click(host.find('! 3'));
  await expect.poll(() => selectedRow(box)).toBe('row-8');
  host.press('C-b', 'a');
  await host.waitForText(/^ elsewhere +! 3/);
  host.press('C-b', 'a');
  await host.waitForText('▌1 ◎ row-1');
  host.press('C-b', 'a');
  await host.waitForText('▌8 ◎ row-8');
  host.resize(80, 24);
  await host.waitForText(/1 ◎ row-1 +! .*8 ◎ row-8 +! .*! 3/);
  host.press('C-b', 'w');
  await host.waitForText(/│ +1 ◎ row-1 +~ +! /);
});

test('finished work is marked Done until it has been looked at', async (t) => {
  const { box, host, row } = await withRows(t, ['here', 'there']);
  for (const state of ['turn_start', 'done'] as const) await report(box, row(1), state);
  await host.waitForText(/there.*\n +✓ Done/);
  host.press('C-b', '1');
  await host.waitForText('▌1');
  await host.waitForNoText('Done');
});

test('the helpers popover follows its helpers, opens a report once, and clears', async (t) => {
  const { box, host, row } = await withRows(t, ['api']);
  await report(box, row(0), 'helper_start', { helper_id: 'a', helper_type: 'Explore', helper_task: 'Find callers' });
  await choose(host, '1 helper running');
  await host.waitForText(/Find callers +Working.*Still running/s);
  await report(box, row(0), 'helper_end', { helper_id: 'a', text: '**Three** callers' });
  await host.waitForText(/Finished.*Find callers +Done.*Three callers/s);
  await choose(host, 'Copy');
  await host.waitForText('Copied 17 characters');
  await choose(host, 'Open Report');
  await host.waitForText('q close');
  await placeOf(host, 'Three callers');
  host.press('C-b', 'H');
  await host.waitForText('Open Report');
  host.press('Enter', 'C-b', 'H');
  host.press('C');
  await host.waitForText('No helpers in this workspace');
  await host.waitForNoText('1 helper finished');
  expect((await tabTitles(box)).flat().filter((title) => title === 'Find callers')).toHaveLength(1);
});

test('the popover lists the helpers of programs and scripts too', async (t) => {
  const { box, host, row } = await withRows(t, ['api']);
  const child = (fields, title) => `\\033]7501;${fields}:title=${btoa(title)}\\007`;
  host.type(
    `printf '${child('state=working:id=a:progress=40', 'Compile')}${child('state=done:id=b', 'Fetch')}'; cat\r`,
  );
  await host.waitForText('1 helper running');
  await box.call('agent.task.start', { workspace_id: row(0).workspace_id, host: 'script', task: 'Lint' });
  host.press('C-b', 'H');
  await host.waitForText(/Compile +Working.*40%.*Lint +Working.*Finished.*Fetch +Done/s);
  await choose(host, 'Clear');
  await host.waitForNoText('Fetch');
  const { helpers } = await box.call('client.helpers', {});
  expect(helpers.map(({ task }) => task)).toEqual(['Compile', 'Lint']);
});

test('a need that has been met no longer stands on the row', async (t) => {
  const { box, host, row } = await withRows(t, ['api', 'web']);
  await report(box, row(1), 'blocked', { kind: 'permission', text: 'Run npm install?' });
  await host.waitForText(/web.*\n.*! Needs input/);
  await report(box, row(1), 'working');
  await report(box, row(1), 'interrupt');
  await host.waitForText(/web.*\n.*○ Idle/);
  expect((await box.call('notification.list')).notifications).toMatchObject([
    { body: 'Run npm install?', is_read: true },
  ]);
});
