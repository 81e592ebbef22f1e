import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { connectAgent } from './support.ts';

const BASE_TOOLS = {
  system: 'ping capabilities identify tree',
  window: 'list current create close',
  workspace: `list create current close move_to_window reorder rename action equalize_splits set_status
    clear_status list_status log clear_log list_log set_progress clear_progress sidebar_state
    set_agent_pid clear_agent_pid report_meta_block clear_meta_block list_meta_blocks reset_sidebar`,
  surface: `list current split create close move reorder action refresh health send_text send_key read_text wait
    clear_history trigger_flash report_tty ports_kick report_pwd report_shell_state report_git_branch
    clear_git_branch report_pr clear_pr report_ports clear_ports report_agent_state clear_agent_state`,
  tab: 'action',
  pane: 'list surfaces create resize swap break join',
  notification: 'create create_for_surface create_for_target list clear',
  review: 'refresh comment_add comment_remove comment_list send_comments',
  worktree: 'create remove list',
  layout: 'save apply list',
  snapshot: 'list restore',
  focus: `window workspace_select workspace_next workspace_previous workspace_last surface pane pane_last
    review_open worktree_open`,
};

// Names come from the methods' declarations, so renaming a method would break agents' prompts and permissions.
test('the base tools keep their names', async (t) => {
  const { names } = await connectAgent(sandbox(t), { args: ['--tools', 'all'] });
  const wanted = Object.entries(BASE_TOOLS).flatMap(([group, all]) =>
    all.split(/\s+/).map((name) => `${group}_${name}`),
  );
  expect(wanted.filter((name) => !names.includes(name))).toEqual([]);
});
