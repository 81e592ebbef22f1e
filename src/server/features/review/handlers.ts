import { basename, join } from 'node:path';
import { editorArgv } from '../../../base/editor.ts';
import type { Rect } from '../../../base/geometry.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { pageOf } from '../../../protocol/paging.ts';
import { commentsMessage, type DiffFile, rangeOf, SIDE_BY_SIDE_WIDTH } from '../../../protocol/review.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { allIds, pairOf, windowIds } from '../../core/results/ids.ts';
import type { Context, Handlers } from '../../core/socket/context.ts';
import { openTab } from '../../core/surfaces/open.ts';
import { areaOf, arrange, hasRoomToSplit } from '../../model/arrange.ts';
import { newTab } from '../../model/create.ts';
import type { Target } from '../../model/find.ts';
import { insertSplit, planSplit } from '../../model/insert.ts';
import { type ReviewSurface, type Spot, surfacesByFocus } from '../../model/state.ts';
import { Submission } from '../agents/prompt/submit.ts';
import { findPlace } from '../checkpoints/handlers.ts';
import { commentViews } from './comments.ts';
import type { Diff } from './diff.ts';
import { discard, undoDiscard } from './discard.ts';
import { readChosen } from './modes.ts';
import { read, update, VIEWED } from './notes.ts';
import { comparisonOf, type Review } from './review.ts';
import type { Reviews } from './reviews.ts';

const PAGE_LINES = 5000;
const MAX_VIEWED = 20_000;

/** The pane named, else the one opened from the terminal named, else the workspace's focused or first one. */
function findReview({ find }: Context, reviews: Reviews, target: Target): Review {
  const { workspace, surface } = find.surface(target);
  const own = reviews.about(surface.id).at(-1)?.surface;
  const found = [surface, own, ...surfacesByFocus(workspace)].find((each) => each?.type === 'review');
  if (!found) throw new ProgramaError('not_found', `${workspace.ref} has no review pane`);
  return reviews.of(found);
}

function sourceOf({ find }: Context, { sourceId }: ReviewSurface): Spot {
  const spot = find.spotOf(sourceId);
  if (!spot) throw new ProgramaError('not_found', 'the terminal that this review was opened from has closed');
  return spot;
}

const frameOf = (spot: Spot): Rect => arrange(spot.workspace.layout, areaOf(spot)).frames.get(spot.pane.id) as Rect;

/** A review that will be zoomed goes below, so that the agent keeps its width and does not wrap its text anew. */
function directionFor(source: Spot, willFocus: boolean): 'right' | 'down' {
  const frame = frameOf(source);
  const isNarrow = frame.width <= 2 * SIDE_BY_SIDE_WIDTH;
  return willFocus && isNarrow && hasRoomToSplit(frame, 'vertical') ? 'down' : 'right';
}

const countsOf = ({ files }: Diff): { file_count: number; diffable_file_count: number } => ({
  file_count: files.length,
  diffable_file_count: files.filter(({ hunks }) => hunks.length > 0).length,
});

function filesThatFit(files: DiffFile[], offset: number): number {
  let lines = 0;
  const last = files.slice(offset).findIndex(({ hunks }) => {
    lines += hunks.reduce((sum, hunk) => sum + hunk.lines.length, 1);
    return lines > PAGE_LINES;
  });
  return last < 0 ? files.length : last + 1;
}

/** After a refusal too, since that means that the pane is out of date. */
const thenRefresh = <Result>(review: Review, work: Promise<Result>): Promise<Result> =>
  work.finally(() => review.refresh().catch(() => {}));

