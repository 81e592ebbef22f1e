import { spawn } from 'node:child_process';
import { expect, test } from 'vitest';
import { sharedServer, UNKNOWN_ID } from '../../support.ts';
import { attachViewer } from '../../viewer.ts';

const api = sharedServer();

async function row(t) {
  const made = await api.window(t, { argv: ['cat'] });
  const { workspace_id, surface_id } = made;
  const call = (name, params = {}) => api.call(`workspace.${name}`, { workspace_id, ...params });
  const report = (name, params = {}) => api.call(`surface.${name}`, { surface_id, ...params });
  const keys = async () => (await call('list_status')).entries.map(({ key }) => key);
  return { ...made, call, report, keys };
}

test('statuses sort by priority, and an update keeps its place', async (t) => {
  const { call, keys } = await row(t);
  for (const key of ['a', 'b', 'c']) await call('set_status', { key, value: '1' });
  await call('set_status', { key: 'top', value: 'x', priority: 1e6, color: 'teal', format: 'md', icon: '✓' });
  await call('set_status', { key: 'a', value: '2' });
  await call('set_status', { key: 'b', value: '2', priority: -1e6 });
  expect(await keys()).toEqual(['top', 'a', 'c', 'b']);
  expect((await call('list_status')).entries).toMatchObject([
    { key: 'top', value: 'x', priority: 9999, color: '#12A594', format: 'markdown', icon: '✓', url: null },
    { value: '2' },
    { value: '1' },
    { priority: -9999 },
  ]);
  await call('clear_status', { key: 'a' });
  await call('clear_status', { key: 'never set' });
  expect(await keys()).toEqual(['top', 'c', 'b']);
});

test('a workspace keeps the newest 128 statuses and blocks, and 50 log lines', async (t) => {
  const { call, keys } = await row(t);
  for (let n = 0; n < 130; n++) {
    await call('set_status', { key: `k${n}`, value: '' });
    await call('report_meta_block', { key: `k${n}`, markdown: 'a\\n\\tb' });
    await call('log', { message: `line ${n}` });
  }
  expect(await keys()).toEqual(Array.from({ length: 128 }, (_, n) => `k${n + 2}`));
  const { blocks } = await call('list_meta_blocks');
  expect([blocks.length, blocks[0]]).toEqual([128, { key: 'k2', markdown: 'a\n\tb', priority: 0 }]);
  expect((await call('clear_meta_block', { key: 'k2' })).found).toBe(true);
  expect((await call('clear_meta_block', { key: 'k2' })).found).toBe(false);
  const messages = async (limit) => (await call('list_log', { limit })).entries.map(({ message }) => message);
  expect(await messages(2)).toEqual(['line 128', 'line 129']);
  expect(await messages(0)).toEqual([]);
  expect(await messages(60)).toHaveLength(50);
  expect(await call('sidebar_state')).toMatchObject({ log_count: 50, recent_log_entries: { length: 5 } });
});

test('limits count bytes, and bad values change nothing', async (t) => {
  const { workspace_id, surface_id, call, keys } = await row(t);
  const status = { workspace_id, key: 'k', value: 'v' };
  const bad = [{ key: 'é'.repeat(257) }, { key: '' }, { value: 'x'.repeat(16_385) }, { pid: 0 }, { color: 'shiny' }];
  const urls = ['file:///etc/passwd', 'example.com', 'https://a/\x1b]0;', 'https://'].map((url) => ({ url }));
  for (const more of [...bad, ...urls])
    await api.fails('invalid_params', 'workspace.set_status', { ...status, ...more });
  await api.fails('invalid_params', 'workspace.set_status', { key: 'k', value: 'v' });
  await api.fails('not_found', 'workspace.set_status', { ...status, workspace_id: UNKNOWN_ID });
  await api.fails('invalid_params', 'workspace.log', { workspace_id, message: 'x'.repeat(65_537) });
  await api.fails('invalid_params', 'surface.report_ports', { surface_id, ports: [] });
  await api.fails('invalid_params', 'surface.report_ports', { surface_id, ports: [65_536] });
  await api.fails('invalid_params', 'surface.report_pwd', { surface_id, path: 'relative' });
  await api.fails('invalid_params', 'surface.report_git_branch', { workspace_id, branch: 'main' });
  expect(await keys()).toEqual([]);
  await call('set_status', { key: 'é'.repeat(256), value: 'x'.repeat(16_384) });
  expect((await call('set_progress', { value: 7 })).value).toBe(1);
  expect((await call('set_progress', { value: '-0.5' })).value).toBe(0);
});

