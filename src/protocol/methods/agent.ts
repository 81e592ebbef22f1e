import * as z from 'zod';
import { AGENT_EVENT_TYPES } from '../agents.ts';
import { defineMethod } from './define.ts';
import { bucket, inputBox, manifestState } from './manifest.ts';
import { inWorkspace, KIB, onSurface, surfaceId, textUpTo } from './params.ts';
import { agentSource, agentState, flag, maybeText, pair, surfaceIds, text } from './shapes.ts';
import { reports } from './sidebar.ts';

const short = textUpTo(512).optional();
const named = { surface_id: surfaceId, ...inWorkspace };
const ids = { ...pair('workspace'), ...pair('surface') };
const texts = z.array(text);

const identity = {
  provider: textUpTo(64).min(1).optional().describe('Like claude or codex'),
  session_id: short,
  pid: z.int32().min(1).optional().describe("The agent's process. The state goes when it ends"),
};

export const agentMethods = [
  defineMethod({
    name: 'agent.list',
    description:
      'List the agents of all windows, with their questions and last replies. Those that need input come first, ' +
      'longest wait first, then those that failed, then those that finished unseen.',
    effect: 'read',
    result: () => ({
      agents: z.array(
        z.object({
          ...ids,
          title: text.describe('Of its workspace'),
          branch: maybeText,
          agent: maybeText,
          state: agentState.nullable(),
          source: agentSource.nullable(),
          waiting_ms: z.int().nullable().describe('Null unless it needs input, has failed, or has finished unseen'),
          question: maybeText.describe('What it asks, such as the command to allow'),
          choices: texts.describe('The first has the number 1'),
          question_id: maybeText.describe('Null if it can be answered only in its terminal'),
          last_reply: maybeText,
        }),
      ),
    }),
  }),
  defineMethod({
    name: 'agent.answer',
    description: "Answer an agent's question or permission dialog. It fails with `stale` if that is no longer open.",
    effect: 'destructive',
    params: () => ({
      ...named,
      question_id: textUpTo(64).min(1),
      choice: z
        .union([z.enum(['yes', 'no']), z.int().min(1)], 'expected yes, no, or the number of a choice')
        .optional()
        .describe('yes allows it this once'),
      text: textUpTo(64 * KIB)
        .optional()
        .describe('In place of a choice: an answer in your own words. A permission is refused, and then it is sent'),
    }),
    result: () => ({ ...surfaceIds, choice: text.describe('The label of the choice that was picked') }),
    tool: { needsSetting: 'automation.answerOverMcp' },
  }),
  defineMethod({
    name: 'agent.prompt',
    description:
      'Send a prompt to the coding agent in a terminal, and wait for its turn. It fails unless that ends well.',
    effect: 'destructive',
    params: () => ({
      text: z.string(),
      ...onSurface,
      timeout_ms: z.int().min(1).max(3_600_000).default(120_000),
      working_grace_ms: z
        .int()
        .min(0)
        .max(3_600_000)
        .optional()
        .describe('How long it may take to start. Default: 30000'),
      force: z.boolean().default(false).describe('Even to a shell, or another program that is no agent'),
    }),
    aliases: { timeout: 'timeout_ms' },
    result: () => ({
      ...surfaceIds,
      working_observed: flag,
      final_state: agentState.nullable(),
      reply: text.optional().describe("The agent's last message of that turn"),
      warning: text.optional(),
      queued: flag.optional().describe('The agent was at work already, so the prompt waited for that turn'),
    }),
    tool: { listed: true, target: 'explicit' },
  }),
  defineMethod({
    name: 'surface.report_agent_state',
    description: 'Report whether the agent in a terminal is working, blocked on a person, or idle.',
    ...reports,
    params: () => ({
      ...named,
      state: agentState,
      source: z.enum(['hooks', 'inferred']).default('hooks').describe('inferred never overwrites hooks'),
      ...identity,
    }),
    result: { ...ids, state: agentState, source: agentSource, ...identity },
  }),
  defineMethod({
    name: 'surface.clear_agent_state',
    description: "Withdraw a terminal's agent state.",
    ...reports,
    params: named,
    result: ids,
  }),
  defineMethod({
    name: 'agent.event',
    description: "Report an event in an agent's session, which sets its state.",
    ...reports,
    params: () => ({
      ...named,
      event_type: z.enum(AGENT_EVENT_TYPES),
      ...identity,
      turn_id: short,
      item_id: short,
      label: textUpTo(16 * KIB)
        .optional()
        .describe('What it is doing, or asking for'),
      resolution: short,
    }),
    result: () => ({ ...ids, event_type: text, state: agentState.optional(), source: agentSource.optional() }),
  }),
  defineMethod({
    name: 'agent.needs_input',
    description: 'Mark the agent in a terminal as blocked, and notify the person.',
    ...reports,
    params: () => ({
      ...named,
      title: short,
      subtitle: short,
      body: textUpTo(16 * KIB).optional(),
      kind: z.enum(['permission', 'question']).optional(),
      ...identity,
    }),
    result: ids,
  }),
  defineMethod({
    name: 'agent.detection.list',
    description: "List the manifests that read agents' states off their screens, and the files that were rejected.",
    effect: 'read',
    params: () => ({
      bundled: z.boolean().default(false).describe('The bundled ones, even those that a file replaces'),
    }),
    result: () => ({
      manifests: z.array(
        z.object({
          agent: text,
          display_name: text,
          source: z.enum(['bundled', 'override']),
          shadows_bundled: flag,
          process_names: texts,
          process_paths: texts,
          screen_patterns: texts,
          input_box: inputBox.nullable(),
          hold_patterns: texts,
          interrupt_patterns: texts,
          states: z.array(manifestState),
        }),
      ),
      rejected: z.array(z.object({ agent: text, path: text, reason: text })),
    }),
  }),
  defineMethod({
    name: 'agent.detection.classify',
    description: "Try a detection manifest on a terminal's screen. It changes no state.",
    effect: 'read',
    params: () => ({
      ...onSurface,
      agent: textUpTo(64).min(1).optional().describe('Default: the one that is recognised'),
    }),
    result: () => ({
      ...ids,
      requested_agent: maybeText,
      recognized_via: z.enum(['explicit', 'screen_pattern', 'process']).nullable(),
      agent: maybeText,
      display_name: maybeText,
      bucket: bucket.nullable(),
      confidence: maybeText,
      matched_pattern: maybeText,
      input_box: maybeText.describe('What its input box holds. Null if none is seen'),
    }),
  }),
] as const;
