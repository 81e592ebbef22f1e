import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning, PROMPT, ROOT, sandbox } from '../support/sandbox.ts';
import { connectAgent, focusOf, parseLines, request } from './support.ts';

test("a failure keeps the server's code and data, and says what to do", async (t) => {
  const box = sandbox(t, { settings: { panes: { max: 1 } } });
  await box.start();
  const agent = await connectAgent(box);
  expect(await agent.fail('surface_split', { direction: 'down' })).toEqual({
    text: expect.stringMatching(/^limit_reached: .*workspace_create/),
    data: { max_panes: 1 },
  });
  expect((await agent.fail('surface_read_text', { surface_id: 'surface:99' })).text).toMatch(
    /^not_found: .*system_tree/,
  );
  expect((await agent.fail('surface_read_text', { surface: 'surface:1' })).text).toMatch(/^invalid_params: .*surface/);
  expect(await agent.fail('tool_call', { name: 'pane_resize', arguments: { direction: 'in' } })).toEqual(
    await agent.fail('pane_resize', { direction: 'in' }),
  );
});

test('nothing is typed or closed without a target', async (t) => {
  const box = sandbox(t);
  await box.start();
  const { surface_id, workspace_id } = await focusOf(box);
  const agent = await connectAgent(box, { env: { PROGRAMA_SURFACE_ID: surface_id } });
  for (const [name, args] of [
    ['surface_send_text', { text: 'stray' }],
    ['surface_send_text', { text: 'stray', workspace_id }],
    ['surface_close', { cascade: true }],
    ['tool_call', { name: 'surface_send_keys', arguments: { keys: ['stray'] } }],
  ]) {
    expect((await agent.fail(name, args)).text).toMatch(/^invalid_params: give surface_id or pane_id/);
  }
  expect((await agent.fail('review_send_comments', { workspace_id })).text).toMatch(/^invalid_params: give surface_id/);
  await agent.call('surface_send_text', { surface_id, text: 'meant' });
  expect(await box.waitForText({ surface_id }, 'meant')).not.toContain('stray');
});

test("a split defaults to the agent's own pane, wherever its tab has moved, and fails once that is closed", async (t) => {
  const box = sandbox(t);
  await box.start();
  const own = await box.call('surface.create', {});
  const env = { PROGRAMA_SURFACE_ID: own.surface_id, PROGRAMA_WORKSPACE_ID: own.workspace_id };
  const agent = await connectAgent(box, { env });
  const { workspace_id } = await box.call('pane.break', { surface_id: own.surface_id });

  expect(await agent.call('surface_split', { direction: 'right' })).toMatchObject({ workspace_id });
  expect((await agent.call('system_tree')).caller).toMatchObject({ surface_id: own.surface_id, workspace_id });

  await box.call('surface.close', { surface_id: own.surface_id });
  expect((await agent.fail('surface_split', { direction: 'right' })).text).toMatch(
    /^not_found: the pane that you ran in/,
  );
  expect((await agent.call('system_tree')).caller).toBeNull();
});

test('with no variables, the own pane is found through the ancestors', async (t) => {
  const box = sandbox(t);
  await box.start();
  const own = await box.call('workspace.create', { cwd: box.home });
  box.write('request', request(1, 'tools/call', { name: 'surface_split', arguments: { direction: 'down' } }));
  const bare = `env -i HOME="$HOME" PATH='${box.env.PATH}' sh -c 'programa-mcp --socket socket <request; echo status-$?'`;
  box.write('agent.sh', bare);
  await box.waitForText(own, PROMPT);
  await box.call('surface.send_text', { surface_id: own.surface_id, text: 'sh agent.sh\n' });
  await box.waitForText(own, 'status-0');
  expect((await box.call('pane.list', { workspace_id: own.workspace_id })).panes).toHaveLength(2);
});

test("another server's variables are ignored", async (t) => {
  const box = sandbox(t);
  await box.start();
  const { surface_ref } = await box.call('workspace.create', {});
  const other = join(box.home, 'other');
  const callerWith = async (args: string[], env: object) => {
    const agent = await connectAgent(box, { args, env: { PROGRAMA_SURFACE_ID: surface_ref, ...env } });
    return (await agent.call('system_identify')).caller;
  };
  expect(await callerWith(['--socket', box.socketPath], {})).toMatchObject({ surface_ref });
  expect(await callerWith(['--socket', box.socketPath], { PROGRAMA_SOCKET_PATH: other })).toBeNull();
  expect(await callerWith([], { PROGRAMA_SOCKET: other })).toBeNull();
});

test.for(['window_create', 'workspace_create'])('%s starts a server, also after one has ended', async (tool, t) => {
  const box = sandbox(t);
  const agent = await connectAgent(box);
  await agent.call(tool);
  expect((await agent.call('system_tree')).windows).toMatchObject([{ workspace_count: 1 }]);

  const { server_pid } = await agent.call('system_capabilities');
  await box.ok('kill-server');
  await expect.poll(() => isRunning(server_pid)).toBe(false);
  expect((await agent.fail('system_tree')).text).toMatch(/^transport_error: no server running/);

  await agent.call(tool);
  expect((await agent.call('system_capabilities')).server_pid).not.toBe(server_pid);
});

