import type { Core } from '../../core/core.ts';
import { readablePath, WorkTree } from '../../host/git/work-tree.ts';
import type { Checkpoints, Place } from '../checkpoints/checkpoints.ts';
import { agentStartIn } from './agent-commits.ts';
import type { Comparison } from './base.ts';
import { ChangeReader } from './changes.ts';
import { type Diff, readDiff, withId } from './diff.ts';
import { readSinceLastReview } from './last-review.ts';

const MAX_NAMED = 3;

export interface Reading {
  diff: Diff;
  /** The whole task, unless only what is uncommitted was asked for. */
  whole?: Diff;
}

async function readLastTurn(checkpoints: Checkpoints, place: Place, whole: Diff): Promise<Diff> {
  const { store, checkpoint, now, leftOut } = await checkpoints.sinceLastTurn(place);
  const reader = new ChangeReader({ isAsked: false });
  const files = await reader.between(await WorkTree.open(place.root), store, checkpoint.commit, now);
  const more = leftOut.length > MAX_NAMED ? ` and ${leftOut.length - MAX_NAMED} more` : '';
  const unsaved = leftOut.slice(0, MAX_NAMED).map(readablePath).join(', ') + more;
  const omission = reader.omission ?? (unsaved ? `Not in the checkpoint, so not compared: ${unsaved}` : null);
  return { ...whole, ...withId(files), mode: 'turn', since: Math.floor(checkpoint.time / 1000), omission };
}

export async function readChosen(
  { find }: Core,
  checkpoints: Checkpoints,
  place: Place,
  chosen: Comparison,
): Promise<Reading> {
  const { root, surfaceId } = place;
  const diff = await readDiff(root, chosen, agentStartIn(root, find.spotOf(surfaceId)?.surface));
  if (chosen.mode === 'turn') return { diff: await readLastTurn(checkpoints, place, diff), whole: diff };
  if (chosen.mode === 'new') return { diff: await readSinceLastReview(root, diff), whole: diff };
  return chosen.mode === 'uncommitted' ? { diff } : { diff, whole: diff };
}
