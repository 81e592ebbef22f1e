import { PROVIDERS } from '../../agents/index.ts';
import { hasCode } from '../../protocol/errors.ts';
import type { ParamsOf, ResultOf } from '../../protocol/methods/index.ts';
import { commandLines, MAX_TASKS_AT_ONCE, type Untrusted } from '../../protocol/tasks.ts';
import { defineCommand, type Family } from '../command.ts';
import type { Context } from '../context.ts';
import { UsageError } from '../errors.ts';
import { pairs, printable, rowsOr } from '../output.ts';
import { absolutePath, integer, offering, operand, path, phrase, required, text, toggle } from '../params.ts';
import { askYesOrNo, hasTerminal, printError, printLine } from '../stdio.ts';

type Listed = ResultOf<'task.list'>['tasks'][number];

export const repo = path('dir', 'Any directory in the repository. Default: this one');
export const taskName = operand(offering('task', text('task', 'Its branch. Default: the task that this runs in')));

const starting = {
  base: text('revision', 'Where it starts and lands. Default: the branch of the main checkout'),
  layout: offering('layout', text('name', 'A saved layout to open')),
  repo,
};
const agentFlag = (fallback: string) =>
  offering(PROVIDERS, text('agent', `Which agent, or a name in agents.commands. Default: ${fallback}`));
const countFlag = (fallback: number) =>
  integer('count', `How many agents get the prompt, up to ${MAX_TASKS_AT_ONCE}. Default: ${fallback}`, 1);

/** At a terminal, a repository's commands that are not trusted yet are shown, and the person is asked. */
export async function askingForTrust<Result>(context: Context, call: () => Promise<Result>): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    if (!hasCode(error, 'untrusted') || !error.data?.commands || context.out.wantsJson || !hasTerminal()) throw error;
    const { repo, commands } = error.data as Untrusted;
    printLine([`${printable(repo)}/programa.json asks to run:`, ...commandLines(commands)].join('\n  '));
    if (!(await askYesOrNo('Trust these commands?'))) throw error;
    await context.call('task.trust', { repo, commands });
    return call();
  }
}

async function start(context: Context, params: ParamsOf<'task.new'>): Promise<ResultOf<'task.new'>> {
  if ((params.n ?? 1) > MAX_TASKS_AT_ONCE) throw new UsageError(`--n must be between 1 and ${MAX_TASKS_AT_ONCE}`);
  await context.connectOrStart();
  const all = { ...context.target(), ...params, repo: params.repo ?? absolutePath('.') };
  return askingForTrust(context, () => context.call('task.new', all));
}

const SETUP_WORDS = { running: 'setting up', failed: 'set-up failed', withheld: 'from a fork, not set up' };

function cellsOf(task: Listed): string[] {
  const notes = [
    task.ahead > 0 && `${task.ahead} ahead`,
    task.behind > 0 && `${task.behind} behind ${task.base}`,
    task.check && `check ${task.check}`,
    task.merged && 'merged',
    task.conflicts_with.length > 0 && `conflicts with ${task.conflicts_with.join(', ')}`,
  ];
  const state = task.agent_state ?? (task.setup ? SETUP_WORDS[task.setup] : task.workspace_id ? 'no agent' : 'closed');
  return [task.branch, state, `+${task.additions} -${task.deletions}`, notes.filter(Boolean).join(', ')];
}

function table(rows: string[][]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((cells) => cells[column]?.length ?? 0));
  return rows.map((cells) => printable(cells.map((cell, at) => cell.padEnd(widthOf(at))).join('  ')).trimEnd());
}

/** Returns its exit code. The terminal's own signals reach it, since it shares our process group. */
function runHere(command: string, cwd: string, env: Record<string, string>): Promise<number> {
  const { spawn } = process.getBuiltinModule('node:child_process');
  process.on('SIGINT', () => {});
  return new Promise((resolve, reject) =>
    spawn('/bin/sh', ['-c', command], { cwd, env: { ...process.env, ...env }, stdio: 'inherit' })
      .once('error', reject)
      .once('exit', (code) => resolve(code ?? 130)),
  );
}

