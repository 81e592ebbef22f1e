import { agentOf, PROVIDERS } from '../../agents/index.ts';
import { hasCode, ProgramaError } from '../../protocol/errors.ts';
import type { ParamsOf, ResultOf } from '../../protocol/methods/index.ts';
import { whereKept } from '../../protocol/wording/kept.ts';
import { defineCommand, type Family } from '../command.ts';
import type { Context } from '../context.ts';
import { UsageError } from '../errors.ts';
import { pairs, printable } from '../output.ts';
import { absolutePath, integer, offering, operand, path, phrase, required, text, toggle } from '../params.ts';
import { printError, printLine } from '../stdio.ts';

type Opened = ResultOf<'worktree.create'>;

const MAX_RACERS = 8;
/** A race passes over the numbers of earlier ones, up to this one. */
const LAST_NUMBER = 999;
const NAME_IS_TAKEN = ['already_exists', 'branch_checked_out', 'worktree_path_exists'];

const repo = path('dir', 'Any directory in the repository. Default: this one');
const focus = toggle('Go to its workspace');
const worktree = operand(offering('path', text('worktree', 'Its branch or its path')));
const checkout = {
  repo,
  base: text('revision', 'Where a new branch starts. Default: the branch of the main checkout'),
  layout: offering('layout', text('name', 'A saved layout to open')),
  'run-filters': toggle('Has no effect: filters always run'),
};

function describe({ out }: Context, result: Opened): string {
  const { path, branch } = result.worktree;
  return printable(`OK worktree ${out.handles(result, 'workspace')} ${pairs({ path, branch })}`);
}

/** A word is a branch if a worktree has that branch, and else a path. */
async function named(context: Context, repo: string, word: string): Promise<{ path?: string; branch?: string }> {
  const { worktrees } = await context.call('worktree.list', { repo });
  return worktrees.some(({ branch }) => branch === word) ? { branch: word } : { path: absolutePath(word) };
}

async function openAll(context: Context, repo: string): Promise<void> {
  const opened: Opened[] = [];
  for (const { path } of (await context.call('worktree.list', { repo })).worktrees.slice(1)) {
    try {
      opened.push(await context.call('worktree.open', { ...context.target(), repo, path }));
    } catch (error) {
      if (!hasCode(error, 'worktree_not_found')) throw error;
      printError(`Warning: ${printable(error.message)}`);
    }
  }
  context.out.result({ opened }, opened.map((result) => describe(context, result)).join('\n') || 'No worktrees');
}

async function race(
  context: Context,
  count: number,
  prefix: string,
  params: Omit<ParamsOf<'worktree.create'>, 'branch'>,
): Promise<void> {
  const { out } = context;
  const racers: Opened[] = [];
  for (let number = 1; racers.length < count; number++) {
    const branch = `${prefix}/${number}`;
    try {
      const result = await context.call('worktree.create', { ...params, branch, new_branch: true });
      racers.push(result);
      // At once, so that those that started are known even if a later one fails.
      if (!out.wantsJson) printLine(`[${racers.length}] branch=${branch} ${out.handles(result, 'workspace')}`);
    } catch (error) {
      if (number >= LAST_NUMBER || !(error instanceof ProgramaError && NAME_IS_TAKEN.includes(error.code))) throw error;
    }
  }
  const warnings = new Set(racers.flatMap(({ warning }) => warning ?? []));
  out.result({ racers, warning: [...warnings].join('. ') || undefined });
}

