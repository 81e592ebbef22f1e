import { hasCode } from '../../protocol/errors.ts';
import type { ResultOf } from '../../protocol/methods/index.ts';
import { whereKept } from '../../protocol/wording/kept.ts';
import { defineCommand, type Family } from '../command.ts';
import type { Context } from '../context.ts';
import { UsageError } from '../errors.ts';
import { pairs, printable } from '../output.ts';
import { absolutePath, offering, operand, path, required, text, toggle } from '../params.ts';
import { printError } from '../stdio.ts';
import { repo } from './task.ts';

type Opened = ResultOf<'worktree.create'>;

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
  ],
};
