import * as z from 'zod';
import { defineMethod } from './define.ts';
import { paging } from './params.ts';
import { count, flag, maybeText, nextPage, text } from './shapes.ts';

const blocker = z.enum(['open', 'busy', 'dirty', 'unmerged', 'external', 'ignored_files', 'too_new']);
const size = { size_bytes: count, size_partial: flag.describe('Not all of it could be measured') };
const verdict = { blocker: blocker.nullable(), reason: maybeText.describe('Why it is kept, in words') };
const kept = { blocker, reason: text };

const worktree = z.object({
  path: text,
  branch: maybeText,
  repo: text,
  ...size,
  removable: flag.describe('storage.clean would remove it with no other params'),
  ...verdict,
  ignored_files: z.array(text).describe('Some of its git-ignored files outside build folders'),
  ignored_bytes: count.describe('Of all such files. They are kept for seven days after a clean'),
});
const cache = z.object({ id: text, category: text, title: text, path: text, ...size, ...verdict });
export const keptFolder = {
  kept_path: text.describe('Where what git cannot bring back is kept'),
  kept_until: text.describe('When that is deleted, in ISO 8601'),
};
const removed = z.object({ path: text, branch: maybeText, ...keptFolder, ...size });
const session = z.object({
  title: text,
  path: text,
  ...size,
  folders: z.array(z.object({ name: text, size_bytes: count })),
});

export type Blocker = z.infer<typeof blocker>;
export type WorktreeUse = z.infer<typeof worktree>;
export type CacheUse = z.infer<typeof cache>;
export type RemovedUse = z.infer<typeof removed>;
export type SessionUse = z.infer<typeof session>;

const found = { worktrees: z.array(worktree), caches: z.array(cache), removed_worktrees: z.array(removed) };
const off = (help: string): z.ZodDefault<z.ZodBoolean> => z.boolean().default(false).describe(help);
const selection = (help: string): z.ZodOptional<z.ZodArray<z.ZodString>> => z.array(text).optional().describe(help);

export const storageMethods = [
  defineMethod({
    name: 'storage.scan',
    description: 'Measure the disk space of git worktrees and developer caches, and say which can be cleaned.',
    effect: 'read',
    params: paging,
    result: () => ({
      ...found,
      total_bytes: count.describe('Of the worktrees on all pages, the caches, and what is kept of removed worktrees'),
      reclaimable_bytes: count.describe('Of those with no blocker'),
      volume: z.object({ available_bytes: count, total_bytes: count }).nullable().describe('Of the home folder'),
      ...nextPage,
    }),
  }),
  defineMethod({
    name: 'storage.clean',
    description:
      'Free disk space: remove the worktrees that are merged, clean and unused, or else only what categories, items ' +
      'and paths select from storage.scan. Preview with dry_run, then pass the paths and items that it showed.',
    effect: 'destructive',
    params: () => ({
      dry_run: off('Report what would be removed, and remove nothing'),
      include_external: off('Also worktrees that programa did not create'),
      ignore_grace_period: off('Also worktrees that were used lately, or that hold ignored files such as .env'),
      categories: selection('Categories of caches, or "worktrees"'),
      items: selection('Ids of caches'),
      paths: selection('Paths of worktrees, or a kept_path to delete it for good'),
    }),
    result: () => ({
      dry_run: flag,
      removed: z.array(text),
      removed_worktrees: z.array(z.object({ path: text, ...keptFolder })).describe('Those of which something is kept'),
      kept: z.array(z.object({ path: text, ...kept })),
      reclaimed_bytes: count,
      caches_removed: z.array(z.object({ id: text })),
      caches_kept: z.array(z.object({ id: text, ...kept })),
      caches_reclaimed_bytes: count,
    }),
  }),
  defineMethod({
    name: 'client.storage',
    description: 'The worktrees and caches of the storage panel, from a recent scan if there is one.',
    effect: 'read',
    params: { refresh: flag },
    result: found,
  }),
  defineMethod({
    name: 'client.storage_sessions',
    description: "The sizes of the open workspaces' directories.",
    effect: 'read',
    params: { refresh: flag },
    result: () => ({ sessions: z.array(session) }),
  }),
] as const;
