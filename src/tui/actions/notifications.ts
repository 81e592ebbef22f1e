import type { NotificationView } from '../../protocol/client-events.ts';
import { openNotificationList } from '../components/notifications/notification-list.tsx';
import { openStorage } from '../components/storage/panel.tsx';
import type { App } from '../ui/app.ts';
import type { Action } from './action.ts';
import { goToSurface, goToWorkspace } from './go-to.ts';

/** Goes to the tab that a notification came from, wherever it is by now, or else to its workspace. */
export async function jumpTo(app: App, seen: NotificationView): Promise<void> {
  app.chrome.toasts.dismiss(({ id }) => id === seen.id);
  const { notifications } = await app.call('client.notifications', {});
  const current = notifications.find(({ id }) => id === seen.id);
  const { surfaceId, workspaceId } = current ?? seen;
  if (seen.opens === 'storage') {
    app.session.setPreferences({ sidebarHidden: false });
    openStorage(app);
  } else {
    await (surfaceId ? goToSurface(app, surfaceId) : goToWorkspace(app, workspaceId));
  }
  if (current) await app.call('notification.mark_read', { notification_id: current.id });
}

async function jumpToUnread(app: App): Promise<unknown> {
  const { notifications } = await app.call('client.notifications', {});
  const latest = notifications.find(({ isRead }) => !isRead);
  if (latest) return jumpTo(app, latest);
  const marked = app.state.workspaces.find(({ id, unread }) => unread && id !== app.workspace.id);
  return marked ? app.call('workspace.select', { workspace_id: marked.id }) : app.notices.show('Nothing is unread');
}

export const notificationActions: Action[] = [
  {
    id: 'notifications.list',
    title: 'Notifications',
    group: 'Agents',
    keys: ['i'],
    keywords: 'inbox',
    run: (app) => openNotificationList(app),
  },
  {
    id: 'notifications.jump',
    title: 'Go to the latest unread',
    group: 'Agents',
    keys: ['u'],
    keywords: 'notification',
    run: jumpToUnread,
  },
  {
    id: 'notifications.markRead',
    title: 'Mark all notifications read',
    group: 'Agents',
    keys: [],
    run: (app) => app.call('notification.mark_read', {}),
  },
  {
    id: 'notifications.clear',
    title: 'Clear all notifications',
    group: 'Agents',
    keys: [],
    run: (app) => app.call('notification.clear', {}),
  },
];
