import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agentOf, manifestIdOf, PROVIDERS } from '../../agents/index.ts';
import { AGENT_EVENT_TYPES } from '../../protocol/agents.ts';
import { ProgramaError } from '../../protocol/errors.ts';
import type { ResultOf } from '../../protocol/methods/index.ts';
import { manifestFolder } from '../../protocol/paths.ts';
import { defineCommand, type Family } from '../command.ts';
import type { Context } from '../context.ts';
import { UsageError } from '../errors.ts';
import { pairs, printable, rowsOr } from '../output.ts';
import { choice, offering, operand, phrase, required, seconds, text, toggle } from '../params.ts';
import { onSurface } from './flags.ts';

const agent = operand(offering(PROVIDERS, text('agent', 'Like claude, or the name of your own manifest')));
const URGENCY = ['blocked', 'working', 'idle', null];

type Listed = ResultOf<'agent.detection.list'>['manifests'][number];

function blankManifest(name: string): Omit<Listed, 'source' | 'shadows_bundled'> {
  const state = {
    kind: null,
    anchor_last_n_lines: 12,
    patterns: [],
    title_patterns: [],
    confidence: 'low',
    source_notes: '',
  };
  return {
    ...{ agent: name, display_name: name },
    ...{ process_names: [name], process_paths: [], screen_patterns: [] },
    ...{ input_box: null, hold_patterns: [], interrupt_patterns: [] },
    states: [
      { bucket: 'blocked', priority: 100, ...state },
      { bucket: 'working', priority: 50, ...state },
      { bucket: 'idle', priority: 10, ...state },
    ],
  };
}

/** A file replaces a bundled manifest whole, so for such an agent it starts as a copy. */
async function scaffoldOf(context: Context, name: string): Promise<object> {
  const isBundled = !!agentOf(name);
  const { manifests = [] } = isBundled ? await context.call('agent.detection.list', { bundled: true }) : {};
  const from = manifests.find((each) => each.agent === name) ?? blankManifest(name);
  const { display_name, process_names, process_paths, screen_patterns } = from;
  const { input_box, hold_patterns, interrupt_patterns, states } = from;
  const recognize = { process_names, process_paths, screen_patterns };
  return { version: 1, agent: name, display_name, recognize, input_box, hold_patterns, interrupt_patterns, states };
}

