import { ProgramaError } from '../../../protocol/errors.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import { pageOf } from '../../../protocol/paging.ts';
import type { Context, Handlers } from '../../core/socket/context.ts';
import { type RawPath, readablePath } from '../../host/git/work-tree.ts';
import { asTerminal, type Target } from '../../model/find.ts';
import type { ReviewSurface, Workspace } from '../../model/state.ts';
import type { Checkpoints, Place } from './checkpoints.ts';
import type { Checkpoint } from './format.ts';

export function placeOfReview({ directory, sourceId }: ReviewSurface, workspace: Workspace): Place {
  return { root: directory, surfaceId: sourceId, workspaceId: workspace.id };
}

/** A review pane stands for the terminal that it was opened from. */
export async function findPlace({ core, find }: Context, checkpoints: Checkpoints, target: Target): Promise<Place> {
  const { surface, workspace } = find.surface(target);
  if (surface.type === 'review') return placeOfReview(surface, workspace);
  const place = await checkpoints.placeOf(asTerminal(surface));
  if (place) return place;
  throw new ProgramaError('unavailable', `${core.terminals.directoryOf(surface)} is not in a git repository`);
}

export function describeCheckpoint({ time, kind }: Checkpoint): ResultOf<'checkpoint.list'>['checkpoints'][number] {
  return { id: String(time), created_at: Math.floor(time / 1000), kind: kind === 'turn' ? kind : 'before_revert' };
}

const MAX_NAMED = 100;

const leftOutOf = (paths: RawPath[]): { left_out: string[]; left_out_count: number } => ({
  left_out: paths.slice(0, MAX_NAMED).map(readablePath),
  left_out_count: paths.length,
});

export const checkpointHandlers = (checkpoints: Checkpoints) =>
  ({
    'checkpoint.list': async (context, params) => {
      const place = await findPlace(context, checkpoints, params);
      const { checkpoints: all, skipped } = await checkpoints.list(place);
      const leftOut = leftOutOf(skipped ? [] : await checkpoints.leftOut(place));
      const { items, nextOffset } = pageOf(all, params);
      return { checkpoints: items.map(describeCheckpoint), skipped_reason: skipped, ...leftOut, nextOffset };
    },

    'checkpoint.revert': async (context, params) => {
      const { checkpoint_id, dry_run } = params;
      const result = await checkpoints.revert(await findPlace(context, checkpoints, params), checkpoint_id, dry_run);
      return {
        checkpoint_id: describeCheckpoint(result.checkpoint).id,
        restored: result.restored.map(readablePath),
        deleted: result.deleted.map(readablePath),
        skipped: result.skipped.map(readablePath),
        ...leftOutOf(result.leftOut),
        undo_checkpoint_id: result.undo ? describeCheckpoint(result.undo).id : null,
      };
    },
  }) satisfies Handlers;
