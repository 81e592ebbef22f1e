import { isAbsolute, normalize, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { Throttle } from '../../../base/scheduling/throttle.ts';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import type { ParsedParamsOf } from '../../../protocol/methods/index.ts';
import type { DiffFile, RevertView, ReviewView } from '../../../protocol/review.ts';
import type { Core } from '../../core/core.ts';
import { newId } from '../../model/create.ts';
import type { ReviewComment, ReviewSurface, Spot } from '../../model/state.ts';
import { nowInSeconds } from '../agents/claims.ts';
import type { Checkpoints, Listing } from '../checkpoints/checkpoints.ts';
import { describeCheckpoint, placeOfReview } from '../checkpoints/handlers.ts';
import type { Comparison } from './base.ts';
import { commentViews, followChanges, quote } from './comments.ts';
import type { Diff } from './diff.ts';
import { type Reading, readChosen } from './modes.ts';
import { DISCARDS, read, VIEWED } from './notes.ts';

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
  /** The whole task as it was last read, which is what counts as reviewed when the review ends. */
  whole: Diff | undefined;
  /** The tabs of the editors that it has opened. */
  readonly editorIds = new Set<string>();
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

  get spot(): Spot {
    const spot = this.core.find.spotOf(this.surface.id);
    if (!spot) throw new ProgramaError('not_found', 'the review pane has closed');
    return spot;
  }

  /** If it fails, the pane keeps what it shows. `known` was just read for that comparison. */
  refresh(changes: Comparison = {}, known?: Reading): Promise<Diff> {
    const { surface } = this;
    return this.queue(async () => {
      const chosen = comparisonOf(surface, changes);
      try {
        const place = placeOfReview(surface, this.spot.workspace);
        const { diff, whole } = known ?? (await readChosen(this.core, this.checkpoints, place, chosen));
        // A file that a narrower mode leaves out has not left the review.
        await followChanges(surface.directory, [...(whole?.files ?? []), ...diff.files], surface.comments);
        this.revert = revertView(await this.checkpoints.list(place));
        this.whole = whole ?? this.whole;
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
    const { directory, sourceId } = this.surface;
    const [viewed, discards] = await Promise.all([read(directory, VIEWED), read(directory, DISCARDS)]);
    const marks = new Set(viewed);
    return {
      mode: comparisonOf(this.surface, {}).mode ?? 'task',
      since: diff.since,
      viewed: diff.files.map(({ id }) => id).filter((id) => marks.has(id)),
      discardedFrom: discards.at(-1)?.path,
      baseBranch: diff.baseBranch,
      diffId: diff.id,
      comments: commentViews(this.surface.comments),
      revert: this.revert,
      agentIsWorking: this.core.find.spotOf(sourceId)?.surface.agent.status?.state === 'working',
      problem: this.failure ?? diff.omission,
    };
  }

  /** With an id, only if its diff is still the one that the caller saw. */
  async file({ file_path, file_id }: { file_path: string; file_id?: string }): Promise<DiffFile> {
    const path = isAbsolute(file_path) ? relative(this.surface.directory, file_path) : normalize(file_path);
    const named = (diff?: Diff): DiffFile[] => diff?.files.filter((file) => file.path === path) ?? [];
    const files = named(this.diff).length > 0 ? named(this.diff) : named(await this.refresh());
    const file = files.findLast(({ id }) => id === (file_id ?? id));
    if (file) return file;
    if (files.length > 0) throw new ProgramaError('stale', `${path} has changed since it was shown`);
    throw new ProgramaError('not_found', `${path.slice(0, 200)} has no changes in this review`);
  }

  async addComment(params: ParsedParamsOf<'review.comment.add'>): Promise<ReviewComment> {
    const { surface } = this;
    const { file_path, start_line = 0, end_line = start_line } = params;
    if (file_path ? !start_line : end_line) {
      throw new ProgramaError('invalid_params', 'give both file_path and start_line, or neither');
    }
    if (end_line < start_line) throw new ProgramaError('invalid_params', 'end_line must not be before start_line');
    const file = file_path ? await this.file({ file_path }) : undefined;
    const quoted = file ? await quote(surface.directory, file, start_line, end_line) : null;
    if (!this.core.find.spotOf(surface.id)) throw new ProgramaError('not_found', 'the review pane has closed');
    if (surface.comments.length >= MAX_COMMENTS) {
      throw new ProgramaError('limit_reached', `a review holds at most ${MAX_COMMENTS} unsent comments`);
    }
    const place = { file_path: file?.path ?? '', start_line, end_line, quoted, is_stale: false };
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