export const tasks: Family = {
  title: 'Tasks',
  commands: [
    defineCommand({
      name: 'task new',
      summary: 'Start an agent on a prompt, in a new branch and worktree',
      example: 'task new "Fix the flaky login test"',
      params: {
        prompt: phrase('What the agent is asked'),
        agent: agentFlag('the first that is installed'),
        branch: text('name', 'It must not exist. Default: made from the prompt'),
        pr: integer('number', 'Work on this pull request. It needs gh', 1),
        issue: integer('number', 'Put this issue in the prompt. It needs gh', 1),
        n: countFlag(1),
        ...starting,
      },
      async run(args, context) {
        const { out } = context;
        if (!(args.prompt?.trim() || args.branch || args.pr || args.issue))
          throw new UsageError('task new requires a prompt');
        const result = await start(context, args);
        const lines = result.tasks.map(
          ({ branch, base, path, ...ids }) =>
            `OK task ${pairs({ branch, base, path })} ${out.handles(ids, 'workspace')}`,
        );
        out.result(result, lines.map(printable).join('\n'), out.chosenFormat ?? 'both');
      },
    }),
    defineCommand({
      name: 'task list',
      summary: 'List tasks, with their agents, changes and conflicts',
      params: { repo: path('dir', 'Any directory in the repository. Default: this one, or outside any, all') },
      async run({ repo }, { call, out }) {
        const result = await call('task.list', { repo: repo ?? absolutePath('.') }).catch((error: unknown) => {
          if (repo || !hasCode(error, 'not_a_git_repo')) throw error;
          return call('task.list', {});
        });
        out.result(result, rowsOr('No tasks', table(result.tasks.map(cellsOf))), out.chosenFormat ?? 'both');
      },
    }),
    defineCommand({
      name: 'task setup',
      summary: "Copy the files that a task lacks, and run the repository's set-up command here",
      params: {
        task: taskName,
        repo,
        'trust-fork': toggle('Even for a pull request from a fork, whose code then runs with your files'),
      },
      async run({ task: branch, repo = absolutePath('.'), 'trust-fork': trustsFork }, context) {
        const begin = (trust_fork?: boolean): Promise<ResultOf<'client.task_setup'>> =>
          askingForTrust(context, () => context.call('client.task_setup', { repo, branch, trust_fork }));
        const plan = await begin(trustsFork).catch(async (error: unknown) => {
          if (!hasCode(error, 'untrusted') || !error.data?.fork || !hasTerminal()) throw error;
          printLine(
            "This is a pull request from a fork. Its code would run as you, with the repository's copied files.",
          );
          if (!(await askYesOrNo('Trust it?'))) throw error;
          return begin(true);
        });
        if (plan.warning) printError(`Warning: ${printable(plan.warning)}`);
        if (plan.command) printError(commandLines({ setup: plan.command }).join('\n'));
        const code = plan.command ? await runHere(plan.command, plan.path, plan.env) : 0;
        if (code !== 0) printError(`Set-up failed with status ${code}`);
        // The server may have been replaced meanwhile.
        const client = await context.endpoint.connect({});
        await client.call('client.task_setup_ended', { path: plan.path, succeeded: code === 0 });
        context.exitCode = code;
      },
    }),
    defineCommand({
      name: 'trust',
      summary: "Show the commands in a repository's programa.json, and let them run until they change",
      params: { repo },
      async run({ repo = absolutePath('.') }, context) {
        await context.connectOrStart();
        const result = await context.call('task.trust', { repo });
        const file = `${printable(result.repo)}/programa.json`;
        const lines = commandLines(result.commands);
        context.out.result(
          result,
          lines.length ? [`Trusted in ${file}:`, ...lines].join('\n  ') : `No commands in ${file}`,
        );
      },
    }),
    defineCommand({
      name: 'race',
      summary: 'Give one prompt to several agents, each in a task of its own',
      example: 'race --n 2 "Fix the flaky login test"',
      params: {
        prompt: required(phrase('What each agent is asked')),
        n: countFlag(3),
        agent: agentFlag('claude'),
        prefix: text('name', 'The branches are <name>/1, <name>/2 and so on. Default: race'),
        ...starting,
        'run-filters': toggle('Has no effect: filters always run'),
      },
      async run({ prompt, n = 3, agent = 'claude', prefix = 'race', base, layout, repo }, context) {
        const { out } = context;
        if (!prompt.trim()) throw new UsageError('race requires a prompt');
        const { tasks, warning } = await start(context, { prompt, n, agent, prefix, base, layout, repo });
        const racers = tasks.map(({ path, branch, repo, ...others }) => ({
          ...others,
          worktree: { path, branch, repo },
        }));
        const lines = tasks.map((task, at) => `[${at + 1}] branch=${task.branch} ${out.handles(task, 'workspace')}`);
        out.result({ racers, warning }, lines.join('\n'));
      },
    }),
  ],
};
