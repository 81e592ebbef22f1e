import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parentFromProc, parentFromPs, readLineage } from '../../src/base/runtime/ancestors.ts';
import { RELEASE } from '../../src/protocol/release.ts';
import { needs, sandbox } from '../support/sandbox.ts';
import { connectAgent, parseLines, request } from './support.ts';

test('one line on stderr names the socket, and how it was chosen', async (t) => {
  const box = sandbox(t);
  const folder = join(box.home, `programa-${process.getuid?.()}`);
  const line = async (args: string[], env = {}) => (await box.exec('programa-mcp', args, { env })).stderr;
  const says = (path: string, via: string) => `programa-mcp: control socket ${path} (via ${via})\n`;

  expect(await line([])).toBe(says(box.socketPath, 'PROGRAMA_SOCKET_PATH override'));
  expect(await line([], { PROGRAMA_SOCKET_PATH: undefined })).toBe(says(join(folder, 'default.sock'), 'discovery'));
  expect(await line(['-L', 'trial'])).toBe(says(join(folder, 'trial.sock'), 'explicit override'));
  expect(await line(['--socket', 'other'])).toBe(says(join(box.home, 'other'), 'explicit override'));
});

test('`programa mcp` is the same server, and takes the global socket flags', async (t) => {
  const box = sandbox(t);
  const agent = await connectAgent(box, { command: 'programa', args: ['--socket', 'other', 'mcp', '--read-only'] });
  expect(agent.names).not.toContain('surface_close');
  expect((await agent.fail('system_ping')).data.socket_path).toBe(join(box.home, 'other'));
  expect(await box.run('mcp', '--nope')).toMatchObject({ code: 1, stderr: expect.stringContaining('--nope') });
});

test('--help and --version print and exit, and a bad flag is named', async (t) => {
  const box = sandbox(t);
  const run = (...args: string[]) => box.exec('programa-mcp', args);
  expect(await run('--help')).toEqual({ code: 0, stdout: expect.stringContaining('--read-only'), stderr: '' });
  expect(await run('--version')).toEqual({ code: 0, stdout: `programa-mcp ${RELEASE}\n`, stderr: '' });
  expect(await run('--nope')).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(/^Error: .*--nope/) });
  expect(await run('--tools', 'some')).toMatchObject({ code: 1, stderr: expect.stringContaining('not "some"') });
});

test('every piped line is answered before the exit, even a malformed one or one with no newline', async (t) => {
  const lines = [
    request(1, 'tools/list'),
    'not json',
    '',
    '{"id":2}',
    request(3, 'tools/call', { name: 'system_ping' }),
  ];
  const { code, stdout } = await sandbox(t).exec('programa-mcp', ['--tools', 'all'], { input: lines.join('\r\n') });
  expect(code).toBe(0);
  expect(Object.fromEntries(parseLines(stdout).map((reply) => [reply.id, reply]))).toMatchObject({
    1: { result: { tools: expect.any(Array) } },
    null: { error: { code: -32700 } },
    2: { error: { code: -32600 } },
    3: { result: { isError: true } },
  });
});

test('params of the wrong shape are invalid params, in plain words', async (t) => {
  const input = [request(1, 'tools/call', { name: 'system_ping', arguments: null }), request(2, 'resources/read')].join(
    '\n',
  );
  expect(parseLines((await sandbox(t).exec('programa-mcp', [], { input })).stdout)).toMatchObject([
    { id: 1, error: { code: -32602, message: expect.stringMatching(/^params\.arguments: [\w ,]+$/) } },
    { id: 2, error: { code: -32602, message: expect.stringMatching(/^params\.uri: [\w ,]+$/) } },
  ]);
});

test('a batch, which revision 2025-03-26 allows, gets one list of replies', async (t) => {
  const hello = { protocolVersion: '2025-03-26', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const notice = '{"jsonrpc":"2.0","method":"notifications/initialized"}';
  const batch = [request(2, 'tools/call', { name: 'system_ping' }), notice, request(3, 'ping'), '7'];
  const input = [request(1, 'initialize', hello), `[${notice}]`, `[${batch}]`, '[]'].join('\n');
  const lines = parseLines((await sandbox(t).exec('programa-mcp', [], { input })).stdout);
  expect(lines).toHaveLength(3);
  expect(lines.find(({ id }) => id === 1).result.protocolVersion).toBe('2025-03-26');
  expect(lines.find(({ id }) => id === null).error.code).toBe(-32600);
  expect(lines.find(Array.isArray).toSorted((a, b) => a.id - b.id)).toMatchObject([
    { id: null, error: { code: -32600 } },
    { id: 2, result: { isError: true } },
    { id: 3, result: {} },
  ]);
});

test('with no server, a tool or a resource says so and names the socket', async (t) => {
  const box = sandbox(t);
  const agent = await connectAgent(box);
  const cause = `transport_error: no server running on ${box.socketPath}. Start a server with`;
  for (const [name, args] of [['system_tree'], ['surface_split', { direction: 'right' }], ['system_ping']]) {
    expect(await agent.fail(name, args)).toMatchObject({
      text: expect.stringContaining(cause),
      data: { socket_path: box.socketPath },
    });
  }
  await expect(agent.client.readResource({ uri: 'programa://tree' })).rejects.toThrow(cause);
});

test.for([
  'programa://nothing',
  'file:///tree',
  'programa://tree/',
  'programa://tree?workspace=workspace:1',
  'programa://tree?workspace_id=1',
  'programa://surface//text',
  'programa://surface/pane:1/text',
  'programa://surface/surface:1/text?lines=0',
  'programa://surface/surface:1/text?lines=1.5',
])('%s is a bad URI', async (uri, t) => {
  const { stdout } = await sandbox(t).exec('programa-mcp', [], { input: request(1, 'resources/read', { uri }) });
  expect(JSON.parse(stdout).error).toMatchObject({ code: -32602, message: expect.stringContaining(uri) });
});

test('ps and /proc agree on the ancestors', (t) => {
  needs(t, 'ps');
  const lineage = readLineage(parentFromPs);
  expect(lineage.slice(0, 3)).toEqual([process.pid, process.ppid, parentFromPs(process.ppid)].filter((pid) => pid > 1));
  if (process.platform === 'linux') expect(readLineage(parentFromProc)).toEqual(lineage);
});
