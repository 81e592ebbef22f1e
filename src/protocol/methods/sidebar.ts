import * as z from 'zod';
import { defineMethod } from './define.ts';
import { color, inWorkspace, KIB, paging, textUpTo, webUrl, workspaceId } from './params.ts';
import { count, flag, maybeText, nextPage, pair, pullRequest, text, workspaceIds } from './shapes.ts';

const shortText = textUpTo(512);
const key = shortText.min(1).describe('Names the entry. Using it again replaces the entry');
const pid = z.int32().min(1).describe('The status goes when this process ends');
const priority = z.int().default(0).describe('Higher comes first; from -9999 to 9999');
const level = z.enum(['info', 'progress', 'success', 'warning', 'error']);

const status = z.object({
  key: text,
  value: text,
  icon: maybeText,
  color: maybeText,
  url: maybeText,
  priority: count,
  format: z.enum(['plain', 'markdown']),
});
const block = z.object({ key: text, markdown: text, priority: count });
const logEntry = z.object({ message: text, level, source: maybeText, timestamp: z.number() });
const progress = z.object({ value: z.number(), label: maybeText });

const ids = pair('workspace');
const reads = { effect: 'read', tool: { target: 'own' } } as const;
export const reports = { effect: 'write', displayOnly: true, tool: { target: 'own' } } as const;

export const sidebarMethods = [
  defineMethod({
    name: 'workspace.set_status',
    description: "Show a short status in a workspace's sidebar row.",
    ...reports,
    params: () => ({
      ...inWorkspace,
      key,
      value: textUpTo(16 * KIB),
      icon: shortText.optional(),
      color: color.optional(),
      url: webUrl.optional(),
      priority,
      format: z.enum(['plain', 'markdown', 'md']).default('plain'),
      pid: pid.optional(),
    }),
    result: { ...ids, key: text, value: text },
    tool: { target: 'own', listed: true },
  }),
  defineMethod({
    name: 'workspace.clear_status',
    description: 'Remove a status from the sidebar.',
    ...reports,
    params: { ...inWorkspace, key },
    result: { ...ids, key: text },
  }),
  defineMethod({
    name: 'workspace.list_status',
    description: "List a workspace's sidebar statuses, in the order shown.",
    ...reads,
    params: { ...inWorkspace, ...paging },
    result: () => ({ ...ids, entries: z.array(status), ...nextPage }),
  }),
  defineMethod({
    name: 'workspace.set_agent_pid',
    description: 'Tie a sidebar status to a process, so that it goes when the process ends.',
    ...reports,
    params: { ...inWorkspace, key, pid },
    result: { ...ids, key: text, pid: count },
  }),
  defineMethod({
    name: 'workspace.clear_agent_pid',
    description: 'Untie a sidebar status from its process. The status stays.',
    ...reports,
    params: { ...inWorkspace, key },
    result: { ...ids, key: text },
  }),
  defineMethod({
    name: 'workspace.log',
    description: "Add a line to a workspace's log. The sidebar shows the latest.",
    ...reports,
    params: () => ({
      ...inWorkspace,
      message: textUpTo(64 * KIB).min(1),
      source: shortText.optional().describe('Who says it'),
      level: level.default('info'),
    }),
    result: { ...ids, message: text, level, source: maybeText },
  }),
  defineMethod({
    name: 'workspace.list_log',
    description: "List the last 50 lines of a workspace's sidebar log, oldest first.",
    ...reads,
    params: () => ({
      ...inWorkspace,
      limit: z.int().min(0).optional().describe('Only the newest n'),
      offset: paging.offset.describe('Skip the newest n'),
    }),
    result: () => ({ ...ids, entries: z.array(logEntry), ...nextPage }),
  }),
  defineMethod({
    name: 'workspace.clear_log',
    description: "Empty a workspace's sidebar log.",
    ...reports,
    params: inWorkspace,
    result: ids,
  }),
  defineMethod({
    name: 'workspace.set_progress',
    description: "Show a progress bar in a workspace's sidebar row.",
    ...reports,
    params: () => ({ ...inWorkspace, value: z.number().describe('From 0 to 1'), label: shortText.optional() }),
    result: { ...ids, ...progress.shape },
  }),
  defineMethod({
    name: 'workspace.clear_progress',
    description: "Remove a workspace's progress bar.",
    ...reports,
    params: inWorkspace,
    result: ids,
  }),
  defineMethod({
    name: 'workspace.report_meta_block',
    description: "Show a block of markdown in a workspace's sidebar row.",
    ...reports,
    params: () => ({
      ...inWorkspace,
      key,
      markdown: textUpTo(256 * KIB)
        .min(1)
        .describe('A literal \\n or \\t is expanded'),
      priority,
    }),
    result: { ...ids, ...block.shape },
  }),
  defineMethod({
    name: 'workspace.clear_meta_block',
    description: 'Remove a markdown block from the sidebar.',
    ...reports,
    params: { ...inWorkspace, key },
    result: { ...ids, key: text, found: flag },
  }),
  defineMethod({
    name: 'workspace.list_meta_blocks',
    description: "List the markdown blocks of a workspace's sidebar row.",
    ...reads,
    params: { ...inWorkspace, ...paging },
    result: () => ({ ...ids, blocks: z.array(block), ...nextPage }),
  }),
  defineMethod({
    name: 'workspace.reset_sidebar',
    description: "Remove all that was reported to a workspace's sidebar row.",
    ...reports,
    params: inWorkspace,
    result: ids,
  }),
  defineMethod({
    name: 'workspace.sidebar_state',
    description: "Get all of a workspace's sidebar row: directory, git branch, pull request, ports, statuses and log.",
    ...reads,
    params: inWorkspace,
    result: () => ({
      ...ids,
      color: maybeText,
      cwd: text,
      focused_cwd: text,
      ...pair('focused_surface'),
      git_branch: z.object({ branch: text, dirty: flag }).nullable(),
      pull_request: pullRequest.nullable(),
      ports: z.array(count),
      progress: progress.nullable(),
      status_entries: z.array(status),
      metadata_blocks: z.array(block),
      log_count: count,
      recent_log_entries: z.array(logEntry).describe('The last 5'),
    }),
  }),
  defineMethod({
    name: 'workspace.nest',
    description: 'Nest a workspace under another in the sidebar, as its last child.',
    effect: 'write',
    params: () => ({ workspace_id: workspaceId, parent_workspace_id: workspaceId.describe('In the same window') }),
    result: { ...workspaceIds, ...pair('parent_workspace'), index: count },
  }),
  defineMethod({
    name: 'workspace.unnest',
    description: 'Bring a nested workspace back to the top level of the sidebar.',
    effect: 'write',
    params: { workspace_id: workspaceId },
    result: { ...workspaceIds, index: count },
  }),
  defineMethod({
    name: 'workspace.fold',
    description: 'Hide or show the workspaces that are nested under this one.',
    effect: 'write',
    params: () => ({
      workspace_id: workspaceId,
      folded: z.boolean().optional().describe('Default: the opposite of now'),
    }),
    result: { ...workspaceIds, folded: flag },
  }),
] as const;
