import { expect, test } from 'vitest';
import { askingProgram } from '../server/features/agents/support.ts';
import { startTurn } from '../server/features/checkpoints/support.ts';
import { listenerIn } from '../server/features/ports/support.ts';
import { repository } from '../server/host/git/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { connectAgent, focusOf } from './support.ts';

// The SDK's client checks each result against the tool's output schema. A new tool needs a call here.
test('every tool gives a real result that fits its output schema, and only focus_ tools move focus', async (t) => {
  const box = sandbox(t);
  await box.start();
  const agent = await connectAgent(box, { args: ['--tools', 'all'] });
  const uncalled = new Set(agent.names);
  const focus = async () => (await focusOf(box))?.surface_id;
  async function call(name: string, args = {}) {
    const before = await focus();
    const result = await agent.call(name, args);
    if (!name.startsWith('focus_')) expect(await focus(), `focus after ${name}`).toBe(before);
    uncalled.delete(name);
    return result;
  }

  const home = (await call('system_identify')).focused;
  const { window_id } = await call('window_create', { name: 'other' });
  const { workspace_id, pane_id, surface_id } = await call('workspace_create', { window_id: home.window_id });
  const right = await call('surface_split', { surface_id, direction: 'right' });
  const below = await call('pane_create', { pane_id, direction: 'down' });
  const tab = (await call('surface_create', { pane_id })).surface_id;

  for (const name of ['system_ping', 'system_capabilities', 'window_list', 'window_current', 'workspace_list'])
    await call(name);
  for (const name of ['workspace_current', 'surface_list', 'surface_current', 'surface_health', 'pane_list'])
    await call(name);
  const tree = await call('system_tree', { all_windows: true });
  await call('surface_resolve_tty', { tty: tree.windows[0].workspaces[0].panes[0].surfaces[0].tty });
  await call('pane_surfaces', { pane_id });

  const { command_id } = await call('surface_run', { surface_id, command: 'echo ran' });
  await call('surface_commands', { surface_id, command_id });
  await call('surface_wait', { surface_id, pattern: '^ran$' });
  await call('surface_search', { pattern: 'ran', context: 1 });
  await call('surface_paste', { surface_id, text: ' ' });
  await call('surface_send_text', { surface_id, text: 'true' });
  await call('surface_send_key', { surface_id, key: 'enter' });
  await call('surface_send_keys', { surface_id, keys: ['C-l'] });
  for (const name of ['read_text', 'capture', 'clear_history', 'trigger_flash', 'respawn']) {
    await call(`surface_${name}`, { surface_id });
  }
  await call('buffer_set', { text: 'true' });
  await call('buffer_paste', { surface_id });
  for (const name of ['list', 'get', 'delete']) await call(`buffer_${name}`);
  await call('layout_save', { name: 'dev', workspace_id });
  await call('layout_apply', { name: 'dev', window_id });
  await call('layout_list');
  await call('window_close', { window_id: (await call('window_create')).window_id });
  await call('snapshot_restore', { id: (await call('snapshot_list')).snapshots[0].id });
  await call('agent_resume', { surface_id, session_id: 'abc', provider: 'claude', print: true });
  await call('usage_tokens');
  const side = { repo: repository(box, 'trees').path, branch: 'side' };
  for (const name of ['worktree_create', 'focus_worktree_open']) await call(name, side);
  await call('worktree_list', { repo: side.repo });
  for (const name of ['storage_scan', 'storage_clean']) await call(name);
  await call('worktree_remove', side);
  box.write('.config/programa/settings.json', '{"agents.commands": {"quiet": ["true"]}}');
  await box.call('app.reload_config', {});
  await call('task_new', { repo: side.repo, branch: 'quiet', agent: 'quiet' });
  await call('task_list');
  await call('task_sync', { repo: side.repo, branch: 'quiet' });
  await call('task_drop', { repo: side.repo, branches: ['quiet'] });
  await call('task_dropped');
  await call('task_restore', { repo: side.repo, branch: 'quiet' });
  await call('usage_limits', { provider: 'claude' });
  await call('surface_refresh');
  await call('surface_action', { surface_id, action: 'set_color', color: 'teal' });
  await call('tab_action', { surface_id, action: 'new_terminal_right' });
  await call('surface_reorder', { surface_id: tab, index: 0 });
  await call('surface_drag_to_split', { surface_id: tab, direction: 'left' });
  await call('surface_move', { surface_id: tab, pane_id });
  await call('pane_resize', { pane_id, direction: 'down' });
  await call('pane_swap', { pane_id: right.pane_id, target_pane_id: below.pane_id });
  const broken = await call('pane_break', { surface_id: tab });
  await call('workspace_equalize_splits', { workspace_id });
  await call('workspace_select_layout', { workspace_id, layout: 'tiled' });
  await call('workspace_synchronize_panes', { workspace_id, enabled: false });
  await call('workspace_reorder_panes', { workspace_id: broken.workspace_id, pane_ids: [broken.pane_id] });
  await call('workspace_rename', { workspace_id, title: 'Renamed' });
  await call('workspace_reorder', { workspace_id, index: 0 });
  await call('workspace_action', { workspace_id, action: 'clear_color' });
  await call('workspace_move_to_window', { workspace_id: broken.workspace_id, window_id });
  await call('pane_join', { surface_id: tab, target_pane_id: pane_id });
  await call('window_rename', { window_id, name: 'renamed' });

  await call('surface_ports_kick', { surface_id });
  const { pid } = await listenerIn(box, { surface_id });
  await call('ports_list');
  await call('ports_stop', { pid });

  await call('surface_send_key', { surface_id, key: 'ctrl+u' });
  await call('agent_prompt', { surface_id, text: 'true', force: true, working_grace_ms: 0 });
  await call('agent_event', { surface_id, event_type: 'turn.started' });
  await call('surface_report_agent_state', { surface_id, state: 'idle' });
  for (const name of ['agent_needs_input', 'surface_clear_agent_state', 'agent_detection_classify']) {
    await call(name, { surface_id });
  }
  await call('agent_detection_list');
  const asker = await askingProgram(box, { window_id });
  await call('agent_list');
  expect((await agent.fail('agent_answer', asker)).text).toMatch(/^permission_denied: .*automation.answerOverMcp/);
  await box.call('app.set_setting', { key: 'automation.answerOverMcp', value: true });
  expect(await call('agent_answer', asker)).toMatchObject({ choice: 'Yes' });
  const agent_id = (await call('agent_task_start', { workspace_id, host: 'test' })).agent.id;
  for (const name of ['update', 'finish']) await call(`agent_task_${name}`, { agent_id });
  for (const name of ['list', 'clear_finished']) await call(`agent_task_${name}`, { workspace_id });
  await call('agent_task_finish_session', { host: 'test', session: 's' });
  await call('workspace_close', {
    workspace_id: (await call('agent_spawn', { parent_workspace_id: workspace_id })).workspace_id,
  });

  await call('surface_clear_git_branch', { surface_id });
  await call('surface_clear_ports', { surface_id });
  await call('surface_clear_pr', { surface_id });
  await call('surface_report_git_branch', { surface_id, branch: 'main' });
  await call('surface_report_ports', { surface_id, ports: [80] });
  await call('surface_report_pr', { surface_id, number: 1, url: 'https://example.com/1' });
  await call('surface_report_pwd', { surface_id, path: '/' });
  await call('surface_report_shell_state', { surface_id, state: 'idle' });
  await call('surface_report_tty', { surface_id, tty_name: 'ttys9' });
  await call('workspace_clear_agent_pid', { workspace_id, key: 'k' });
  await call('workspace_clear_log', { workspace_id });
  await call('workspace_clear_meta_block', { workspace_id, key: 'k' });
  await call('workspace_clear_progress', { workspace_id });
  await call('workspace_clear_status', { workspace_id, key: 'k' });
  await call('workspace_list_log', { workspace_id });
  await call('workspace_list_meta_blocks', { workspace_id });
  await call('workspace_list_status', { workspace_id });
  await call('workspace_log', { workspace_id, message: 'm' });
  await call('workspace_report_meta_block', { workspace_id, key: 'k', markdown: 'm' });
  await call('workspace_reset_sidebar', { workspace_id });
  await call('workspace_set_agent_pid', { workspace_id, key: 'k', pid: process.pid });
  await call('workspace_set_progress', { workspace_id, value: 1 });
  await call('workspace_set_status', { workspace_id, key: 'k', value: 'v' });
  await call('workspace_sidebar_state', { workspace_id });
  await call('workspace_nest', { workspace_id, parent_workspace_id: home.workspace_id });
  for (const name of ['fold', 'unnest']) await call(`workspace_${name}`, { workspace_id });
  for (const name of ['create_for_surface', 'create_for_target', 'list', 'mark_read', 'clear']) {
    await call(`notification_${name}`, { surface_id });
  }
  const { notification_id } = await call('notification_create', { surface_id });
  await call('notification_dismiss', { notification_id });

  const repo = repository(box, 'repo');
  const coder = (await call('surface_create', { pane_id, cwd: repo.path, argv: ['cat'] })).surface_id;
  await startTurn(box, coder);
  repo.write('file.txt', 'two\n');
  await call('focus_review_open', { surface_id: coder, direction: 'down' });
  const comment = await call('review_comment_add', {
    surface_id: coder,
    file_path: 'file.txt',
    start_line: 1,
    text: 't',
  });
  await call('review_comment_edit', { surface_id: coder, ...comment, text: 'u' });
  await call('review_comment_list', { surface_id: coder });
  await call('review_comment_remove', { surface_id: coder, ...comment });
  const changed = { surface_id: coder, file_path: 'file.txt' };
  await call('review_file_list', { surface_id: coder });
  await call('review_file_mark', changed);
  await call('review_discard', { ...changed, line: 1 });
  await call('review_undo_discard', { surface_id: coder });
  // An editor that ended would move the focus back, during some later call.
  await call('focus_review_file_edit', { ...changed, env: { VISUAL: 'read -r _; :' } });
  for (const name of ['refresh', 'send_comments']) await call(`review_${name}`, { surface_id: coder });
  for (const name of ['list', 'revert']) await call(`checkpoint_${name}`, { surface_id: coder });

  await call('focus_window', { window_id });
  await call('focus_workspace_select', { workspace_id });
  for (const name of ['next', 'previous', 'last']) await call(`focus_workspace_${name}`, { window_id: home.window_id });
  await call('focus_pane', { pane_id: right.pane_id });
  await call('focus_pane_last', { workspace_id });
  await call('pane_zoom', { workspace_id });
  await call('focus_window', { window_id: home.window_id });
  await call('focus_surface', { surface_id: home.surface_id });

  await call('window_detach', { window_id, all: true });
  await call('surface_close', { surface_id: tab });
  await call('workspace_close', { workspace_id });
  await call('window_close', { window_id });

  await call('tool_search', { query: 'ping' });
  await call('tool_get', { name: 'system_ping' });
  await call('tool_call', { name: 'system_ping' });
  expect([...uncalled], 'tools that this test does not call').toEqual([]);
});

test('every tool fails in a form that the client accepts, with its code and no structured content', async (t) => {
  const box = sandbox(t);
  await box.start();
  const agent = await connectAgent(box, { args: ['--tools', 'all'] });
  for (const name of agent.names) {
    expect((await agent.fail(name, { misspelt: 1 })).text, name).toMatch(/^invalid_params: \S/);
  }
});