test('a status goes when its process has ended, unless it was untied', async (t) => {
  const { call, keys } = await row(t);
  const child = spawn('sleep', ['100']);
  t.onTestFinished(() => void child.kill());
  for (const key of ['tied', 'untied']) await call('set_status', { key, value: 'x', pid: child.pid });
  await call('set_status', { key: 'tied later', value: 'x' });
  await call('set_agent_pid', { key: 'tied later', pid: child.pid });
  await call('set_status', { key: 'ours', value: 'x', pid: process.pid });
  await call('clear_agent_pid', { key: 'untied' });
  child.kill();
  await expect.poll(keys).toEqual(['untied', 'ours']);
});

test("a surface's reports show in its workspace, move with it, and can be withdrawn", async (t) => {
  const { window_id, surface_id, call, report } = await row(t);
  const tab = await api.call('surface.create', { surface_id, argv: ['cat'] });
  await report('report_git_branch', { branch: 'main', dirty: true });
  await report('report_pr', { number: 7, url: 'https://example.com/7', label: '🚀'.repeat(20), checks: 'fail' });
  await report('report_ports', { ports: [8080, 3000, 3000] });
  await report('report_ports', { surface_id: tab.surface_id, ports: [443] });
  const pull_request = { number: 7, label: '🚀'.repeat(16), state: 'open', checks: 'fail', branch: null };
  expect(await call('sidebar_state')).toMatchObject({
    git_branch: { branch: 'main', dirty: true },
    pull_request,
    ports: [443, 3000, 8080],
  });
  expect(await api.surface({ surface_id })).toMatchObject({ branch: 'main', pull_request });

  await api.call('pane.break', { surface_id: tab.surface_id });
  expect((await api.call('workspace.list', { window_id })).workspaces).toMatchObject([
    { branch: 'main', pull_request, listening_ports: [3000, 8080] },
    { branch: null, pull_request: null, listening_ports: [443] },
  ]);
  for (const name of ['clear_git_branch', 'clear_pr', 'clear_ports']) await report(name);
  expect(await call('sidebar_state')).toMatchObject({ git_branch: null, pull_request: null, ports: [] });
});

test('reset_sidebar empties the row', async (t) => {
  const { call, report } = await row(t);
  const empty = await call('sidebar_state');
  await call('set_status', { key: 'k', value: 'v' });
  await call('report_meta_block', { key: 'k', markdown: 'v' });
  await call('log', { message: 'm' });
  await call('set_progress', { value: 0.5 });
  await report('report_git_branch', { branch: 'main' });
  await report('report_ports', { ports: [80] });
  await call('reset_sidebar');
  expect(await call('sidebar_state')).toEqual(empty);
});

test("a shell's own reports set its state, directory and tty", async (t) => {
  const made = await row(t);
  const { report } = made;
  expect(await report('report_shell_state', { state: 'busy' })).not.toHaveProperty('deduped');
  expect(await report('report_shell_state', { state: 'running' })).toMatchObject({ deduped: true });
  await report('report_pwd', { path: '/somewhere/else' });
  expect(await api.surface(made)).toMatchObject({
    shell_state: 'commandRunning',
    current_directory: '/somewhere/else',
  });
  await report('report_shell_state', { state: 'prompt' });
  expect(await api.surface(made)).toMatchObject({ shell_state: 'promptIdle', current_directory: '/somewhere/else' });
  await report('report_tty', { tty_name: 'ttys999' });
  expect((await api.call('surface.resolve_tty', { tty: '/dev/ttys999' })).surface_id).toBe(made.surface_id);
});

test('clients get only what a row can show, with nothing that could steer a terminal', async (t) => {
  const { window_id, workspace_id, call } = await row(t);
  const viewer = await attachViewer(api.box, window_id);
  for (let n = 0; n < 20; n++) {
    await call('set_status', { key: `k${n}`, value: `\x1b[31mred\x1b[m\u202e\x07\n${'x'.repeat(16_000)}` });
    await call('report_meta_block', { key: `k${n}`, markdown: '# Plan\n\n- step\n'.repeat(10_000) });
  }
  await call('log', { message: 'y'.repeat(60_000), level: 'error' });
  await viewer.shows(workspace_id, { log: { level: 'error' }, moreEntries: 29, statusChangedAt: expect.any(Number) });
  const { statuses, blocks } = viewer.row(workspace_id);
  expect(statuses[0].value).toMatch(/^red x+$/);
  expect(blocks[0].lines.slice(0, 2)).toEqual(['# Plan', '- step']);
  expect(JSON.stringify(viewer.row(workspace_id)).length).toBeLessThan(4000);
});

test('a status sends a client its own row, and no other', async (t) => {
  const { window_id, workspace_id, call } = await row(t);
  await api.call('workspace.create', { window_id, argv: ['cat'] });
  const viewer = await attachViewer(api.box, window_id);
  await call('set_status', { key: 'k', value: 'v' });
  await viewer.shows(workspace_id, { statuses: [{ value: 'v' }] });
  expect(viewer.sent('rows')).toMatchObject([{ rows: [{ id: workspace_id }] }]);
  expect(viewer.sent('state')).toHaveLength(1);
});
