import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agentOf, manifestIdOf, PROVIDERS } from '../../agents/index.ts';
import { AGENT_EVENT_TYPES } from '../../protocol/agents.ts';
import { ProgramaError } from '../../protocol/errors.ts';
import type { ResultOf } from '../../protocol/methods/index.ts';
import { manifestFolder } from '../../protocol/paths.ts';
import { attach, requireTerminal } from '../attach.ts';
import { defineCommand, type Family } from '../command.ts';
import type { Context } from '../context.ts';
import { UsageError } from '../errors.ts';
import { pairs, printable, rowsOr } from '../output.ts';
import { choice, offering, operand, phrase, required, seconds, text, toggle } from '../params.ts';
import { onSurface } from './flags.ts';

const agent = operand(offering(PROVIDERS, text('agent', 'Like claude, or the name of your own manifest')));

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
      name: 'inbox',
      summary: 'Read and answer the agents of every session, in this terminal',
      details: 'It resizes no pane, and works inside one too.',
      async run(_, context) {
        requireTerminal();
        await context.call('system.ping');
        context.finale = () => attach(context, { inbox: true });
      },
    }),
    defineCommand({
      name: 'list-agents',
      summary: 'List the agents of every session, those that need input first',
      details: "With --json, each has its question, that question's choices and id, and its last reply.",
      async run(_, { call, out }) {
        const result = await call('agent.list');
        const rows = result.agents.map((each) => {
          const fields = [out.handle(each, 'surface'), each.state ?? 'unknown', each.agent ?? '-', each.title];
          return printable(fields.join('  '));
        });
        out.result(result, rowsOr('No agents', rows));
      },
    }),
    defineCommand({
      name: 'answer',
      summary: "Answer an agent's question, or its request for a permission",
      details: 'If the dialog with that id is no longer open, it types nothing and fails with stale.',
      example: 'answer --surface surface:2 --question 5f0c2a91d3b7e846 yes',
      params: {
        ...onSurface,
        surface: required(onSurface.surface),
        question: required(text('id', 'Its question_id, from list-agents --json')),
        text: text('text', 'In place of a choice: an answer in your own words'),
        choice: operand(offering(['yes', 'no'], text('choice', 'yes, no, or the number of a choice'))),
      },
      async run(args, context) {
        const { question: question_id, text, choice: word } = args;
        if (!/^(yes|no|[1-9]\d*)$/.test(word ?? (text === undefined ? '' : 'yes'))) {
          throw new UsageError(`the choice must be yes, no or a number${word ? `, not '${word}'` : ''}`);
        }
        const choice = Number(word) || (word as 'yes' | 'no' | undefined);
        const target = { ...context.target(args), surface_id: args.surface };
        const result = await context.call('agent.answer', { ...target, question_id, choice, text });
        context.out.result(result, printable(result.choice));
      },
    }),
    defineCommand({
      name: 'prompt-agent',
      summary: 'Prompt an agent, wait until it has finished, and print its reply',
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
        const reply = result.reply?.replace(/\r\n/g, '\n').replace(/[^\n\t]+/g, printable);
        if (context.out.wantsJson) context.out.json(result, 'both');
        else context.out.result({}, reply ?? result.warning ?? result.final_state ?? 'ok');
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
