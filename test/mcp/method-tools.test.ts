import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { expect, type TestContext, test, vi } from 'vitest';
import * as z from 'zod';
import { localEndpoint } from '../../src/client/endpoint.ts';
import { Connection } from '../../src/mcp/connection.ts';
import { methodTools } from '../../src/mcp/tools/method-tools.ts';
import { defineMethod } from '../../src/protocol/methods/define.ts';
import { inWorkspace, onSurface, surfaceId, workspaceId } from '../../src/protocol/methods/params.ts';
import { sandbox } from '../support/sandbox.ts';

const OWN = { surface_id: 'surface:7', workspace_id: 'workspace:3' };

/** The tool of a made-up declaration, on a stand-in server that returns the params it gets, or with `hang` waits. */
async function toolOf(t: TestContext, declaration) {
  const box = sandbox(t);
  const server = createServer((socket) => {
    createInterface(socket).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      if (params.hang) return;
      if (method === 'system.cancel') {
        socket.write(
          `${JSON.stringify({ id: params.id, ok: false, error: { code: 'cancelled', message: 'as asked' } })}\n`,
        );
        return;
      }
      socket.write(
        `${JSON.stringify({ id, ok: true, result: method === 'system.identify' ? { caller: OWN } : params })}\n`,
      );
    });
  });
  await new Promise((resolve) => server.listen(box.socketPath, resolve));
  const connection = new Connection(localEndpoint(box.socketPath));
  vi.stubEnv('PROGRAMA_SOCKET_PATH', box.socketPath);
  vi.stubEnv('PROGRAMA_SOCKET', box.socketPath);
  vi.stubEnv('PROGRAMA_SURFACE_ID', OWN.surface_id);
  box.onCleanup(async () => {
    vi.unstubAllEnvs();
    await connection.close();
    server.close();
  });
  const method = defineMethod({
    name: 'thing.part.do',
    description: 'Do it.',
    effect: 'write',
    result: {},
    ...declaration,
  });
  const [tool] = methodTools([method], connection);
  return { ...tool, input: tool.schemas().inputSchema, send: (args) => tool.run(args, new AbortController().signal) };
}

test('only a focus_ tool offers a focus argument, and it is always listed', async (t) => {
  const params = { focus: z.boolean().optional() };
  const plain = await toolOf(t, { params });
  expect(plain).toMatchObject({ name: 'thing_part_do', group: 'thing', listed: false });
  expect(plain.input.properties).toEqual({});
  expect(await toolOf(t, { params, name: 'thing.open', effect: 'focus' })).toMatchObject({
    name: 'focus_thing_open',
    listed: true,
    input: { properties: { focus: { type: 'boolean' } } },
  });
});

test('a list defaults to a page of 50, but a limit with no offset is left alone', async (t) => {
  const limit = z.int().optional();
  const paged = await toolOf(t, { params: { limit, offset: z.int().default(0) } });
  expect(paged.input.properties.limit.default).toBe(50);
  expect(await paged.send({ limit: null })).toEqual({ limit: 50 });
  expect(await paged.send({ limit: 3, offset: 6 })).toEqual({ limit: 3, offset: 6 });
  expect(await (await toolOf(t, { params: { limit } })).send({})).toEqual({});
});

test('a destructive method needs its narrowest target, unless it says otherwise', async (t) => {
  const onTerminal = await toolOf(t, { effect: 'destructive', params: onSurface });
  await expect(onTerminal.send({ workspace_id: 'workspace:1', surface_id: null })).rejects.toThrow(
    'surface_id or pane_id',
  );
  expect(await onTerminal.send({ tab_id: 'tab:2' })).toEqual({ tab_id: 'tab:2' });

  const onWorkspace = await toolOf(t, { effect: 'destructive', params: inWorkspace });
  expect(onWorkspace.input.required).toEqual(['workspace_id']);
  await expect(onWorkspace.send({})).rejects.toThrow('give workspace_id');

  const onAll = await toolOf(t, { effect: 'destructive', params: inWorkspace, tool: { target: 'optional' } });
  expect(await onAll.send({})).toEqual({});
});

test("the agent's own place fills even the targets that the method requires, but never joins a given one", async (t) => {
  const params = { workspace_id: workspaceId, surface_id: surfaceId, state: z.string() };
  const report = await toolOf(t, { params, tool: { target: 'own' } });
  expect(report.input.required).toEqual(['state']);
  expect(await report.send({ state: 'idle' })).toEqual({ state: 'idle', ...OWN });
  expect(await report.send({ workspace_id: 'workspace:1' })).toEqual({ workspace_id: 'workspace:1' });
});

test('cancelling a long call reaches the server, and other calls pass it meanwhile', async (t) => {
  const tool = await toolOf(t, { params: { hang: z.boolean() } });
  const cancel = new AbortController();
  const waiting = tool.run({ hang: true }, cancel.signal);
  expect(await tool.send({ hang: false })).toEqual({ hang: false });
  cancel.abort();
  await expect(waiting).rejects.toMatchObject({ code: 'cancelled', message: 'as asked' });
});
