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
