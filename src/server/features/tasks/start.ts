import pLimit from 'p-limit';
import { cancelledError, isProgramaError, ProgramaError } from '../../../protocol/errors.ts';
import type { ParsedParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import { execText } from '../../../protocol/methods/params.ts';
import { freeBranch, numbered, slugOf } from '../../../protocol/tasks.ts';
import type { Core } from '../../core/core.ts';
import { surfaceIds } from '../../core/results/ids.ts';
import { isShellName } from '../../core/shell/shell-process.ts';
import { resolveProgram } from '../../core/terminals/program.ts';
import { lowestFree } from '../../model/create.ts';
import { allWorkspaces } from '../../model/state.ts';
import { layoutNamed, type Worktrees } from '../worktrees/create.ts';
import { allRecords } from '../worktrees/records.ts';
import { gitOutput, Repo, recordBase, recordedBase } from '../worktrees/repo.ts';
import { callerOf, occupants, parentAmong } from '../worktrees/workspaces.ts';
import { isAncestor } from './base.ts';
import { trustedConfig } from './config.ts';
import { baseOf, directoryOf } from './find.ts';
import { fetchPullRequest, type PullRequestHead, readIssue } from './github.ts';
import { includedFiles, includePatterns } from './included-files.ts';
import { type AgentCommand, agentCommand, launchOf } from './launch.ts';
import { FORK_ADVICE, furnish, SETUP_COMMAND, type Setups } from './setup.ts';

type Request = ParsedParamsOf<'task.new'>;
type Started = ResultOf<'task.new'>['task'];

/** A task keeps its ports while its workspace is closed, so they lie above those that workspaces come and go in. */
const FIRST_PORT_BLOCK = 100;

/** All that has been checked before anything is made. */
interface Plan {
  request: Request;
  repo: Repo;
  agent: AgentCommand;
  prompt: string;
  /** What a branch is named after. */
  stem: string;
  pull: PullRequestHead | undefined;
  hasSetup: boolean;
  layout: string | undefined;
  included: Promise<string[]>;
}

function checkRequest({ prompt, branch, base, pr, issue, prefix }: Request): void {
  const fault =
    (!(prompt || branch || pr || issue) && 'a task needs a prompt') ||
    (pr && issue && 'give pr or issue, not both') ||
    (pr && base && 'a pull request has its own base') ||
    (branch && prefix && 'give branch or prefix, not both');
  if (fault) throw new ProgramaError('invalid_params', fault);
}

async function wordingOf(repo: Repo, { prompt = '', issue }: Request): Promise<Pick<Plan, 'prompt' | 'stem'>> {
  if (!issue) return { prompt, stem: slugOf(prompt) };
  const { title, body, url } = await readIssue(repo, issue);
  const parts = [prompt, `Issue #${issue}: ${title}`, url, body.replace(/\r\n/g, '\n').trim()];
  const { data, error } = execText.safeParse(parts.filter(Boolean).join('\n\n'));
  if (error) throw new ProgramaError('limit_reached', `the text of issue ${issue} ${error.issues[0]?.message}`);
  return { prompt: data, stem: `${issue}-${slugOf(title)}` };
}

/** Branches here and on every remote, by their own names. */
export async function takenNames({ git }: Repo): Promise<string[]> {
  const refs = await gitOutput(git, 'for-each-ref', ['--format=%(refname)', 'refs/heads', 'refs/remotes', 'refs/tags']);
  return [...new Set(refs.split('\n').map((ref) => ref.replace(/^refs\/(heads|tags|remotes\/[^/]+)\//, '')))];
}

async function branchFor({ request: { branch, prefix, n }, repo, stem, pull }: Plan): Promise<string> {
  const own = branch ?? (prefix ? undefined : pull?.branch);
  if (own && n === 1) return own;
  const name = own ?? stem;
  const nameOf = prefix ? (at: number) => `${prefix}/${at}` : n > 1 ? (at: number) => `${name}-${at}` : numbered(name);
  return freeBranch(nameOf, await takenNames(repo));
}

async function freePortBlock({ state }: Core): Promise<number> {
  const taken = [
    ...(await allRecords()).flatMap(({ task }) => task?.portBlock ?? []),
    ...allWorkspaces(state).map(({ workspace }) => workspace.portBlock),
  ];
  return lowestFree(taken, FIRST_PORT_BLOCK);
}

/** As `gh pr checkout` does, so that `git pull` and `gh pr view` know the branch. */
async function followPull({ git }: Repo, branch: string, number: number, pull: PullRequestHead): Promise<void> {
  await recordBase(git, branch, pull.base);
  if (!pull.isFork) return;
  await gitOutput(git, 'config', ['--local', `branch.${branch}.remote`, pull.remote]);
  await gitOutput(git, 'config', ['--local', `branch.${branch}.merge`, `refs/pull/${number}/head`]);
}

/** Else a stranger's code would get the copied files and the set-up that its own task was denied. */
async function checkNotFromFork({ git, worktrees }: Repo, base: string): Promise<void> {
  const forks = (await allRecords()).flatMap(({ path, task }) => (task?.isUntrustedFork ? path : []));
  for (const { branch, head } of worktrees.filter(({ path }) => forks.includes(path))) {
    const shared = (await git.run('merge-base', ['--end-of-options', base, head ?? 'HEAD'])).stdout.trim();
    const ours = branch && (await recordedBase(git, branch));
    if (!shared || (ours && (await isAncestor(git, shared, ours)))) continue;
    throw new ProgramaError(
      'untrusted',
      `${base} has commits of ${branch}, a pull request from a fork. ${FORK_ADVICE}`,
    );
  }
}

export class Starter {
  /** A branch's name and a block of ports are free only until the next task takes them. */
  private readonly turns = pLimit(1);

  constructor(
    private readonly core: Core,
    private readonly worktrees: Worktrees,
    private readonly setups: Setups,
  ) {}

  async start(request: Request, signal: AbortSignal): Promise<ResultOf<'task.new'>> {
    const plan = await this.plan(request);
    const tasks: Started[] = [];
    const warnings = new Set<string>();
    try {
      while (tasks.length < request.n) {
        const { warning, ...task } = await this.turns(() => this.startOne(plan, signal));
        tasks.push(task);
        if (warning) warnings.add(warning);
        this.core.settle();
      }
    } catch (error) {
      if (tasks.length === 0 || !isProgramaError(error)) throw error;
      const message = `${error.message} (started before that: ${tasks.map(({ branch }) => branch).join(', ')})`;
      throw new ProgramaError(error.code, message, { ...error.data, tasks });
    }
    return { task: tasks[0] as Started, tasks, warning: [...warnings].join('. ') || undefined };
  }

  private async plan(request: Request): Promise<Plan> {
    checkRequest(request);
    const repo = await Repo.open(directoryOf(this.core, request));
    const agent = agentCommand(request.agent, this.core.settings.values);
    const config = trustedConfig(repo);
    const layout = request.layout ?? config.layout;
    if (layout) layoutNamed(layout);
    const patterns = includePatterns(repo.main.path);
    const wording = await wordingOf(repo, request);
    if (request.base) await checkNotFromFork(repo, request.base);
    const pull = request.pr ? await fetchPullRequest(repo, request.pr) : undefined;
    // The search runs beside the checkout, and its failure is heard after that.
    const included = includedFiles(repo.main.path, pull?.isFork ? undefined : patterns);
    included.catch(() => {});
    return { request, repo, agent, ...wording, pull, hasSetup: !!config.setup, layout, included };
  }

  private async startOne(plan: Plan, signal: AbortSignal): Promise<Started & { warning?: string }> {
    const { core } = this;
    const { request, repo, agent, prompt, pull } = plan;
    const main = repo.main.path;
    const [branch, portBlock] = await Promise.all([branchFor(plan), freePortBlock(core)]);
    const isFork = pull?.isFork || undefined;
    const setup = isFork ? 'withheld' : plan.hasSetup ? 'running' : undefined;
    const launch = launchOf(agent, prompt);
    // An agent trusts a worktree as it does the main checkout, so it would run a fork's hooks unasked.
    const line = setup === 'running' || pull?.steersAgents ? `${SETUP_COMMAND} && ${launch.line}` : launch.line;
    // We cannot tell when a shell such as nu is at its prompt, so it starts once the agent has ended.
    const shell = resolveProgram({}, main, core.settings.values);
    const argv = isShellName(shell.command)
      ? undefined
      : ['/bin/sh', '-mc', `trap : INT; ${line}; exec "$0" "$@"`, shell.file, ...shell.args];

    const { worktree, warning, workspace } = await this.worktrees.create(
      {
        repo: repo.resolve('.'),
        branch,
        base: pull?.start ?? request.base,
        // A pull request's own branch may be here already, with the person's work on it.
        new_branch: branch !== pull?.branch || pull.isFork,
        hooks: isFork ? 'none' : 'strict',
        task: { branch, prompt: prompt || undefined, agent: agent.name, portBlock, isUntrustedFork: isFork },
        // A layout's commands, such as a dev server, need what the set-up installs.
        layout: setup ? undefined : plan.layout,
        prepare: async (path) => {
          if (pull) await followPull(repo, branch, request.pr as number, pull);
          if (!isFork) return furnish(main, path, plan.included);
          return [
            `It is from a fork, so it has no copied files and no set-up. To allow them: ${SETUP_COMMAND} --trust-fork`,
          ];
        },
      },
      async () => {
        const all = await occupants(core);
        if (signal.aborted) throw cancelledError();
        const caller = callerOf(core, request);
        const task = { setup, layout: setup && plan.layout } as const;
        return { argv, env: launch.env, portBlock, task, caller, parent: parentAmong(all, repo, caller) };
      },
    );
    const { path } = worktree;
    const spot = core.find.terminal({ workspace_id: workspace.id });
    if (!argv) void this.setups.type(spot, path, line);
    const base = await baseOf(repo, branch);
    return { branch, base, path, repo: main, agent: agent.name, ...surfaceIds(spot), warning };
  }
}
