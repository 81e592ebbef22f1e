import { ProgramaError } from '../../../protocol/errors.ts';
import type { ParsedParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import { pageOf } from '../../../protocol/paging.ts';
import type { Target } from '../../model/find.ts';
import { markRead } from '../../model/notifications.ts';
import { removeFrom } from '../../model/order.ts';
import { allWorkspaces, type InWorkspace, type Notification, type State } from '../../model/state.ts';
import { pairOf, surfaceIds } from '../results/ids.ts';
import type { Context, Handlers } from '../socket/context.ts';
import { notificationView } from './notifier.ts';

function create(
  { core, find }: Context,
  params: ParsedParamsOf<'notification.create'>,
): ResultOf<'notification.create'> {
  const spot = find.surface(params);
  const { id } = core.notifier.post(spot, { ...params, title: params.title.trim() || 'Notification' });
  return { ...surfaceIds(spot), notification_id: id };
}

function findNotification({ notifications }: State, notification_id: string): Notification {
  const notification = notifications.find(({ id }) => id === notification_id.toUpperCase());
  if (notification) return notification;
  throw new ProgramaError('not_found', `no such notification: ${notification_id.slice(0, 80)}`);
}

const namesWorkspace = ({ workspace_id, surface_id }: Target): boolean => !!(workspace_id ?? surface_id);

/** Those of the workspace that the target names, else of its window, else all. */
function within({ state, find }: Context, target: Target): Notification[] {
  if (!namesWorkspace(target) && !target.window_id) return state.notifications;
  const { window, workspace } = find.workspace(target);
  const ids = new Set((namesWorkspace(target) ? [workspace] : window.workspaces).map(({ id }) => id));
  return state.notifications.filter(({ workspaceId }) => ids.has(workspaceId));
}

export const notificationHandlers = {
  'notification.create': create,
  'notification.create_for_surface': create,
  'notification.create_for_target': create,

  'notification.list': (context, params) => {
    const { items, nextOffset } = pageOf(within(context, params), params);
    const notifications = items.map((notification) => {
      const { id, workspaceId, surfaceId, isRead, title, subtitle, body, createdAt } = notification;
      const place = { workspace_id: workspaceId, surface_id: surfaceId };
      return { id, ...place, is_read: isRead, title, subtitle, body, created_at: createdAt };
    });
    return { notifications, nextOffset };
  },

  'notification.mark_read': (context, params) => {
    const id = params.notification_id;
    return { marked: markRead(id ? [findNotification(context.state, id)] : within(context, params)) };
  },

  'notification.dismiss': ({ state }, { notification_id }) => {
    const notification = findNotification(state, notification_id);
    removeFrom(state.notifications, notification);
    return { notification_id: notification.id };
  },

  'notification.clear': (context, target) => {
    const { state, find } = context;
    const cleared = new Set(within(context, target));
    state.notifications = state.notifications.filter((notification) => !cleared.has(notification));
    const ids = namesWorkspace(target) ? pairOf('workspace', find.workspace(target).workspace) : {};
    return { ...ids, cleared: cleared.size };
  },

  'client.notifications': ({ state }) => {
    const places = new Map(allWorkspaces(state).map((at) => [at.workspace.id, at]));
    return {
      notifications: state.notifications.map((notification) =>
        notificationView(notification, places.get(notification.workspaceId) as InWorkspace),
      ),
    };
  },
} satisfies Handlers;
