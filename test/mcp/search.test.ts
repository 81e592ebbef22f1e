import { expect, test } from 'vitest';
import { localEndpoint } from '../../src/client/endpoint.ts';
import { Connection } from '../../src/mcp/connection.ts';
import { methodTools } from '../../src/mcp/tools/method-tools.ts';
import { searchTools } from '../../src/mcp/tools/search.ts';
import { publicMethods } from '../../src/protocol/methods/index.ts';

const tools = methodTools(publicMethods, new Connection(localEndpoint('/unused')));
const search = (query: string) => searchTools(tools, query).map(({ name }) => name);

test.for([
  ['make a pane wider', 'pane_resize'],
  ['kill a session', 'window_close'],
  ['close this tab', 'surface_close'],
  ['change the name of a workspace', 'workspace_rename'],
  ['read the output of another terminal', 'surface_read_text'],
  ['press ctrl+c', 'surface_send_key'],
  ['restart a program', 'surface_respawn'],
  ['wipe the scrollback', 'surface_clear_history'],
  ['list all panes', 'pane_list'],
  ['who am I', 'system_identify'],
  ['maximize', 'pane_zoom'],
  ['make all panes the same size', 'workspace_equalize_splits'],
  ['which version is the server', 'system_capabilities'],
  ['switch to the next workspace', 'focus_workspace_next'],
  ['has the process exited', 'surface_health'],
  ['swapping panes', 'pane_swap'],
  ['pin a workspace', 'workspace_action'],
  ['surface.list', 'surface_list'],
  ['TAB_ACTION', 'tab_action'],
])('"%s" finds %s first', ([query, name]) => {
  expect(search(query)[0]).toBe(name);
});

test('words that fit nothing find nothing', () => {
  expect(search('xylophone')).toEqual([]);
  expect(search('the ?')).toEqual([]);
});

/** The ranker was not tuned on these, and must not be: they measure how it does on new words. */
const UNSEEN: [query: string, wanted: RegExp][] = [
  ['which dev servers are listening right now', /^ports_list$/],
  ['free up port 3000', /^ports_stop$/],
  ["undo the file changes from the agent's last turn", /^checkpoint_revert$/],
  ['how much of my rate limit is left', /^usage_limits$/],
  ['token cost of this session', /^usage_tokens$/],
  ['start another coding agent on a subtask', /^agent_spawn$/],
  ['send a follow-up message to the other agent', /^agent_prompt$/],
  ['alert the user that the build finished', /^notification_create$/],
  ['execute npm test and get the exit code', /^surface_run$/],
  ['block until the log prints ready', /^surface_wait$/],
  ['grep the scrollback for an error', /^surface_search$/],
  ['press ctrl-c in a terminal', /^surface_send_keys?$/],
  ['what is on the screen of that pane', /^(surface_read_text|surface_capture)$/],
  ['make a new git worktree for a branch', /^worktree_create$/],
  ['delete a worktree I no longer need', /^worktree_remove$/],
  ['what is using disk space', /^storage_scan$/],
  ['maximize a pane', /^pane_zoom$/],
  ['make the pane wider', /^pane_resize$/],
  ['change the title of a workspace', /^workspace_rename$/],
  ['show a progress bar at 50 percent', /^workspace_set_progress$/],
  ['leave a note on a line of the diff', /^review_comment_add$/],
  ['open the diff of my changes', /^focus_review_open$/],
  ['remember this arrangement of panes for later', /^layout_save$/],
  ['restart the program in a dead tab', /^surface_respawn$/],
  ['type into all panes at once', /^workspace_synchronize_panes$/],
  ['copy text to the clipboard buffer', /^buffer_set$/],
  ['which commands were run in this shell', /^surface_commands$/],
  ['link a pull request to this workspace', /^surface_report_pr$/],
  ['give all splits the same size', /^workspace_equalize_splits$/],
  ["wipe a terminal's scrollback", /^surface_clear_history$/],
  ['which pane am I running in', /^(system_identify|system_tree)$/],
  ['continue an earlier agent session', /^agent_resume$/],
  ['close a tab', /^surface_close$/],
  ['exchange two panes', /^pane_swap$/],
  ['see unread notifications', /^notification_list$/],
  ['open a terminal to the right', /^(surface_split|pane_create)$/],
  ['bring back a previous saved session', /^snapshot_restore$/],
];

test('four in five unseen queries find their tool among the first three', () => {
  const missed = UNSEEN.filter(([query, wanted]) => !search(query).some((name, rank) => rank < 3 && wanted.test(name)));
  expect(missed.length, missed.join('\n')).toBeLessThanOrEqual(UNSEEN.length / 5);
});
