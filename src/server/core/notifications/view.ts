import type { NotificationView } from '../../../protocol/client-events.ts';
import type { Notification } from '../../model/notifications.ts';
import { type InWorkspace, workspaceTitle } from '../../model/state.ts';
import { oneLine } from '../results/one-line.ts';

/** A few lines of a toast. */
const BODY_LENGTH = 500;

export function notificationView(notification: Notification, { window, workspace }: InWorkspace): NotificationView {
  return {
    ...notification,
    windowId: window.id,
    workspaceTitle: notification.isAboutServer ? 'programa' : oneLine(workspaceTitle(workspace)),
    title: oneLine(notification.title),
    subtitle: oneLine(notification.subtitle),
    body: oneLine(notification.body, BODY_LENGTH),
  };
}
