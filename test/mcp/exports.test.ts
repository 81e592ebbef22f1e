import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needs, ROOT, sandbox } from '../support/sandbox.ts';
import { connectAgent, installPackage } from './support.ts';

const SERVER = `
import { ProgramaError } from 'programa/client';
import { createMcpServer, defineTool } from 'programa/mcp';
import * as z from 'zod';

const server = createMcpServer();
const repeat = defineTool({
  name: 'repeat',
  description: 'Repeat a word.',
  inputSchema: z.object({ word: z.string(), times: z.int().default(2) }),
  outputSchema: z.object({ text: z.string() }),
  exposure: 'static',
  execute: ({ word, times }) => ({ text: word.repeat(times) }),
});
const retire = defineTool({
  name: 'retire',
  description: 'Remove the repeat tool.',
  inputSchema: { type: 'object' },
  execute() {
    if (!server.unregisterTool('repeat')) throw new ProgramaError('invalid_state', 'it is gone', { name: 'repeat' });
  },
});
server.registerTools([repeat, retire]);
server.unregisterTool('surface_close');
await server.start();
`;

const TYPES = `
import { connect, type ResultOf } from 'programa/client';
import { defineTool } from 'programa/mcp';
import * as z from 'zod';

const client = await connect();
const screen: ResultOf<'surface.read_text'> = await client.call('surface.read_text', { lines: 1 });
screen.text.trim();
// @ts-expect-error
screen.text.toFixed();
// @ts-expect-error
client.call('surface.read_text', { lines: 'one' });
// @ts-expect-error
client.call('client.ack');
defineTool({
  name: 'a',
  description: 'A.',
  inputSchema: z.object({ n: z.int() }),
  // @ts-expect-error
  execute: ({ n }) => n.trim(),
});
`;

test('a project builds its own typed MCP server from the installed package', async (t) => {
  needs(t, 'npm', 'tar');
  const box = sandbox(t);
  await installPackage(box);
  box.write('server.ts', SERVER);
  box.write('types.ts', TYPES);
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [], skipLibCheck: false };
  box.write('tsconfig.json', JSON.stringify({ compilerOptions }));
  expect(await box.exec(join(ROOT, 'node_modules/.bin/tsc'), [])).toMatchObject({ code: 0, stdout: '' });

  const agent = await connectAgent(box, { command: process.execPath, args: ['server.js'] });
  expect(agent.names).toEqual(expect.arrayContaining(['repeat', 'system_tree']));
  expect(agent.names).not.toContain('surface_close');
  expect(await agent.call('repeat', { word: 'ab' })).toEqual({ text: 'abab' });
  expect((await agent.fail('repeat', { word: 1 })).text).toMatch(/^invalid_params: word: /);

  const notifications = [];
  agent.client.fallbackNotificationHandler = async ({ method }) => notifications.push(method);
  await agent.call('retire');
  await expect.poll(() => notifications).toEqual(['notifications/tools/list_changed']);
  expect(await agent.fail('retire')).toEqual({
    text: expect.stringMatching(/^invalid_state: it is gone/),
    data: { name: 'repeat' },
  });
});
