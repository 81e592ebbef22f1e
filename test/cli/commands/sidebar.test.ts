import { expect, test } from 'vitest';
import { commandsIn, started, UUID } from '../support.ts';

test('statuses, progress, logs and blocks print as scripts expect', async (t) => {
  const { box, ok, fails } = await started(t);
  expect(await ok('list-status')).toBe('No status entries');
  expect(await ok('set-status build all green --icon ✓ --color=#00ff00 --priority -5 --url https://a.test/1')).toBe(
    'OK',
  );
  await ok('set-status note **hi** --format md');
  await ok('set-progress .5 --label Linking');
  await ok('log --level warning --source ci -- -x is \x1b[5mslow');
  await ok('report-meta-block plan a\\nb --priority 2');
  const surface_id = 'surface:1';
  await box.call('surface.report_git_branch', { surface_id, branch: 'main', dirty: true });
  await box.call('surface.report_pr', { surface_id, number: 7, url: 'https://a.test/7' });
  await box.call('surface.report_ports', { surface_id, ports: [80, 443] });
  const statuses = [
    'note=**hi** format=markdown',
    'build=all green icon=✓ color=#00FF00 url=https://a.test/1 priority=-5',
  ];
  expect(await ok('list-status')).toBe(statuses.join('\n'));
  expect(await ok('list-log --limit 1')).toBe('[ci] [warning] -x is  [5mslow');
  expect((await ok('sidebar-state')).replace(new RegExp(UUID, 'g'), 'ID').split('\n')).toEqual([
    ...['tab=ID', 'color=none', `cwd=${box.home}`, `focused_cwd=${box.home}`, 'focused_panel=ID'],
    ...['git_branch=main dirty', 'pr=#7 open https://a.test/7', 'pr_label=PR', 'pr_checks=none', 'ports=80,443'],
    ...['progress=0.50 Linking', 'status_count=2', ...statuses.map((line) => `  ${line}`)],
    ...['meta_block_count=1', '  plan=a\\nb priority=2', 'log_count=1', '  [ci] [warning] -x is  [5mslow'],
  ]);
  for (const line of ['clear-status note', 'clear-progress', 'clear-log', 'clear-meta-block plan']) await ok(line);
  expect(await ok('sidebar-state')).toMatch(/progress=none\nstatus_count=1\n.*\nmeta_block_count=0\nlog_count=0$/);
  await ok('reset-sidebar');
  expect(await ok('sidebar-state')).toMatch(/git_branch=none\n.*status_count=0/s);
  expect(await fails('set-progress half')).toBe("Error: value must be a number from 0 to 1, not 'half'");
  expect(await fails('set-status build')).toBe('Error: set-status requires a value');
});

test('a command in a pane reports to its own workspace, not the selected one', async (t) => {
  const { box, ok, json } = await started(t);
  const { surface_id, workspace_id } = await box.call('workspace.create');
  const inPane = commandsIn(box, { PROGRAMA_SURFACE_ID: surface_id });
  await inPane.ok('set-status k v');
  expect([await ok('list-status'), await inPane.ok('list-status')]).toEqual(['No status entries', 'k=v']);

  await ok('notify hello there');
  expect(await inPane.ok('notify --title T --subtitle S --body B')).toBe('OK');
  expect(await ok('list-notifications')).toMatch(
    new RegExp(
      `^0:${UUID}\\|${workspace_id}\\|${surface_id}\\|unread\\|T\\|S\\|B\n1:.*\\|Notification\\|\\|hello there$`,
    ),
  );
  await inPane.ok('mark-notifications-read');
  expect(await json('list-notifications')).toMatchObject([{ is_read: true }, { is_read: false }]);
  await inPane.ok('clear-notifications');
  const [left, ...others] = await json('list-notifications');
  expect([left.body, others]).toEqual(['hello there', []]);
  await ok('dismiss-notification', left.id);
  expect(await ok('list-notifications')).toBe('No notifications');

  expect(await inPane.ok('nest-workspace --parent workspace:1')).toBe('OK workspace:2');
  expect(await ok('fold-workspace')).toBe('OK workspace:1 folded=true');
  expect(await inPane.ok('unnest-workspace')).toBe('OK workspace:2');
});
