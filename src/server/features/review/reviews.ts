import { messageOf } from '../../../protocol/errors.ts';
import { commentsMessage } from '../../../protocol/review.ts';
import type { Core } from '../../core/core.ts';
import { allSpots, type ReviewComment, type ReviewSurface } from '../../model/state.ts';
import type { Agents } from '../agents/agents.ts';
import type { Branches } from '../branches/watch.ts';
import type { Checkpoints } from '../checkpoints/checkpoints.ts';
import { AgentCommits } from './agent-commits.ts';
import { commentViews } from './comments.ts';
import type { Diff } from './diff.ts';
import { saveLastReview } from './last-review.ts';
import { allWritten } from './notes.ts';
import { Review } from './review.ts';

const keyOf = ({ sourceId, directory }: ReviewSurface): string => `${sourceId} ${directory}`;

/** The open review panes. It keeps them fresh, and rescues the comments of one that closes. */
export class Reviews {
  private readonly open = new Map<string, Review>();
  private readonly rescued = new Map<string, ReviewComment[]>();

  constructor(
    private readonly core: Core,
    agents: Agents,
    branches: Branches,
    readonly checkpoints: Checkpoints,
  ) {
    new AgentCommits(core, agents, branches, checkpoints);
    core.fields.tab.add((tab) => tab.type === 'review' && { revision: this.of(tab).revision });
    core.hooks.on('settled', () => this.reconcile()).on('stopping', () => this.logUnsent());
    core.beforeExit(allWritten);
    core.hooks.on('loaded', () => {
      for (const { surface } of allSpots(core.state)) if (surface.type === 'review') this.of(surface);
    });
    agents.events.on('stateChanged', ({ terminal: { surface } }) => {
      for (const review of this.about(surface.id)) {
        if (surface.agent.status?.state === 'working') review.changed();
        else review.refreshSoon();
      }
    });
    checkpoints.on('changed', ({ root }) => {
      for (const review of this.within(root)) review.refreshSoon();
    });
  }

  of(surface: ReviewSurface): Review {
    let review = this.open.get(surface.id);
    if (!review) {
      review = new Review(this.core, this.checkpoints, surface);
      this.open.set(surface.id, review);
      surface.comments.push(...(this.rescued.get(keyOf(surface)) ?? []));
      this.rescued.delete(keyOf(surface));
    }
    return review;
  }

  /** Those that were opened from a terminal. */
  about(sourceId: string): Review[] {
    return [...this.open.values()].filter(({ surface }) => surface.sourceId === sourceId);
  }

  within(root: string): Review[] {
    return [...this.open.values()].filter(({ surface }) => surface.directory === root);
  }

  /** From now on, only what differs from `whole` is new. */
  finish({ directory }: ReviewSurface, whole: Diff | undefined): void {
    if (!whole) return;
    saveLastReview(directory, whole).then(
      () => {
        for (const review of this.within(directory)) if (review.surface.mode === 'new') review.refreshSoon();
      },
      (error: unknown) => this.core.log.info('review', `not remembered in ${directory}: ${messageOf(error)}`),
    );
  }

  private reconcile(): void {
    const { find } = this.core;
    for (const [id, review] of this.open) {
      for (const editorId of review.editorIds) {
        if (!find.spotOf(editorId) && review.editorIds.delete(editorId)) review.refreshSoon();
      }
      if (find.spotOf(id)) continue;
      this.open.delete(id);
      review.dispose();
      // When the terminal goes too, its worktree may be about to be removed.
      if (find.spotOf(review.surface.sourceId)) this.finish(review.surface, review.whole);
      if (review.surface.comments.length > 0) this.rescue(review.surface);
    }
  }

  /** The server is about to end, and its log is all that outlasts it. */
  private logUnsent(): void {
    for (const { surface } of this.open.values()) if (surface.comments.length > 0) this.log(surface);
  }

  private log({ comments, directory }: ReviewSurface): string {
    const message = commentsMessage(commentViews(comments));
    this.core.log.info('review', `unsent in ${directory}: ${message}`);
    return message;
  }

  private rescue(surface: ReviewSurface): void {
    const { buffers, find, notifier, state } = this.core;
    const { name } = buffers.set(this.log(surface));
    const source = find.spotOf(surface.sourceId);
    if (source) this.rescued.set(keyOf(surface), surface.comments);
    const spot = source ?? allSpots(state)[0];
    const body = `They are in paste buffer ${name}${source ? ', and come back when you open the review again' : ''}.`;
    if (spot) notifier.post(spot, { title: 'Review comments were not sent', subtitle: '', body });
  }
}