export const agents: Family = {
  title: 'Agents',
  commands: [
    defineCommand({
      name: 'list-agents',
      summary: 'List the agents of every session, those that need input first',
      async run(_, { call, out }) {
        const { windows } = await call('system.tree', { all_windows: true });
        const found = windows
          .flatMap((window) => window.workspaces)
          .flatMap(({ id, ref, title, panes }) =>
            panes
              .flatMap((pane) => pane.surfaces)
              .filter((surface) => surface.agent ?? surface.agent_state)
              .map((surface) => ({
                ...{ surface_id: surface.id, surface_ref: surface.ref, workspace_id: id, workspace_ref: ref },
                ...{ agent: surface.agent, state: surface.agent_state, source: surface.agent_state_source, title },
              })),
          )
          .sort((a, b) => URGENCY.indexOf(a.state) - URGENCY.indexOf(b.state));
        const rows = found.map((each) =>
          printable([out.handle(each, 'surface'), each.state ?? 'unknown', each.agent ?? '-', each.title].join('  ')),
        );
        out.result({ agents: found }, rowsOr('No agents', rows));
      },
    }),
    defineCommand({
      name: 'prompt-agent',
      summary: 'Send a prompt to an agent, and wait until it has finished',
      details: "It types only into an agent's empty input box, and fails unless the prompt's turn ends well.",
      example: "prompt-agent --surface surface:2 --timeout 600 'Fix the failing test'",
      params: {
        ...onSurface,
        timeout: seconds('Fail after this long. Default: 120; at most 3600'),
        'working-grace': seconds('How long the agent may take to start working. Default: 30'),
        force: toggle('Send it even to a shell, or another program that is no agent'),
        text: required(phrase('The prompt. Put -- before it if it starts with a dash')),
      },
      async run(args, context) {
        const { text, force, timeout: timeout_ms, 'working-grace': working_grace_ms } = args;
        const params = { ...context.target(args), text, force, timeout_ms, working_grace_ms };
        const result = await context.call('agent.prompt', params);
        if (context.out.wantsJson) context.out.json(result, 'both');
        else context.out.result({}, result.warning ?? result.final_state ?? 'ok');
      },
    }),
    defineCommand({
      name: 'agent-event',
      summary: "Report an event in an agent's session, and print the state that it leads to",
      example: 'agent-event --event turn.started --provider my-agent',
      params: {
        event: required({ ...choice(AGENT_EVENT_TYPES, AGENT_EVENT_TYPES.join(', ')), placeholder: 'type' }),
        provider: text('agent', 'Which agent it is'),
        'session-id': text('id', "The agent's session"),
        'turn-id': text('id', 'The turn'),
        'item-id': text('id', 'The step of the turn'),
        label: text('text', 'What it is doing, or asking for'),
        resolution: text('text', 'How a request was answered'),
        ...onSurface,
      },
      async run(args, context) {
        const { event: event_type, provider, label, resolution } = args;
        const target = context.target(args);
        const surface_id = target.surface_id ?? (await context.call('surface.current', target)).surface_id;
        const result = await context.call('agent.event', {
          ...{ surface_id, workspace_id: target.workspace_id, event_type, provider, label, resolution },
          ...{ session_id: args['session-id'], turn_id: args['turn-id'], item_id: args['item-id'] },
        });
        context.out.result(result, result.state ?? 'cleared');
      },
    }),
    defineCommand({
      name: 'agent-detection list',
      summary: 'List the screen detection manifests, and why any file was rejected',
      async run(_, { call, out }) {
        const result = await call('agent.detection.list');
        const rows = result.manifests.map(
          ({ agent, display_name, source, shadows_bundled, process_names }) =>
            `${agent}  ${display_name}  [${source}${shadows_bundled ? ', replaces bundled' : ''}]  ${process_names}`,
        );
        const rejected = result.rejected.map(({ path, reason }) => `rejected  ${path}: ${reason}`);
        out.result(result, [...rows, ...rejected].map(printable).join('\n'));
      },
    }),
    defineCommand({
      name: 'agent-detection test',
      summary: "Show what a manifest makes of a terminal's screen",
      example: 'agent-detection test claude --surface surface:2',
      params: { ...onSurface, agent },
      async run(args, context) {
        const result = await context.call('agent.detection.classify', { ...context.target(args), agent: args.agent });
        const { agent, recognized_via: via, bucket, confidence, matched_pattern: pattern, input_box } = result;
        const input = input_box === null ? 'unseen' : input_box ? 'filled' : 'empty';
        const found = printable(pairs({ agent, via, bucket: bucket ?? 'none', confidence, input, pattern }));
        context.out.result(result, agent ? found : 'No agent recognised');
      },
    }),
    defineCommand({
      name: 'agent-detection scaffold',
      summary: 'Write a manifest to edit: a copy of the bundled one, or else a blank',
      example: 'agent-detection scaffold my-agent',
      params: { force: toggle('Replace the file if it exists'), agent: required(agent) },
      async run(args, context) {
        const name = manifestIdOf(args.agent);
        if (!/^\w[\w.+-]{0,63}$/.test(name)) {
          throw new UsageError(`an agent's name is up to 64 letters, digits and _.+-, not '${name}'`);
        }
        const path = join(manifestFolder(), `${name}.json`);
        if (!args.force && existsSync(path)) {
          throw new ProgramaError('already_exists', `${path} exists. --force replaces it`);
        }
        const manifest = await scaffoldOf(context, name);
        mkdirSync(manifestFolder(), { recursive: true });
        writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
        context.out.result({ agent: name, path }, path);
      },
    }),
  ],
};