test('it finds a server that appears later', async (t) => {
  const box = sandbox(t);
  const agent = await connectAgent(box);
  await agent.fail('system_ping');
  await box.start();
  expect(await agent.call('system_ping')).toEqual({ pong: true });
});

test('resources give the tree of every window and the text of a terminal, cut to size', async (t) => {
  const box = sandbox(t);
  await box.start();
  const before = await focusOf(box);
  const made = await box.call('window.create', { argv: ['sh', '-c', 'seq 12000; exec cat'] });
  await box.waitForText(made, '12000');
  const agent = await connectAgent(box);
  const read = async (uri: string) => (await agent.client.readResource({ uri })).contents[0];

  expect((await agent.client.listResources()).resources).toMatchObject([
    { uri: 'programa://tree', name: 'programa_tree' },
  ]);
  expect((await agent.client.listResourceTemplates()).resourceTemplates).toMatchObject([
    { name: 'programa_surface_text' },
  ]);
  expect(JSON.parse((await read('programa://tree')).text).windows).toHaveLength(2);
  expect(JSON.parse((await read(`programa://tree?workspace_id=${made.workspace_ref}`)).text).windows).toMatchObject([
    { workspaces: [{ id: made.workspace_id }] },
  ]);

  const uri = `programa://surface/${encodeURIComponent(made.surface_ref)}/text?lines=2`;
  expect(await read(uri)).toEqual({ uri, mimeType: 'text/plain', text: '11999\n12000' });
  expect(await read(`programa://surface/${made.surface_id}/text`)).toMatchObject({
    text: expect.stringMatching(/^\d{4}\n.*\n12000$/s),
    _meta: { truncated: true },
  });
  await expect(read('programa://surface/surface:99/text')).rejects.toMatchObject({ code: -32602 });
  expect(await focusOf(box)).toEqual(before);
});

test('piped requests reach the server in order, and are all answered', async (t) => {
  const box = sandbox(t);
  await box.start();
  const { surface_id } = await focusOf(box);
  const input = [...'in-order'].map((text, id) =>
    request(id, 'tools/call', { name: 'surface_send_text', arguments: { surface_id, text } }),
  );
  const { code, stdout } = await box.exec('programa-mcp', [], { input: input.join('\n') });
  expect(code).toBe(0);
  expect(parseLines(stdout).map(({ result }) => result.structuredContent.surface_id)).toEqual(
    input.map(() => surface_id),
  );
  await box.waitForText({ surface_id }, 'in-order');
});

test('a custom tool and programa/client call the server', async (t) => {
  const box = sandbox(t);
  await box.start();
  const file = box.write(
    'tool.mjs',
    `export default { name: 'windows', description: 'List.', inputSchema: { type: 'object' }, execute: (_, client) => client.call('window.list') }`,
  );
  const agent = await connectAgent(box, { args: ['--tool', file] });
  expect(await agent.call('windows')).toMatchObject({ windows: [{ name: 'work' }] });

  const script = `import { connect, ProgramaError } from 'programa/client';
    const client = await connect();
    const error = await client.call('window.close', { window_id: 'nope' }).catch((error) => error);
    console.log((await client.call('window.list')).windows[0].name, error instanceof ProgramaError, error.code);
    client.close();`;
  const result = await box.exec(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT });
  expect(result).toEqual({ code: 0, stdout: 'work true not_found\n', stderr: '' });
});

test("reports and notifications are listed, and default to the agent's own pane", async (t) => {
  const box = sandbox(t);
  await box.start();
  const { surface_id, workspace_id } = await box.call('workspace.create', {});
  const agent = await connectAgent(box, { env: { PROGRAMA_SURFACE_ID: surface_id } });
  expect(agent.names).toEqual(expect.arrayContaining(['workspace_set_status', 'notification_create']));
  expect(await agent.call('workspace_set_status', { key: 'k', value: 'v' })).toMatchObject({ workspace_id });
  expect(await agent.call('surface_report_git_branch', { branch: 'main' })).toMatchObject({ surface_id });
  expect(await agent.call('notification_create', { body: 'Done' })).toMatchObject({ surface_id });
});

test('3,000 lines are read in pages of under 50,000 characters, which join up', async (t) => {
  const box = sandbox(t);
  await box.ok('new', '-d', "seq -f '%060.0f' 4000; exec cat");
  await box.waitForText({}, '4000');
  const agent = await connectAgent(box);
  let whole = '';
  let offset: number | undefined;
  do {
    const page = await agent.call('surface_read_text', { lines: 3000, offset });
    expect(JSON.stringify(page).length).toBeLessThan(50_000);
    whole = page.text + whole;
    offset = page.nextOffset;
  } while (offset);
  expect(whole).toBe((await box.call('surface.read_text', { lines: 3000 })).text);
  expect((await agent.fail('surface_read_text', { offset: -1 })).text).toMatch(/^invalid_params: offset/);
});
