import { removeFrom } from './order.ts';
import { type Notification, type State, type Surface, surfacesOf, type Workspace, workspaceIdsOf } from './state.ts';

const MAX_NOTIFICATIONS = 1000;
/** So that one noisy program cannot push out everyone else's. */
const MAX_PER_SURFACE = 100;

export function addNotification({ notifications }: State, notification: Notification): void {
  notifications.unshift(notification);
  const oldest = notifications.filter(({ surfaceId }) => surfaceId === notification.surfaceId)[MAX_PER_SURFACE];
  if (oldest) removeFrom(notifications, oldest);
  else if (notifications.length > MAX_NOTIFICATIONS) notifications.pop();
}

/** Returns how many of them were unread. */
export function markRead(notifications: Notification[]): number {
  const unread = notifications.filter(({ isRead }) => !isRead);
  for (const notification of unread) notification.isRead = true;
  return unread.length;
}

/** The person has turned to a surface. With none given, to the whole workspace. True if anything was unread. */
export function markSeen({ notifications }: State, workspace: Workspace, surface?: Surface): boolean {
  const marked = [workspace, ...(surface ? [surface] : surfacesOf(workspace))].filter(({ unread }) => unread);
  for (const item of marked) item.unread = false;
  const isSeen = ({ isRead, workspaceId, surfaceId }: Notification): boolean =>
    !isRead && workspaceId === workspace.id && (!surface || surfaceId === null || surfaceId === surface.id);
  return markRead(notifications.filter(isSeen)) + marked.length > 0;
}

/** A notification moves with its tab, outlives it in its workspace, and goes with the workspace. */
export function followSurfaces(state: State): void {
  if (state.notifications.length === 0) return;
  const workspaceIds = workspaceIdsOf(state);
  for (const notification of state.notifications) {
    const workspaceId = workspaceIds.get(notification.surfaceId);
    if (workspaceId) notification.workspaceId = workspaceId;
    else notification.surfaceId = null;
  }
  state.notifications = state.notifications.filter(({ workspaceId }) => workspaceIds.has(workspaceId));
}