export const worktrees: Family = {
  title: 'Worktrees',
  commands: [
    defineCommand({
      name: 'worktree create',
      summary: 'Check a branch out in a new worktree, and open it as a workspace',
      example: 'worktree create fix/login --base main',
      params: {
        branch: required(operand(text('branch', 'It is made if it exists neither here nor on a remote'))),
        ...checkout,
        path: path('dir', 'Where it goes. Default: below the setting worktrees.directory'),
        focus,
      },
      async run({ repo = absolutePath('.'), branch, base, layout, path, focus }, context) {
        const result = await context.call('worktree.create', { ...context.target(), repo, branch, base, layout, path });
        if (focus) await context.call('workspace.select', { workspace_id: result.workspace_id });
        context.out.result(result, describe(context, result));
      },
    }),
    defineCommand({
      name: 'worktree open',
      summary: 'Open a worktree as a workspace',
      example: 'worktree open fix/login --focus',
      params: { worktree, all: toggle('Open every linked worktree'), repo, focus },
      async run({ worktree, all, repo = absolutePath('.'), focus }, context) {
        if (all && (worktree || focus)) throw new UsageError('worktree open: --all takes no worktree and no --focus');
        if (all) return openAll(context, repo);
        if (!worktree) throw new UsageError('worktree open requires a path, a branch or --all');
        const which = await named(context, repo, worktree);
        const result = await context.call('worktree.open', { ...context.target(), ...which, repo, focus });
        context.out.result(result, describe(context, result));
      },
    }),
    defineCommand({
      name: 'worktree remove',
      summary: 'Delete a worktree and close its workspace. The branch stays',
      details: 'What git cannot bring back, such as ignored files outside build folders, is kept for seven days.',
      example: 'worktree remove fix/login',
      params: {
        worktree: required(worktree),
        repo,
        force: toggle('Even with uncommitted work, or a working agent'),
        'dry-run': toggle('Only say what would go'),
      },
      async run({ worktree, repo = absolutePath('.'), force, 'dry-run': dry_run }, context) {
        const which = await named(context, repo, worktree);
        const result = await context.call('worktree.remove', { ...which, repo, force, dry_run });
        if (context.out.preview(result, `Would delete ${result.path}`)) return;
        const kept = result.kept_path ? [printable(whereKept(result.kept_path))] : [];
        context.out.result(result, ['OK removed=true', ...kept].join('\n'));
      },
    }),
    defineCommand({
      name: 'worktree list',
      summary: "List a repository's worktrees",
      params: { repo },
      async run({ repo = absolutePath('.') }, { call, out }) {
        const result = await call('worktree.list', { repo });
        const rows = result.worktrees.map(({ path, branch, head, is_open }) => {
          const place = branch ? `branch ${branch}` : head ? `detached ${head.slice(0, 7)}` : 'bare';
          return printable(`${path}  (${place})${is_open ? ' [open]' : ''}`);
        });
        out.result(result, rows.join('\n'));
      },
    }),
    defineCommand({
      name: 'race',
      summary: 'Give one prompt to several agents, each in a new worktree',
      example: 'race --n 2 "Fix the flaky login test"',
      params: {
        prompt: required(phrase('What each agent is asked')),
        n: integer('count', `How many agents, up to ${MAX_RACERS}. Default: 3`, 1),
        agent: offering(PROVIDERS, text('agent', 'Which agent. Default: claude')),
        prefix: text('name', 'The branches are <name>/1, <name>/2 and so on. Default: race'),
        ...checkout,
      },
      async run({ prompt, n = 3, agent = 'claude', prefix = 'race', repo = absolutePath('.'), ...args }, context) {
        const known = agentOf(agent);
        if (!known) throw new UsageError(`--agent must be one of ${PROVIDERS.join(', ')}, not '${agent}'`);
        if (n > MAX_RACERS) throw new UsageError(`--n must be between 1 and ${MAX_RACERS}`);
        if (!prompt.trim()) throw new UsageError('race requires a prompt');
        // A lone word, like "update", could be taken for one of the agent's own commands.
        const argv = [known.command, ...known.start(/^[a-z-]+$/.test(prompt) ? `${prompt} ` : prompt)];
        const { base, layout } = args;
        const params = { ...context.target(), repo, base, layout, argv, remain_on_exit: true };
        await race(context, n, prefix, params);
      },
    }),
  ],
};
