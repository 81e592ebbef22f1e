import type { ClientEvent, NotificationView } from '../../../protocol/client-events.ts';
import { type Action, type App, type Feature, inGroup } from '../../core/app.ts';
import { notificationSequence } from './host-sequence.ts';
import { openNotificationList } from './notification-list.tsx';
import { Toasts } from './toasts.tsx';

/** Of a burst of notifications, the host hears only the first. */
const FORWARD_INTERVAL_MS = 500;

async function jumpToUnread(app: App, toasts: Toasts): Promise<unknown> {
  const { notifications } = await app.call('client.notifications', {});
  const latest = notifications.find(({ isRead }) => !isRead);
  if (latest) return toasts.jumpTo(latest);
  const marked = app.state.workspaces.find(({ id, unread }) => unread && id !== app.workspace.id);
  return marked ? app.call('workspace.select', { workspace_id: marked.id }) : app.notices.show('Nothing is unread');
}

const actions = (toasts: Toasts): Action[] =>
  inGroup('Agents', [
    {
      id: 'notifications.list',
      title: 'Notifications',
      keys: ['i'],
      run: (app) => openNotificationList(app, toasts),
    },
    {
      id: 'notifications.jump',
      title: 'Go to the latest unread',
      keys: ['u'],
      keywords: 'notification',
      run: (app) => jumpToUnread(app, toasts),
    },
    {
      id: 'notifications.markRead',
      title: 'Mark all notifications read',
      run: (app) => app.call('notification.mark_read', {}),
    },
    { id: 'notifications.clear', title: 'Clear all notifications', run: (app) => app.call('notification.clear', {}) },
  ]);

const button: Feature['button'] = ({ state, theme, session }, place) => {
  const { unreadCount } = state.notifications;
  if (place === 'footer' || (place === 'bar' && (unreadCount === 0 || session.host.size.width < 40))) return undefined;
  const quiet = { actionId: 'notifications.list', forms: [theme.glyphs.ring], order: 4 };
  const unread = { forms: [`${theme.glyphs.dot} ${unreadCount}`], color: theme.accent, bold: true };
  return unreadCount > 0 ? { ...quiet, ...unread } : quiet;
};

export function notificationsFeature(app: App): Feature {
  const toasts = new Toasts(app);
  let forwardedAt = Number.NEGATIVE_INFINITY;
  let focusedTabId: string | undefined;

  const announce = (notification: NotificationView): void => {
    const { host } = app.session;
    const { workspaceTitle, title, subtitle, body } = notification;
    toasts.show(notification);
    focusedTabId = app.session.focusedPane.selectedTabId;
    if (performance.now() - forwardedAt < FORWARD_INTERVAL_MS) return;
    forwardedAt = performance.now();
    const heading = title === workspaceTitle ? title : `${workspaceTitle}: ${title}`;
    host.write(notificationSequence(host.name, process.env, heading, body || subtitle));
  };
  const onEvent = (event: ClientEvent): void => {
    if (event.event === 'client.notification' && !(event.inView && app.chrome.hostFocused))
      announce(event.notification);
    if (event.event !== 'client.state') return;
    const { selectedTabId } = app.session.focusedPane;
    if (selectedTabId !== focusedTabId) toasts.dismiss(({ surfaceId }) => surfaceId === selectedTabId);
    focusedTabId = selectedTabId;
  };
  return { actions: actions(toasts), button, overlays: () => toasts.plans(), onEvent };
}
