import type { Handlers } from '../socket/context.ts';
import { notificationView } from './view.ts';

export const notificationHandlers = {
  'client.notifications': ({ state, find }) => ({
    notifications: state.notifications.map((notification) =>
      notificationView(notification, find.workspace({ workspace_id: notification.workspaceId })),
    ),
  }),
} satisfies Handlers;
