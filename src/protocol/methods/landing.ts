import * as z from 'zod';
import type { TaskView } from '../client-events.ts';
import { defineMethod } from './define.ts';
import { dryRun, execText, inWorkspace, workspaceId } from './params.ts';
import { flag, maybeText, text, workspaceIds } from './shapes.ts';
import { repo } from './worktree.ts';

export interface LandingChoice {
  workspaceId: string;
  name: string;
  path: string;
  /** Absent if it has no base. */
  task?: TaskView;
  isWorking: boolean;
}

const name = execText.min(1);
const message = execText.refine((given) => given.trim() !== '', 'must not be empty');

const oneTask = {
  repo: repo.optional(),
  branch: name.optional().describe('Or its path. Default: the task that repo, or else the workspace, is in'),
  ...inWorkspace,
};

const someTasks = {
  repo: repo.optional(),
  branches: z.array(name).optional().describe('Or their paths. Default: the task that repo is in'),
  workspace_ids: z.array(workspaceId).optional().describe('In place of repo and branches'),
};

const output = text.describe('The last of what git, its hooks and the commands of programa.json printed');
const keptUntil = text.describe('Until when task.restore brings it back');

/*
 * Moving a person's base branch and pushing under their name are theirs to decide, so neither is an MCP tool. An agent
 * may sync, drop and restore: each touches only a task, and a drop can be undone.
 */
export const landingMethods = [
  defineMethod({
    name: 'task.sync',
    description:
      "Merge a task's base into it. Uncommitted work is committed first if it is in the way. A conflict is left in " +
      'its files, to be resolved.',
    effect: 'write',
    params: oneTask,
    result: () => ({ branch: text, base: text, commits: z.int().describe('How many came in'), output }),
  }),
  defineMethod({
    name: 'task.land',
    description:
      'Commit each task, merge it with its base, check the result, fast-forward the base and drop the task. If any ' +
      'fails, so does the call, after the others: its data has landed and failed.',
    effect: 'destructive',
    params: () => ({
      ...someTasks,
      strategy: z.enum(['squash', 'rebase', 'merge']).default('squash'),
      message: message.optional().describe("Of the commit. Default: from the task's commits, or its prompt"),
      messages: z.record(text, message).optional().describe('A message for each task, by its path'),
    }),
    result: () => ({
      landed: z.array(
        z.object({
          branch: text,
          base: text,
          commit: text.describe('Where the base is now'),
          kept_until: keptUntil.optional(),
          warning: text.optional().describe('Why the task is still there'),
          output,
        }),
      ),
    }),
    tool: false,
  }),
  defineMethod({
    name: 'task.pr',
    description: 'Commit a task, push its branch, and open a pull request with gh unless it has one.',
    effect: 'write',
    params: () => ({ ...oneTask, message: message.optional(), draft: z.boolean().default(false) }),
    result: () => ({ branch: text, url: text, created: flag, output }),
    tool: false,
  }),
  defineMethod({
    name: 'task.drop',
    description:
      'Throw tasks away: run teardown, then remove the worktree, workspace, branch and checkpoints of each. ' +
      'It can be undone for seven days.',
    effect: 'destructive',
    params: () => ({ ...someTasks, force: z.boolean().default(false).describe('Even if teardown fails'), ...dryRun }),
    result: () => ({
      dropped: z.array(
        z.object({
          branch: text,
          path: text,
          repo: text,
          unlanded: maybeText.describe('The work that its base lacks, in words'),
          kept_until: keptUntil.optional(),
        }),
      ),
    }),
    tool: { target: 'optional' },
  }),
  defineMethod({
    name: 'task.restore',
    description: 'Bring back a dropped task: its commits, uncommitted files, and ignored files outside build folders.',
    effect: 'write',
    params: () => ({
      repo,
      branch: name.optional().describe('Default: the task that was dropped last'),
      ...inWorkspace,
    }),
    result: () => ({ ...workspaceIds, branch: text, path: text, warning: text.optional() }),
    tool: { target: 'own' },
  }),
  defineMethod({
    name: 'task.dropped',
    description: 'List the tasks that can be restored, the latest first.',
    effect: 'read',
    params: () => ({ repo: repo.optional().describe('Default: every repository') }),
    result: () => ({
      tasks: z.array(z.object({ branch: text, repo: text, landed: flag, dropped_at: text, kept_until: keptUntil })),
    }),
  }),
  defineMethod({
    name: 'task.fix',
    description:
      "Hand a conflict, a failed check or a failed hook to the task's agent. The base is merged in first, so a " +
      'conflict is there in the files. It returns once the prompt is sent.',
    effect: 'write',
    params: oneTask,
    result: () => ({ branch: text, surface_id: text, prompt: text }),
    tool: false,
  }),
  defineMethod({
    name: 'task.progress',
    description: 'Tell how landings, syncs, pull requests and drops are going, and why the last ones failed.',
    effect: 'read',
    params: () => ({
      after: z.int().optional().describe('Wait until the revision is another than this'),
      own: z.boolean().default(false).describe('Only what this connection has asked for'),
    }),
    result: () => ({
      revision: z.int(),
      landed: z.array(text).describe('The paths of the last tasks that have landed'),
      jobs: z.array(
        z.object({
          branch: text,
          path: text,
          step: maybeText.describe('Null once it has failed'),
          error: maybeText,
          fixable: flag.describe('task.fix can hand it to the agent'),
          output,
          printed: z.int().describe('How many characters it has printed in all'),
        }),
      ),
    }),
    tool: false,
  }),
  defineMethod({
    name: 'task.cancel',
    description: "Stop what is being done to tasks, or waits to be. A base's fast-forward is never cut short.",
    effect: 'write',
    params: () => ({
      paths: z.array(text).optional().describe('Of their worktrees. Default: all'),
      own: z.boolean().default(false).describe('Only what this connection has asked for'),
    }),
    result: () => ({ cancelled: z.array(text).describe('Their branches') }),
    tool: false,
  }),
  defineMethod({
    name: 'client.landing_choices',
    description: "The tasks that can be landed or dropped: those of these workspaces, and the window's others.",
    effect: 'read',
    params: () => ({
      workspace_ids: z.array(workspaceId),
      fresh: z.boolean().default(false).describe('Look at the files of the named ones first'),
    }),
    result: () => ({ choices: z.array(z.custom<LandingChoice>()), warning: text.optional() }),
  }),
  defineMethod({
    name: 'client.landing_message',
    description: 'The message that landing a task would give its commit.',
    effect: 'read',
    params: oneTask,
    result: { message: text },
  }),
] as const;
