import { ProgramaError } from '../../../protocol/errors.ts';
import { pageOf } from '../../../protocol/paging.ts';
import { commentsMessage, type DiffFile } from '../../../protocol/review.ts';
import { allIds, pairOf, windowIds } from '../../core/results/ids.ts';
import type { Context, Handlers } from '../../core/socket/context.ts';
import { withDeadline } from '../../host/deadline.ts';
import { newTab } from '../../model/create.ts';
import type { Target } from '../../model/find.ts';
import { insertSplit, planSplit } from '../../model/insert.ts';
import { type ReviewSurface, type Spot, surfacesByFocus } from '../../model/state.ts';
import { Submission } from '../agents/prompt/submit.ts';
import { findPlace } from '../checkpoints/handlers.ts';
import { agentStartIn } from './agent-commits.ts';
import { commentViews } from './comments.ts';
import { type Diff, readDiff } from './diff.ts';
import { comparisonOf, type Review } from './review.ts';
import type { Reviews } from './reviews.ts';

const PAGE_LINES = 5000;
/** How long a message waits for a person's half-typed input to be sent or cleared. */
const SEND_TIMEOUT_MS = 5000;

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

/** Unlike a prompt's caller, a reviewer does not wait for the turn that follows. */
function submit(submission: Submission, caller: AbortSignal, onEnter: () => void): Promise<void> {
  return withDeadline(SEND_TIMEOUT_MS, caller, (signal) =>
    submission.send(signal, onEnter).catch((error: unknown) => {
      if (error !== signal.reason || caller.aborted) throw error;
      throw submission.refusal('No comments were sent');
    }),
  );
}

export const reviewHandlers = (reviews: Reviews) =>
  ({
    'review.open': async (context, params) => {
      const { core, state, find, focus } = context;
      const { root, surfaceId: sourceId } = await findPlace(context, reviews.checkpoints, params);
      const opened = (): ReviewSurface | undefined =>
        reviews.about(sourceId).find(({ surface }) => surface.directory === root)?.surface;
      const chosen = comparisonOf(opened(), { mode: params.mode, baseBranch: params.base_branch });
      const diff = await readDiff(root, chosen, agentStartIn(root, find.spotOf(sourceId)?.surface));
      const { mode, baseBranch } = diff;

      const surface: ReviewSurface = opened() ?? {
        ...newTab(state, root),
        ...{ type: 'review', title: 'review', sourceId, comments: [], mode, baseBranch, chosen },
      };
      const source = sourceOf(context, surface);
      const spot =
        find.spotOf(surface.id) ??
        insertSplit(state, planSplit(source, params, core.settings.values['panes.max']), surface);
      if (params.focus) focus.surface(spot);
      const reading = reviews.of(surface).refresh(chosen, diff);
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
        // So that the line numbers are those of the files that the agent will open.
        await review.refresh().catch(() => {});
        const sent = review.surface.comments;
        const text = commentsMessage(commentViews(sent), params.preamble.trim());
        const forget = (): void => review.setComments(review.surface.comments.filter((each) => !sent.includes(each)));
        const submission = new Submission(core.terminals.of(source.surface), text, { force: params.force });
        if (sent.length > 0) await submit(submission, context.signal, forget);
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
