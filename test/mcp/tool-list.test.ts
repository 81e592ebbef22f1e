import { expect, test } from 'vitest';
import { publicMethods } from '../../src/protocol/methods/index.ts';
import { sandbox } from '../support/sandbox.ts';
import { connectAgent } from './support.ts';

const CATALOG = ['tool_search', 'tool_get', 'tool_call'];

test('the default list has the everyday tools, within 40 tools and 26 KB', async (t) => {
  const { tools, names, client } = await connectAgent(sandbox(t));
  expect(client.getServerVersion()?.name).toBe('programa');
  expect(client.getInstructions()).toContain('last resort');
  expect(names).toEqual(
    expect.arrayContaining([
      ...CATALOG,
      ...[
        'system_tree',
        'surface_read_text',
        'surface_send_text',
        'surface_split',
        'surface_close',
        'workspace_create',
      ],
      ...['focus_window', 'focus_surface', 'focus_pane', 'focus_pane_last', 'focus_workspace_select'],
    ]),
  );
  expect(names).not.toContain('pane_swap');
  expect(tools.length).toBeLessThanOrEqual(40);
  expect(Buffer.byteLength(JSON.stringify(tools.map(({ outputSchema, ...rest }) => rest)))).toBeLessThanOrEqual(26_000);
});

test('--tools all lists a tool for each method, but none that belongs to a person or a connection', async (t) => {
  const box = sandbox(t);
  const { tools, names } = await connectAgent(box, { args: ['--tools', 'all'] });
  expect(new Set(names).size).toBe(publicMethods.filter(({ tool }) => tool !== false).length + CATALOG.length);
  const withheld = /^(app_|client_|markdown_open$|(un)?subscribe$|system_(cancel|shutdown|restart))/;
  expect(names.filter((name) => withheld.test(name))).toEqual([]);
  for (const { name, description, inputSchema, outputSchema } of tools) {
    expect(name).toMatch(/^[a-z_]{1,64}$/);
    expect(description, name).toMatch(/^[A-Z].*\.$/s);
    expect(outputSchema?.type, name).toBe('object');
    expect(JSON.stringify(outputSchema), name).not.toContain('"additionalProperties":false');
    if (!name.startsWith('focus_')) expect(inputSchema.properties, name).not.toHaveProperty('focus');
  }
  expect((await connectAgent(box, { env: { PROGRAMA_MCP_TOOLS: 'all' } })).names).toEqual(names);
});

test('annotations tell reading, changing and destroying apart', async (t) => {
  const { tools } = await connectAgent(sandbox(t));
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]))).toMatchObject({
    system_tree: { readOnlyHint: true, destructiveHint: false },
    surface_split: { readOnlyHint: false, destructiveHint: false },
    focus_pane: { readOnlyHint: false, destructiveHint: false },
    surface_close: { readOnlyHint: false, destructiveHint: true },
    surface_send_text: { readOnlyHint: false, destructiveHint: true },
    tool_call: { readOnlyHint: false, destructiveHint: true },
  });
});

test('tool_search pages through the catalog, and tool_get describes what is not listed', async (t) => {
  const box = sandbox(t);
  const agent = await connectAgent(box);
  const all = await connectAgent(box, { args: ['--tools', 'all'] });
  const seen = [];
  for (let offset = 0; offset !== undefined; ) {
    const page = await agent.call('tool_search', { limit: 20, offset });
    seen.push(...page.tools.map(({ name }) => name));
    offset = page.nextOffset;
  }
  expect(seen.toSorted()).toEqual(all.names.filter((name) => !CATALOG.includes(name)).toSorted());
  expect((await agent.call('tool_search')).tools).toHaveLength(Math.min(50, seen.length));

  expect((await agent.call('tool_search', { query: 'swap', group: 'pane' })).tools[0]).toEqual({
    name: 'pane_swap',
    summary: 'Trade the selected tabs of two panes in one workspace.',
    group: 'pane',
    effect: 'write',
  });
  expect(await agent.call('tool_get', { name: 'pane_swap' })).toEqual(
    all.tools.find(({ name }) => name === 'pane_swap'),
  );
});

test('the catalog names what is wrong with a call', async (t) => {
  const agent = await connectAgent(sandbox(t));
  expect((await agent.fail('tool_search', { group: 'panes' })).text).toMatch(/^invalid_params: group must be .* pane,/);
  expect((await agent.fail('tool_search', { limit: 0 })).text).toMatch(/^invalid_params: limit: /);
  expect((await agent.fail('tool_get', {})).text).toMatch(/^invalid_params: name: /);
  expect((await agent.fail('tool_call', { name: 'nope' })).text).toMatch(/^not_found: no tool is named "nope"/);
  expect((await agent.fail('tool_call', { name: 'system_ping', args: {} })).text).toMatch(/^invalid_params: .*"args"/);
  await expect(agent.client.callTool({ name: 'nope' })).rejects.toMatchObject({ code: -32602 });
});

test('tool_call refuses focus_ tools, however deep', async (t) => {
  const agent = await connectAgent(sandbox(t));
  const call = { name: 'focus_workspace_next' };
  expect((await agent.fail('tool_call', call)).text).toMatch(/call it directly\.$/);
  expect((await agent.fail('tool_call', { name: 'tool_call', arguments: call })).text).toContain('call it directly');
});

test('--read-only leaves no way to a tool that changes anything', async (t) => {
  const agent = await connectAgent(sandbox(t), { args: ['--read-only', '--tools', 'all'] });
  expect(agent.names).toEqual(expect.arrayContaining(['surface_read_text', 'pane_list', ...CATALOG]));
  expect(agent.tools.filter(({ annotations }) => !annotations?.readOnlyHint)).toEqual([]);
  const { tools } = await agent.call('tool_search', { limit: 500 });
  expect(new Set(tools.map(({ effect }) => effect))).toEqual(new Set(['read']));
  expect((await agent.fail('tool_call', { name: 'window_create' })).text).toMatch(/read-only\. Ask the person/);
  await expect(agent.client.callTool({ name: 'window_create' })).rejects.toThrow('read-only');
});
