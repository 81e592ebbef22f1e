import * as z from 'zod';
import { defineMethod } from './define.ts';
import { onSurface, paging } from './params.ts';
import { count, flag, maybeText, nextPage, text } from './shapes.ts';

const leftOut = (): { left_out: z.ZodArray<typeof text>; left_out_count: typeof count } => ({
  left_out: z.array(text).describe('The first 100 paths that were not saved, and that a revert never changes'),
  left_out_count: count,
});

export const checkpointMethods = [
  defineMethod({
    name: 'checkpoint.list',
    description: "List the copies of a repository's files that were saved as a terminal's agent began each turn.",
    effect: 'read',
    params: { ...onSurface, ...paging },
    result: () => ({
      checkpoints: z
        .array(z.object({ id: text, created_at: count, kind: z.enum(['turn', 'before_revert']) }))
        .describe('Newest first'),
      skipped_reason: maybeText.describe('Why the last turn has no checkpoint'),
      ...leftOut(),
      ...nextPage,
    }),
    tool: { target: 'own' },
  }),
  defineMethod({
    name: 'checkpoint.revert',
    description:
      'Put the files back as they were at a checkpoint, and delete those made since. The present files are saved first, so it can be undone. The index, HEAD and ignored files stay.',
    effect: 'destructive',
    params: () => ({
      ...onSurface,
      checkpoint_id: text.min(1).max(64).optional().describe('Default: the start of the last turn'),
      dry_run: flag.default(false).describe('Only report what would change'),
    }),
    result: () => ({
      checkpoint_id: text,
      restored: z.array(text),
      deleted: z.array(text),
      skipped: z.array(text).describe('Left as they are: they may hold something unsaved, or cannot be written'),
      ...leftOut(),
      undo_checkpoint_id: maybeText.describe('Revert to this to undo. Null if nothing changed'),
    }),
  }),
] as const;
