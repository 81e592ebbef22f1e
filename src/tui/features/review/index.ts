import { goToSurface } from '../../core/actions/session.ts';
import { type Action, type ActionSpec, type App, type BodyClass, inGroup } from '../../core/app.ts';
import { selectedTab } from '../../core/panes/pane-body.ts';

/** Without a surface, for the one that has the focus. */
async function openReview(app: App, surface_id = app.session.focusedPane.selectedTabId): Promise<void> {
  await app.call('review.open', { surface_id, focus: true });
}

/** Opens the review of a workspace in any session, and takes this client there. */
export async function openWorkspaceReview(app: App, workspace_id: string): Promise<void> {
  await goToSurface(app, (await app.call('review.open', { workspace_id, focus: true })).surface_id);
}

/** One of the pane's own keys, for the palette and for bindings. */
const inReview = (id: string, title: string, name: string, keywords: string): ActionSpec => ({
  id,
  title,
  keywords,
  unavailable: ({ session }) =>
    selectedTab(session.focusedPane).type === 'review' ? undefined : 'Go to a review pane first',
  run: ({ bodies, session }) => bodies.press(session.focusedPane, { name }),
});

const actions: Action[] = inGroup('Agents', [
  {
    id: 'review.open',
    title: 'Review changes',
    keys: ['v'],
    keywords: 'git diff comment checkpoint revert',
    run: (app) => openReview(app),
  },
  inReview('review.send', 'Send review comments', 'S', 'agent'),
  inReview('review.lastTurn', 'Review the last turn, or the whole task', 't', 'git diff mode'),
  inReview('review.new', 'Review what is new since the last review', 's', 'git diff mode'),
  inReview('review.viewed', 'Mark the file as viewed, or not', 'V', 'review fold'),
  inReview('review.edit', 'Edit the file under review', 'e', 'editor open line'),
  inReview('review.discard', 'Discard the hunk', 'X', 'review change'),
  inReview('review.undoDiscard', 'Undo the last discard', 'U', 'review hunk'),
  inReview('review.commentOnWhole', 'Comment on the whole review', 'C', 'overall'),
  inReview('review.switchMode', 'Review the task, or uncommitted changes', 'm', 'git diff mode'),
  inReview('review.revert', 'Revert the last turn, or undo that', 'R', 'checkpoint files review'),
]);

const bodies = { review: async (): Promise<BodyClass> => (await import('./body.ts')).ReviewBody };

export const review = { actions, bodies, openReview, openWorkspaceReview };
