import * as z from 'zod';
import { MAX_TASKS_AT_ONCE } from '../tasks.ts';
import { defineMethod } from './define.ts';
import { execText, inWorkspace, paging } from './params.ts';
import { agentState, count, flag, maybeText, nextPage, pair, surfaceIds, text } from './shapes.ts';
import { repo } from './worktree.ts';

const someText = execText.min(1);
const number = z.int().min(1).optional();

/** Names one task. */
export const whichTask = {
  repo: repo.optional().describe("Any directory in the repository. Default: that of the workspace's terminal"),
  branch: someText.optional().describe("The task's branch. Default: the task that repo, or else the workspace, is in"),
  ...inWorkspace,
};

const taskFields = () => ({
  branch: text,
  base: text.describe('The branch that it will land on'),
  path: text,
  repo: text.describe('The main checkout'),
});

const commands = () => z.object({ setup: text.optional(), check: text.optional(), teardown: text.optional() });

/** How a task stands against its base and the other tasks. */
const standing = () =>
  z.object({
    additions: count,
    deletions: count,
    ahead: count,
    behind: count,
    merged: flag,
    check: z.enum(['running', 'passed', 'failed']).nullable(),
    conflicts_with: z.array(text).describe('Branch names'),
  });

export type TaskStanding = z.infer<ReturnType<typeof standing>>;

export const taskMethods = [
  defineMethod({
    name: 'task.new',
    description:
      'Start a task in the background: a new git branch and worktree, set up as the repository asks, with a coding ' +
      'agent that is given the prompt.',
    effect: 'write',
    params: () => ({
      prompt: execText.trim().optional().describe('What the agent is asked'),
      repo: whichTask.repo,
      agent: someText.optional().describe('Such as claude, or a name in agents.commands. Default: the first found'),
      branch: someText.optional().describe('It must not exist. Default: made from the prompt'),
      base: someText.optional().describe('Where it starts and lands. Default: the branch of the main checkout'),
      pr: number.describe('Work on this GitHub pull request'),
      issue: number.describe('Put this GitHub issue in the prompt'),
      n: z.int().min(1).max(MAX_TASKS_AT_ONCE).default(1).describe('How many tasks get the same prompt'),
      prefix: someText.optional().describe('Name the branches <prefix>/1, <prefix>/2 and so on'),
      layout: someText.optional().describe("A saved layout, in place of the repository's"),
      ...inWorkspace,
    }),
    result: () => {
      const task = z.object({ ...taskFields(), agent: text, ...surfaceIds });
      return { task: task.describe('The first of tasks'), tasks: z.array(task), warning: text.optional() };
    },
    tool: { target: 'own', listed: true },
  }),
  defineMethod({
    name: 'task.list',
    description: "List tasks, with each one's agent, changes and conflicts. Every linked git worktree counts as one.",
    effect: 'read',
    params: () => ({
      repo: repo.optional().describe('Any directory in the repository. Default: every repository with a task'),
      ...paging,
    }),
    result: () => ({
      tasks: z.array(
        z.object({
          ...taskFields(),
          prompt: maybeText,
          ...pair('workspace', maybeText),
          ...pair('surface', maybeText),
          agent_state: agentState.nullable(),
          setup: z.enum(['running', 'failed', 'withheld']).nullable().describe('Null once it is set up'),
          ...standing().shape,
        }),
      ),
      warning: text.optional(),
      ...nextPage,
    }),
    tool: { listed: true },
  }),
  defineMethod({
    name: 'task.trust',
    description: "Let the commands in a repository's programa.json run, until they change. It is for the person alone.",
    effect: 'write',
    params: () => ({
      repo,
      commands: commands().optional().describe('What the person was shown. If the file now differs, it is refused'),
    }),
    result: () => ({ repo: text, commands: commands() }),
    tool: false,
  }),
  defineMethod({
    name: 'client.task_choices',
    description: 'What the form that starts a task offers.',
    effect: 'read',
    params: () => whichTask,
    result: () => ({
      repo: text,
      agents: z.array(text).describe('The last one chosen comes first'),
      bases: z.array(text).describe('The last one chosen comes first'),
      taken: z.array(text).describe('Names that a new branch cannot have'),
    }),
  }),
  defineMethod({
    name: 'client.task_chosen',
    description: 'Remember the choices of the form that starts a task.',
    effect: 'write',
    params: () => ({ repo, agent: someText, base: someText }),
    displayOnly: true,
  }),
  defineMethod({
    name: 'client.task_setup',
    description: "Copy a task's files, and say what set-up is to run in the caller's terminal.",
    effect: 'write',
    params: () => ({ ...whichTask, trust_fork: z.boolean().default(false) }),
    result: () => ({
      path: text,
      command: maybeText,
      env: z.record(text, text),
      warning: text.optional(),
    }),
  }),
  defineMethod({
    name: 'client.task_setup_ended',
    description: 'Say how the set-up of a task ended.',
    effect: 'write',
    params: () => ({ path: text, succeeded: z.boolean() }),
  }),
] as const;
