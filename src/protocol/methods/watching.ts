import * as z from 'zod';
import { EVENT_CLASSES } from '../events.ts';
import { defineMethod } from './define.ts';
import { onSurface, routing, surfaceId } from './params.ts';
import { agentSource, agentState, count, flag, nextPage, pair, surfaceIds, text } from './shapes.ts';

const pattern = z.string().min(1).max(4096);
const programState = z.enum(['idle', 'working', 'done', 'blocked', 'error', 'cleared']);
const eventClass = z.enum(EVENT_CLASSES);

/** Methods that find out what has happened in terminals, or tell of it when it does. */
export const watchingMethods = [
  defineMethod({
    name: 'surface.wait',
    description:
      'Wait until a terminal shows some text, its agent reaches a state, or its program exits. Give one condition. Nothing is missed.',
    effect: 'read',
    params: () => ({
      ...onSurface,
      pattern: pattern.optional().describe('A regex. Text that is already there counts, as does typed text'),
      exit: z.boolean().optional(),
      agent_state: z
        .enum([...agentState.options, 'any_change'])
        .optional()
        .describe('No state counts as idle'),
      program_state: z
        .enum([...programState.options, 'any_change'])
        .optional()
        .describe('Of OSC 7501'),
      lines: z.int().min(1, 'must be greater than 0').default(2000).describe('How far back pattern looks'),
      timeout_ms: z.int().min(0).max(3_600_000).default(30_000),
    }),
    aliases: { timeout: 'timeout_ms' },
    result: () => ({
      ...surfaceIds,
      condition: text,
      waited: flag.describe('False if it was already true'),
      outcome: z.literal('closed').optional().describe('The surface closed before the condition held'),
      match: text.optional(),
      state: agentState.nullable().optional(),
      source: agentSource.nullable().optional(),
      program_state: programState.optional(),
      exit_code: z.int().nullable().optional().describe('Null if it is unknown, as after a restart of the server'),
    }),
    tool: { listed: true },
  }),
  defineMethod({
    name: 'surface.search',
    description: 'Search the history and screen of every terminal, newest first. A target narrows it.',
    effect: 'read',
    params: () => ({
      pattern,
      regex: z.boolean().default(false),
      ignore_case: z.boolean().default(false),
      context: z.int().min(0).max(100).default(0).describe('Lines before and after'),
      ...routing,
      limit: z.int().min(1).max(10_000).default(1000),
      offset: z.int().min(0).default(0),
    }),
    result: () => ({
      matches: z.array(
        z.object({
          ...pair('workspace'),
          ...pair('surface'),
          line: count.describe("The line's id in its terminal's history"),
          text,
          before: z.array(text),
          after: z.array(text),
        }),
      ),
      ...nextPage,
    }),
    tool: { listed: true },
  }),
  defineMethod({
    name: 'subscribe',
    description: "Have events sent on this connection. It replaces the connection's last subscription.",
    effect: 'read',
    params: () => ({
      classes: z.array(eventClass).min(1),
      surface_ids: z.array(surfaceId).max(1024).default([]).describe('Whose output to send'),
    }),
    result: () => ({
      subscription_id: text,
      classes: z.array(eventClass),
      surface_ids: z.array(text),
      max_queued_events: count,
    }),
    tool: false,
  }),
  defineMethod({
    name: 'unsubscribe',
    description: "End this connection's subscription, if it has one.",
    effect: 'read',
    result: { unsubscribed: flag },
    tool: false,
  }),
] as const;
