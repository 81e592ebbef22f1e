import * as z from 'zod';
import { defineMethod } from './define.ts';
import { dryRun, execText, inWorkspace, launch, paging } from './params.ts';
import { flag, maybeText, nextPage, pair, text, workspaceIds, wouldEnd } from './shapes.ts';
import { keptFolder } from './storage.ts';

const someText = execText.min(1);

export const repo = someText
  .refine((path) => /^(\/|~\/|~$)/.test(path), 'must be an absolute path')
  .describe('Any directory in the repository');

/** How a new worktree is checked out. */
export const checkout = {
  base: someText.optional().describe('Where a new branch starts. Default: the branch of the main checkout'),
  layout: someText.optional().describe('A saved layout to open'),
  run_filters: z.boolean().optional().describe('Has no effect: filters always run'),
};

export const worktreeShape = z.object({ path: text, branch: maybeText, repo: text });

const oneWorktree = { repo, path: someText.optional(), branch: someText.optional() };
const opened = { ...workspaceIds, worktree: worktreeShape, warning: text.optional() };

export const worktreeMethods = [
  defineMethod({
    name: 'worktree.create',
    description:
      'Check a branch out in a new git worktree, an isolated copy of the repository, and open it as a background ' +
      'workspace. The branch is made if it exists neither here nor on a remote.',
    effect: 'write',
    params: () => ({
      repo,
      branch: someText,
      ...checkout,
      path: someText.optional().describe('It must not exist. Default: below the setting worktrees.directory'),
      new_branch: z.boolean().default(false).describe('Fail if the branch exists'),
      ...launch,
      cwd: execText.optional().describe("Directory to start in, from the worktree's root"),
      ...inWorkspace,
    }),
    result: opened,
    tool: { target: 'own' },
  }),
  defineMethod({
    name: 'worktree.open',
    description: 'Open a git worktree, by path or branch, as a workspace. One that is open is reused.',
    effect: 'focus',
    params: () => ({ ...oneWorktree, focus: z.boolean().default(false) }),
    result: opened,
  }),
  defineMethod({
    name: 'worktree.remove',
    description:
      'Delete a git worktree, by path or branch, and close its workspace. The branch stays, and what git cannot ' +
      'bring back is kept for seven days.',
    effect: 'destructive',
    params: () => ({
      ...oneWorktree,
      force: z.boolean().default(false).describe('Even with uncommitted work, or a working agent'),
      ...dryRun,
    }),
    result: () => ({
      removed: flag.describe('False with dry_run'),
      path: text.optional().describe('With dry_run: the folder that would go'),
      kept_path: keptFolder.kept_path.optional(),
      kept_until: keptFolder.kept_until.optional(),
      closed_workspace_id: text.optional(),
      ...wouldEnd,
    }),
  }),
  defineMethod({
    name: 'worktree.list',
    description: "List a repository's git worktrees, its main checkout first.",
    effect: 'read',
    params: { repo, ...paging },
    result: () => ({
      repo: text,
      worktrees: z.array(
        z.object({
          path: text,
          branch: maybeText,
          head: maybeText,
          is_open: flag,
          ...pair('workspace', text.optional()),
        }),
      ),
      ...nextPage,
    }),
  }),
] as const;
