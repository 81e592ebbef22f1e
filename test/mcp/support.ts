import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect } from 'vitest';
import { ROOT, type Sandbox } from '../support/sandbox.ts';

interface AgentOptions {
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
}

/** The SDK's own client, on `programa-mcp`'s stdio. It checks each result against the listed output schema. */
export async function connectAgent(box: Sandbox, options: AgentOptions = {}) {
  const { command = 'programa-mcp', args, cwd = box.home } = options;
  const env = { ...box.env, ...options.env } as Record<string, string>;
  const transport = new StdioClientTransport({ command, args, env, cwd, stderr: 'pipe' });
  let stderr = '';
  transport.stderr?.on('data', (chunk) => {
    stderr += chunk;
  });
  const client = new Client({ name: 'test', version: '1' });
  box.onCleanup(() => client.close());
  await client.connect(transport);
  const { tools } = await client.listTools();

  return {
    client,
    tools,
    names: tools.map(({ name }) => name),
    stderr: () => stderr,
    /** Expects success, and returns the result. */
    async call(name: string, args = {}) {
      const result = await client.callTool({ name, arguments: args });
      expect(result, name).toEqual({
        content: [{ type: 'text', text: JSON.stringify(result.structuredContent) }],
        structuredContent: expect.any(Object),
      });
      return result.structuredContent;
    },
    /** Expects a failure, and returns its text and data. */
    async fail(name: string, args = {}) {
      const result = await client.callTool({ name, arguments: args });
      expect(result, name).toEqual({ isError: true, content: expect.any(Array) });
      const [text, data] = result.content.map((block) => block.text);
      return { text, data: data && JSON.parse(data) };
    },
  };
}

export const request = (id: number, method: string, params = {}) =>
  JSON.stringify({ jsonrpc: '2.0', id, method, params });

export const parseLines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export const focusOf = async (box: Sandbox) => (await box.call('system.identify')).focused;

/** Makes HOME a project that has the packed package, and zod, but no types of Node. */
export async function installPackage(box: Sandbox) {
  const folder = join(box.home, 'node_modules', 'programa');
  mkdirSync(folder, { recursive: true });
  box.write('package.json', '{"type":"module"}');
  const { stdout } = await box.exec('npm', ['pack', '--ignore-scripts', '--silent', '--offline', ROOT]);
  expect(await box.exec('tar', ['-xzf', stdout.trim(), '-C', folder, '--strip-components=1'])).toMatchObject({
    code: 0,
  });
  symlinkSync(join(ROOT, 'node_modules', 'zod'), join(box.home, 'node_modules', 'zod'));
}