export const reviewHandlers = (reviews: Reviews) =>
  ({
    'review.open': async (context, params) => {
      const { core, state, find, focus } = context;
      const place = await findPlace(context, reviews.checkpoints, params);
      const { root, surfaceId: sourceId } = place;
      const opened = (): ReviewSurface | undefined =>
        reviews.about(sourceId).find(({ surface }) => surface.directory === root)?.surface;
      const chosen = comparisonOf(opened(), { mode: params.mode, baseBranch: params.base_branch });
      const known = await readChosen(core, reviews.checkpoints, place, chosen);
      const { diff } = known;
      const { mode, baseBranch } = diff;

      const surface: ReviewSurface = opened() ?? {
        ...newTab(state, root),
        ...{ type: 'review', title: 'review', sourceId, comments: [], mode, baseBranch, chosen },
      };
      const source = sourceOf(context, surface);
      const direction = params.direction ?? directionFor(source, params.focus);
      const spot =
        find.spotOf(surface.id) ??
        insertSplit(state, planSplit(source, { direction }, core.settings.values['panes.max']), surface);
      if (params.focus) {
        focus.surface(spot);
        const isCramped = frameOf(spot).width < SIDE_BY_SIDE_WIDTH || (!params.direction && direction === 'down');
        if (isCramped && spot.workspace.panes.length > 1) spot.workspace.zoomed = true;
      }
      const reading = reviews.of(surface).refresh(chosen, known);
      core.settle();
      await reading;
      const from = { ...pairOf('source_surface', source.surface), ...pairOf('source_pane', source.pane) };
      return { ...allIds(spot), ...from, mode, base_branch: baseBranch, ...countsOf(diff) };
    },

    'review.refresh': async (context, params) => {
      const diff = await findReview(context, reviews, params).refresh({
        mode: params.mode,
        baseBranch: params.base_branch,
      });
      return { ...countsOf(diff), generated_at: diff.generatedAt };
    },

    'review.file.list': async (context, params) => {
      const review = findReview(context, reviews, params);
      const { items, nextOffset } = pageOf((await review.currentDiff()).files, params);
      const marks = new Set(await read(review.surface.directory, VIEWED));
      const files = items.map(({ id, path, status, added, removed, hunks }) => ({
        ...{ file_path: path, file_id: id, status, additions: added, deletions: removed, viewed: marks.has(id) },
        hunks: hunks.map(rangeOf).map(([start_line, end_line]) => ({ start_line, end_line })),
      }));
      return { files, nextOffset };
    },

    'review.file.mark': async (context, params) => {
      const review = findReview(context, reviews, params);
      const { surface } = review;
      const { id } = await review.file(params);
      const marks = new Set(
        await update(surface.directory, VIEWED, (ids) =>
          [...ids.filter((other) => other !== id), ...(params.viewed ? [id] : [])].slice(-MAX_VIEWED),
        ),
      );
      for (const each of reviews.within(surface.directory)) each.changed();
      if ((await review.currentDiff()).files.every((file) => marks.has(file.id))) reviews.finish(surface, review.whole);
      return { ok: true };
    },

    'review.file.edit': async (context, { env, line, ...params }) => {
      const review = findReview(context, reviews, params);
      const { path, status } = await review.file(params);
      if (status === 'deleted') throw new ProgramaError('not_found', `${path} has been deleted`);
      const { spot: beside, surface } = review;
      const launch = { argv: editorArgv(join(surface.directory, path), line), cwd: surface.directory, env };
      // Just before the review, which is then selected when this closes.
      const { spot } = openTab(context.core, beside, launch, beside.pane.surfaces.indexOf(surface));
      spot.surface.customTitle = safeText(basename(path));
      review.editorIds.add(spot.surface.id);
      context.focus.surface(spot);
      return allIds(spot);
    },

    'review.discard': async (context, params) => {
      const review = findReview(context, reviews, params);
      const file = await review.file(params);
      return { discard_id: await thenRefresh(review, discard(review.surface.directory, file, params.line)) };
    },

    'review.undo_discard': async (context, params) => {
      const review = findReview(context, reviews, params);
      const undoing = undoDiscard(
        review.surface.directory,
        params.discard_id,
        (text) => context.core.buffers.set(text).name,
      );
      return { file_path: await thenRefresh(review, undoing) };
    },

    'review.comment.add': async (context, params) => ({
      comment_id: (await findReview(context, reviews, params).addComment(params)).id,
    }),

    'review.comment.edit': (context, params) => {
      const review = findReview(context, reviews, params);
      const old = review.comment(params.comment_id);
      // As a new object, so that a send that is under way does not forget it.
      const edited = { ...old, text: params.text.trim() };
      review.setComments(review.surface.comments.map((comment) => (comment === old ? edited : comment)));
      return { ok: true };
    },

    'review.comment.remove': (context, params) => {
      const review = findReview(context, reviews, params);
      const old = review.comment(params.comment_id);
      review.setComments(review.surface.comments.filter((comment) => comment !== old));
      return { ok: true };
    },

    'review.comment.list': (context, params) => {
      const { items, nextOffset } = pageOf(commentViews(findReview(context, reviews, params).surface.comments), params);
      return { comments: items, nextOffset };
    },

    'review.send_comments': async (context, params) => {
      const { core, find } = context;
      const review = findReview(context, reviews, params);
      const source = find.terminal({ surface_id: sourceOf(context, review.surface).surface.id });
      const ids = { ...pairOf('target_surface', source.surface), ...windowIds(source.window) };
      if (review.surface.comments.length === 0) return { sent_count: 0, ...ids };
      if (review.isSending) throw new ProgramaError('invalid_state', 'these comments are being sent');
      review.isSending = true;
      try {
        const reviewed = review.whole;
        // So that the line numbers are those of the files that the agent will open.
        await review.refresh().catch(() => {});
        const sent = review.surface.comments;
        const text = commentsMessage(commentViews(sent), params.preamble.trim());
        const forget = (): void => review.setComments(review.surface.comments.filter((each) => !sent.includes(each)));
        const submission = new Submission(core.terminals.of(source.surface), text, { force: params.force });
        if (sent.length > 0) await submission.sendSoon(context.signal, 'No comments were sent', forget);
        reviews.finish(review.surface, reviewed);
        return { sent_count: sent.length, ...ids };
      } finally {
        review.isSending = false;
      }
    },

    'client.review': async (context, target) => ({ review: await findReview(context, reviews, target).view() }),

    'client.review_diff': async (context, { surface_id, offset }) => {
      const { id, files } = await findReview(context, reviews, { surface_id }).currentDiff();
      const { items, nextOffset } = pageOf(files, { offset, limit: filesThatFit(files, offset) });
      return { diffId: id, files: items, nextOffset };
    },
  }) satisfies Handlers;
