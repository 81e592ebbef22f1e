import * as z from 'zod';

export const text = z.string();
export const maybeText = text.nullable();
export const count = z.int();
export const flag = z.boolean();
export const nextPage = { nextOffset: count.optional().describe('Only when more remain') };

type Pair<Name extends string, Schema> = Record<`${Name}_id` | `${Name}_ref`, Schema>;

/** The fields `<name>_id` and `<name>_ref`. */
export function pair<Name extends string, Schema extends z.ZodType = z.ZodString>(
  name: Name,
  schema?: Schema,
): Pair<Name, Schema> {
  return { [`${name}_id`]: schema ?? text, [`${name}_ref`]: schema ?? text } as Pair<Name, Schema>;
}

export const windowIds = pair('window');
export const workspaceIds = { ...windowIds, ...pair('workspace') };
export const paneIds = { ...workspaceIds, ...pair('pane') };
export const surfaceIds = { ...workspaceIds, ...pair('surface') };
export const allIds = { ...paneIds, ...pair('surface') };

export const surfaceKind = z.enum(['terminal', 'markdown', 'review']);

/** In the result of a method that opens a terminal. */
export const launchWarning = {
  warning: text.optional().describe('Set when the shell or directory was missing, and another was used'),
};

const endingTab = z.object({
  ...pair('surface'),
  title: text,
  running: z.array(text).describe('Its programs. None for an idle shell'),
});

export type EndingTab = z.infer<typeof endingTab>;

/** In the result of a method that ends programs, beside its `dryRun` param. */
export const wouldEnd = { would_end: z.array(endingTab).optional().describe('With dry_run: the tabs that would end') };

export const listed = { id: text, ref: text, index: count };

export const place = z.object({ ...allIds, ...pair('tab'), surface_type: surfaceKind });

export const agentState = z.enum(['working', 'blocked', 'idle']);
export const agentSource = z.enum(['hooks', 'inferred', 'program']);
const agentFields = { agent_state: agentState.nullable(), agent_state_source: agentSource.nullable() };

export const helper = z.object({
  id: text,
  parent_id: maybeText,
  host: text,
  session: maybeText,
  task: maybeText,
  role: maybeText,
  summary: maybeText,
  state: z.enum(['idle', 'working', 'blocked', 'completed', 'failed', 'cancelled']),
  placement: z.enum(['runs_with_parent', 'nested_workspace', 'separate_worktree']),
  workspace_id: maybeText,
  surface_id: maybeText,
  has_independent_output: flag,
  output_location: z.enum(['runs_with_parent', 'workspace_surface', 'unavailable']),
  started_at: z.number(),
  updated_at: z.number(),
  ended_at: z.number().nullable(),
});

export const pullRequest = z.object({
  number: count,
  label: text,
  url: text,
  state: z.enum(['open', 'merged', 'closed']),
  branch: maybeText,
  checks: z.enum(['pass', 'fail', 'pending']).nullable(),
});

const programStatus = z.object({
  state: z.enum(['idle', 'working', 'blocked', 'done', 'error']),
  kind: z.enum(['permission', 'question', 'auth']).nullable(),
  progress: count.nullable(),
  app: maybeText,
  has_message: flag,
  updated_at: z.number(),
});

export const windowShape = z.object({
  ...listed,
  name: text,
  key: flag.describe('Is the current window'),
  visible: flag.describe('Has a client attached'),
  workspace_count: count,
  ...pair('selected_workspace'),
});

export const workspaceShape = z.object({
  ...listed,
  number: count.describe('Shown in the sidebar; stays when others close'),
  title: text,
  description: maybeText,
  selected: flag,
  pinned: flag,
  current_directory: maybeText,
  custom_color: maybeText,
  listening_ports: z.array(count),
  branch: maybeText,
  pull_request: pullRequest.nullable(),
  unread_count: count.describe('Of notifications'),
  parent_workspace_id: maybeText.describe('The workspace that it is nested under'),
  folded: flag,
  worktree_parent_workspace_id: maybeText,
  agent_parent_workspace_id: maybeText,
  ...agentFields,
  helpers: z.array(helper),
  helper_count: count,
  helper_outcomes: z.object({ completed: count, failed: count, cancelled: count }),
});

export const paneShape = z.object({
  ...listed,
  focused: flag,
  surface_ids: z.array(text),
  surface_refs: z.array(text),
  ...pair('selected_surface'),
  surface_count: count,
});

export const surfaceShape = z.object({
  ...listed,
  type: surfaceKind,
  title: text,
  color: maybeText,
  pinned: flag,
  focused: flag,
  ...pair('pane'),
  index_in_pane: count,
  selected_in_pane: flag,
  agent: maybeText.describe('The agent that runs in it, like claude'),
  ...agentFields,
  program_status: programStatus.nullable(),
});

export const treeSurfaceShape = surfaceShape.extend({
  selected: flag,
  tty: maybeText,
  pid: count.nullable(),
  current_directory: maybeText,
  branch: maybeText,
  pull_request: pullRequest.nullable(),
  helpers: z.array(helper),
  shell_state: z.enum(['promptIdle', 'commandRunning', 'unknown']),
});

export type Place = z.infer<typeof place>;
export type HelperShape = z.infer<typeof helper>;
export type WindowShape = z.infer<typeof windowShape>;
export type WorkspaceShape = z.infer<typeof workspaceShape>;
export type PaneShape = z.infer<typeof paneShape>;
export type SurfaceShape = z.infer<typeof surfaceShape>;
export type TreeSurfaceShape = z.infer<typeof treeSurfaceShape>;
