import * as z from 'zod';
import { REPORT_EVENTS, type Report } from '../../agents/kit/report.ts';
import type { HelperView } from '../agents.ts';
import { defineMethod } from './define.ts';
import { inWorkspace, surfaceId } from './params.ts';
import { flag, text } from './shapes.ts';

const pid = z.int32().min(1).optional();
const maybe = text.optional();

const report = () =>
  ({
    event: z.enum(REPORT_EVENTS),
    source: maybe.describe('With start: startup, resume, clear, compact, fork or new'),
    kind: z.enum(['permission', 'question', 'auth']).optional().describe('With blocked'),
    reminder: flag.optional().describe('With blocked: a late notice of what may have been reported already'),
    text: maybe.describe("The prompt, what is asked, the final reply, the error, or a helper's report"),
    may_have_failed: flag.optional().describe('With done: the agent says the same of a turn that failed'),
    reason: maybe.describe('With end'),
    session_id: maybe,
    cwd: maybe,
    transcript_path: maybe,
    args: z.array(text).optional().describe("The agent's arguments, if its process hides them"),
    helper_id: maybe.describe('With this, an event of any meaning is about that helper and not the agent'),
    helper_type: maybe,
    helper_task: maybe.describe('helper_update only gives a helper its task or type, and leaves its state'),
    pid: pid.describe("The agent's process, if it tells"),
  }) satisfies { [Key in keyof Required<Report>]: z.ZodType<Report[Key]> };

/** The internal methods about agents. A hook cannot mend a refusal, so long texts are cut rather than refused. */
export const hookMethods = [
  defineMethod({
    name: 'hook.report',
    description: "An event of an agent's hook, in the same words for every agent. `turn_start` may take 5 s to answer.",
    effect: 'write',
    displayOnly: true,
    params: () => ({
      surface_id: surfaceId,
      provider: text.min(1).max(64),
      ...report(),
      hook_pid: pid.describe("The caller's process. The agent is looked for among its ancestors"),
      fired_at: z.number().optional().describe('When the hook started, in Unix seconds, to put late events in order'),
    }),
    result: () => ({ accepted: flag, reason: maybe.describe('Why it was ignored') }),
  }),
  defineMethod({
    name: 'hook.status',
    description: "Which agents' reports have arrived lately, and which have run a turn without any.",
    effect: 'read',
    result: () => ({
      heard: z.array(text),
      missed: z.array(z.object({ provider: text, surface_ref: text, reason: maybe })),
    }),
  }),
  defineMethod({
    name: 'client.helpers',
    description: 'The helpers that share the terminals of a workspace: running ones, then finished ones newest first.',
    effect: 'read',
    params: inWorkspace,
    result: { helpers: z.custom<HelperView[]>() },
  }),
] as const;
