import { loadBundle } from '../../base/runtime/bundles.ts';
import { messageOf } from '../../protocol/errors.ts';
import { defineCommand, type Family } from '../command.ts';
import { UsageError } from '../errors.ts';
import { offering, operand, required, text, toggle, valued, wordList } from '../params.ts';
import { printError } from '../stdio.ts';
import { drawTree } from '../tree.ts';
import { inWorkspace } from './flags.ts';

interface McpBundle {
  runMcp(argv: string[], server: { socket?: string; L?: string; host?: string }): Promise<unknown>;
}

function parseObject(json: string): object {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new UsageError(`rpc: params are not valid JSON: ${messageOf(error)}`);
  }
  if (typeof value !== 'object' || !value || Array.isArray(value)) {
    throw new UsageError('rpc: params must be a JSON object');
  }
  return value;
}

export const server: Family = {
  title: 'Server',
  commands: [
    defineCommand({
      name: 'batch',
      summary: 'Run the commands on standard input, one to a line, over one connection',
      details:
        'Words are quoted as in a shell, but nothing is expanded. Each command gets one line of JSON as its result.',
      runsAlone: true,
      run: async (_, context) => (await import('../batch.ts')).runBatch(context),
    }),
    defineCommand({
      name: 'tree',
      summary: 'Show workspaces, panes and tabs, with their refs',
      details: '"active" marks what has focus, and "here" where this command runs.',
      example: 'tree --all',
      params: { all: toggle('Show every session'), ...inWorkspace },
      async run({ all, workspace, window }, context) {
        const caller = context.caller();
        // A surface or workspace in the request would narrow the tree to one workspace.
        const own = all || workspace || window || !caller ? undefined : await context.call('surface.current', caller);
        const scope = { all_windows: all, workspace_id: workspace, window_id: window ?? own?.window_id };
        const tree = await context.call('system.tree', { ...scope, caller });
        context.out.result(tree, drawTree(tree, context.out));
      },
    }),
    defineCommand({
      name: 'identify',
      summary: 'Print what has focus, and where this command runs',
      params: { 'no-caller': toggle('Leave out where this command runs') },
      async run(args, context) {
        const caller = args['no-caller'] ? undefined : context.caller();
        context.out.json(await context.call('system.identify', { caller, window_id: context.globals.window }));
      },
    }),
    defineCommand({
      name: 'ping',
      summary: 'Check that the server answers',
      async run(_, { call, out }) {
        out.result(await call('system.ping'), 'PONG');
      },
    }),
    defineCommand({
      name: 'capabilities',
      summary: "Print the server's release, socket and methods",
      async run(_, { call, out }) {
        out.json(await call('system.capabilities'));
      },
    }),
    defineCommand({
      name: 'reload-config',
      summary: 'Read the settings file again',
      async run(_, { call, out }) {
        const result = await call('app.reload_config');
        if (!out.wantsJson) for (const warning of result.warnings) printError(`Warning: ${warning}`);
        out.result(result, 'OK Reloaded config');
      },
    }),
    defineCommand({
      name: 'rpc',
      summary: 'Call any method of the socket API',
      details: 'The params go as they are: no target is added.',
      example: `rpc surface.read_text '{"surface_id":"surface:2"}'`,
      params: {
        method: required(operand(offering('method', text('method', "A name from 'programa capabilities'")))),
        params: operand(valued('json', 'A JSON object', parseObject)),
      },
      async run({ method, params }, context) {
        const result = await (await context.connect()).request(method, params);
        context.out.json(result, context.out.chosenFormat ?? 'both');
      },
    }),
    defineCommand({
      name: 'mcp',
      summary: 'Serve the Model Context Protocol on stdin and stdout',
      details: 'The same as programa-mcp.',
      forwardsFlags: true,
      runsAlone: true,
      staysLocal: true,
      params: { args: wordList("See 'programa mcp --help'") },
      async run({ args }, { globals }) {
        const { runMcp } = await loadBundle<McpBundle>('mcp');
        await runMcp(args, globals);
      },
    }),
  ],
};
