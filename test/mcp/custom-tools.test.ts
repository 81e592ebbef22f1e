import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { connectAgent, parseLines, request } from './support.ts';

const FOLDER = '.config/programa/tools';

const tool = (name: string, more = '') =>
  `{ name: '${name}', description: 'Greet a visitor.', inputSchema: { type: 'object' }, execute: () => ({ from: '${name}' }), ${more} }`;

test('the config folder registers the tools that ask for it, and --tool all of a module', async (t) => {
  const box = sandbox(t);
  const auto = 'autoRegister: true';
  box.write(`${FOLDER}/a.mjs`, `export default [${tool('hidden', auto)}, ${tool('unasked')}]`);
  box.write(`${FOLDER}/b.cjs`, `module.exports = ${tool('shown', `${auto}, exposure: 'static'`)}`);
  box.write(`${FOLDER}/c.js`, `\uFEFFexport default ${tool('plain', auto)};\r\n`);
  box.write(`${FOLDER}/notes.txt`, 'not a module');
  box.write(`project/${FOLDER}/d.mjs`, `export default ${tool('of_project', auto)}`);
  box.write('project/named.mjs', `export default ${tool('named')}`);
  const agent = await connectAgent(box, { args: ['--tool', 'named.mjs'], cwd: `${box.home}/project` });

  const { tools } = await agent.call('tool_search', { group: 'custom' });
  expect(tools.map(({ name }) => name)).toEqual(['hidden', 'named', 'plain', 'shown']);
  expect(tools.map(({ name }) => name).filter((name) => agent.names.includes(name))).toEqual(['shown']);
  expect((await agent.call('tool_search', { query: 'greeting visitors' })).tools).toHaveLength(4);
  expect(await agent.call('hidden')).toEqual({ from: 'hidden' });
  expect(await agent.call('tool_call', { name: 'named' })).toEqual({ from: 'named' });
  expect(agent.stderr()).not.toContain('skipped');
});

test('a broken module, a malformed tool and a name clash are reported and skipped', async (t) => {
  const box = sandbox(t);
  const auto = 'autoRegister: true';
  box.write(`${FOLDER}/syntax.mjs`, 'export default {');
  box.write(`${FOLDER}/empty.mjs`, '');
  const mixed = [
    tool('system_tree', auto),
    tool('two words', auto),
    tool('no_object', `${auto}, inputSchema: { type: 'string' }`),
    tool('no_function', `${auto}, execute: 1`),
    tool('good', auto),
  ];
  box.write(`${FOLDER}/mixed.mjs`, `console.log('loading'); export default [${mixed}]`);
  const agent = await connectAgent(box, { args: ['--tool', 'missing.mjs'] });

  expect((await agent.call('tool_search', { group: 'custom' })).tools).toMatchObject([{ name: 'good' }]);
  await expect.poll(agent.stderr).toContain('control socket');
  for (const report of [
    /^loading$/m,
    /skipped \S+syntax.mjs: /,
    /skipped \S+missing.mjs: /,
    /empty.mjs: it has no default export/,
    /mixed.mjs: there is already a tool named system_tree/,
    /mixed.mjs: not a tool: name: must be/,
    /mixed.mjs: inputSchema must describe an object/,
    /mixed.mjs: not a tool: execute: must be a function/,
  ]) {
    expect(agent.stderr()).toMatch(report);
  }
});

test('arguments and results are checked, and results are cut to size', async (t) => {
  const box = sandbox(t);
  const file = box.write(
    'tools.mjs',
    `const number = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
    export default [
      ${tool('half', `exposure: 'static', inputSchema: number, outputSchema: number, execute: ({ n }) => ({ n: n / 2 })`)},
      ${tool('flood', `execute: () => 'x\\n'.repeat(20000)`)},
      ${tool('thrower', `execute() { throw new Error('out of tea') }`)},
    ]`,
  );
  const agent = await connectAgent(box, { args: ['--tool', file] });
  expect(await agent.call('half', { n: 4 })).toEqual({ n: 2 });
  expect((await agent.fail('half', { n: 'four' })).text).toMatch(/^invalid_params: arguments\/n must be integer/);
  expect((await agent.fail('tool_call', { name: 'half', arguments: { n: 3 } })).text).toBe(
    'internal_error: result/n must be integer',
  );
  expect(await agent.call('flood')).toEqual({ result: 'x\n'.repeat(10_000), truncated: true });
  expect((await agent.fail('thrower')).text).toBe('internal_error: out of tea');
});

test("a tool's client keeps it to its name and its effect", async (t) => {
  const box = sandbox(t);
  const execute = 'execute: ({ method }, client) => client.call(method)';
  const file = box.write(
    'tools.mjs',
    `export default [${tool('any', execute)}, ${tool('reader', `effect: 'read', ${execute}`)}]`,
  );
  const agent = await connectAgent(box, { args: ['--tool', file] });
  expect((await agent.fail('any', { method: 'workspace.next' })).text).toContain('only a focus_ tool moves focus');
  expect((await agent.fail('reader', { method: 'workspace.create' })).text).toContain('its effect is "read"');

  const readOnly = await connectAgent(box, { args: ['--tool', file, '--read-only'] });
  expect((await readOnly.call('tool_search', { group: 'custom' })).tools).toMatchObject([{ name: 'reader' }]);
});

const WAITER = tool(
  'waiter',
  `execute: (args, client, { signal }) => new Promise((resolve) => {
    setInterval(() => {}, 1000);
    signal.onabort = () => resolve(console.log('was cancelled'));
  })`,
);

test('a long call reports progress, holds up no other, and can be cancelled', async (t) => {
  const box = sandbox(t);
  const agent = await connectAgent(box, { args: ['--tool', box.write('tools.mjs', `export default ${WAITER}`)] });
  const cancel = new AbortController();
  const progress = [];
  const options = { signal: cancel.signal, onprogress: (report) => progress.push(report.progress) };
  const waiting = agent.client.callTool({ name: 'waiter' }, undefined, options);

  await expect.poll(() => progress.slice(0, 2)).toEqual([1, 2]);
  expect(await agent.call('tool_get', { name: 'waiter' })).toMatchObject({ name: 'waiter' });
  cancel.abort();
  await expect(waiting).rejects.toThrow();
  await expect.poll(agent.stderr).toContain('was cancelled');
});

test('at the end of input a slow call is still answered; a cancelled one and a stray timer are not waited for', async (t) => {
  const box = sandbox(t);
  const slow = tool('slow', `execute: () => new Promise((resolve) => setTimeout(resolve, 300, 'late'))`);
  const input = [
    request(1, 'tools/call', { name: 'waiter' }),
    request(2, 'tools/call', { name: 'slow' }),
    JSON.stringify({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } }),
  ].join('\n');
  const file = box.write('tools.mjs', `export default [${WAITER}, ${slow}]`);
  const { code, stdout } = await box.exec('programa-mcp', ['--tool', file], { input });
  expect(code).toBe(0);
  expect(parseLines(stdout)).toMatchObject([{ id: 2, result: { structuredContent: { result: 'late' } } }]);
});
