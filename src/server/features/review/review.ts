import { isAbsolute, normalize, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { Throttle } from '../../../base/scheduling/throttle.ts';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import type { ParsedParamsOf } from '../../../protocol/methods/index.ts';
import type { RevertView, ReviewView } from '../../../protocol/review.ts';
import type { Core } from '../../core/core.ts';
import { newId } from '../../model/create.ts';
import type { ReviewComment, ReviewSurface } from '../../model/state.ts';
import { nowInSeconds } from '../agents/claims.ts';
import type { Checkpoints, Listing } from '../checkpoints/checkpoints.ts';
import { describeCheckpoint, placeOfReview } from '../checkpoints/handlers.ts';
import { agentStartIn } from './agent-commits.ts';
import type { Comparison } from './base.ts';
import { commentViews, followChanges, quote } from './comments.ts';
import { type Diff, readDiff } from './diff.ts';

const MAX_COMMENTS = 500;
const REST_MS = 200;

function revertView({ checkpoints, skipped }: Listing): RevertView {
  const [newest] = checkpoints;
  const isUndo = newest?.kind === 'before_revert';
  const target = isUndo ? newest : checkpoints.find(({ kind }) => kind === 'turn');
  if (skipped || !target) return { kind: 'none', reason: skipped };
  const { id, created_at } = describeCheckpoint(target);
  return { kind: isUndo ? 'undo' : 'revert', checkpointId: id, createdAt: created_at };
}

/** What a pane is to compare, once a person has made these choices too. */
export function comparisonOf(surface: ReviewSurface | undefined, { mode, baseBranch }: Comparison): Comparison {
  // Release 0.2.0 stored its default base just as if it had been chosen.
  const stored = {
    mode: surface?.mode,
    baseBranch: surface?.baseBranch === 'origin/main' ? undefined : surface?.baseBranch,
  };
  const before = surface?.chosen ?? stored;
  return { mode: mode ?? before.mode, baseBranch: baseBranch ?? before.baseBranch };
}

/** What a review pane has read from git. Its comments are in the model. */
export class Review {
  revision = 1;
  isSending = false;
  private diff: Diff | undefined;
  private revert: RevertView = { kind: 'none', reason: null };
  private failure: string | null = null;
  private readonly queue = pLimit(1);
  private readonly background = new Throttle(
    async () => void (await this.refresh()),
    // The pane shows it.
    () => {},
  );

  constructor(
    private readonly core: Core,
    private readonly checkpoints: Checkpoints,
    readonly surface: ReviewSurface,
  ) {}

  /** If it fails, the pane keeps what it shows. `known` is a diff that was just read for that comparison. */
  refresh(changes: Comparison = {}, known?: Diff): Promise<Diff> {
    const { surface } = this;
    return this.queue(async () => {
      const { find } = this.core;
      const chosen = comparisonOf(surface, changes);
      try {
        const start = agentStartIn(surface.directory, find.spotOf(surface.sourceId)?.surface);
        const diff = known ?? (await readDiff(surface.directory, chosen, start));
        await followChanges(surface.directory, diff.files, surface.comments);
        const spot = find.spotOf(surface.id);
        if (spot) this.revert = revertView(await this.checkpoints.list(placeOfReview(surface, spot.workspace)));
        Object.assign(surface, { chosen, mode: diff.mode, baseBranch: diff.baseBranch });
        this.diff = diff;
        this.failure = null;
        return diff;
      } catch (error) {
        if (isDeepStrictEqual(chosen, comparisonOf(surface, {}))) this.failure = messageOf(error);
        throw error;
      } finally {
        this.changed();
      }
    });
  }

  refreshSoon(): void {
    this.background.request(REST_MS);
  }

  async currentDiff(): Promise<Diff> {
    return this.diff ?? this.refresh();
  }

  async view(): Promise<ReviewView> {
    const diff = await this.currentDiff();
    const { mode, comments, sourceId } = this.surface;
    return {
      mode,
      baseBranch: diff.baseBranch,
      diffId: diff.id,
      comments: commentViews(comments),
      revert: this.revert,
      agentIsWorking: this.core.find.spotOf(sourceId)?.surface.agent.status?.state === 'working',
      problem: this.failure ?? diff.omission,
    };
  }

  async addComment(params: ParsedParamsOf<'review.comment.add'>): Promise<ReviewComment> {
    const { surface } = this;
    const { start_line, end_line = start_line } = params;
    if (end_line < start_line) throw new ProgramaError('invalid_params', 'end_line must not be before start_line');
    const file_path = isAbsolute(params.file_path)
      ? relative(surface.directory, params.file_path)
      : normalize(params.file_path);
    const isIt = ({ path }: { path: string }): boolean => path === file_path;
    const file = this.diff?.files.findLast(isIt) ?? (await this.refresh()).files.findLast(isIt);
    if (!file) throw new ProgramaError('not_found', `${file_path.slice(0, 200)} has no changes in this review`);
    const quoted = await quote(surface.directory, file, start_line, end_line);
    if (!this.core.find.spotOf(surface.id)) throw new ProgramaError('not_found', 'the review pane has closed');
    if (surface.comments.length >= MAX_COMMENTS) {
      throw new ProgramaError('limit_reached', `a review holds at most ${MAX_COMMENTS} unsent comments`);
    }
    const place = { file_path, start_line, end_line, quoted, is_stale: false };
    const comment = { id: newId(), ...place, text: params.text.trim(), created_at: Math.floor(nowInSeconds()) };
    this.setComments([...surface.comments, comment]);
    return comment;
  }

  comment(id: string): ReviewComment {
    const comment = this.surface.comments.find((each) => each.id === id.toUpperCase());
    if (!comment) throw new ProgramaError('not_found', `no such comment: ${id.slice(0, 80)}`);
    return comment;
  }

  setComments(comments: ReviewComment[]): void {
    this.surface.comments = comments;
    this.changed();
  }

  changed(): void {
    this.revision++;
    this.core.publish();
  }

  dispose(): void {
    this.background.dispose();
  }
}
