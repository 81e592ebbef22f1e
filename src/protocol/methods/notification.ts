import * as z from 'zod';
import type { NotificationView } from '../client-events.ts';
import { defineMethod } from './define.ts';
import { inWorkspace, KIB, onSurface, paging, surfaceId, textUpTo } from './params.ts';
import { count, flag, maybeText, nextPage, pair, surfaceIds, text } from './shapes.ts';
import { reports } from './sidebar.ts';

const content = {
  title: textUpTo(4 * KIB).default('Notification'),
  subtitle: textUpTo(4 * KIB).default(''),
  body: textUpTo(64 * KIB).default(''),
};
const created = { ...surfaceIds, notification_id: text };
const createsForSurface = {
  description: 'The same as notification_create, for a surface that must be named.',
  ...reports,
  params: { ...content, surface_id: surfaceId, ...inWorkspace },
  result: created,
} as const;
const notificationId = text.min(1).describe("A notification's id");

export const notificationMethods = [
  defineMethod({
    name: 'notification.create',
    description: 'Notify the person, and mark a tab unread. It moves no focus.',
    ...reports,
    params: { ...content, ...onSurface },
    result: created,
    tool: { target: 'own', listed: true },
  }),
  defineMethod({ name: 'notification.create_for_surface', ...createsForSurface }),
  defineMethod({ name: 'notification.create_for_target', ...createsForSurface }),
  defineMethod({
    name: 'notification.list',
    description: 'List notifications, newest first: those of one workspace, or all.',
    effect: 'read',
    params: { ...inWorkspace, ...paging },
    result: () => ({
      notifications: z.array(
        z.object({
          id: text,
          workspace_id: text,
          surface_id: maybeText.describe('Null once the tab has closed'),
          is_read: flag,
          title: text,
          subtitle: text,
          body: text,
          created_at: z.number(),
        }),
      ),
      ...nextPage,
    }),
  }),
  defineMethod({
    name: 'notification.mark_read',
    description: "Mark notifications as read: one, a workspace's, or all.",
    effect: 'write',
    displayOnly: true,
    params: () => ({ notification_id: notificationId.optional(), ...inWorkspace }),
    result: { marked: count },
  }),
  defineMethod({
    name: 'notification.dismiss',
    description: 'Remove one notification.',
    effect: 'destructive',
    displayOnly: true,
    params: { notification_id: notificationId },
    result: { notification_id: text },
  }),
  defineMethod({
    name: 'notification.clear',
    description: "Remove a workspace's notifications or, with no workspace_id, all of them.",
    effect: 'destructive',
    displayOnly: true,
    params: inWorkspace,
    result: () => ({ ...pair('workspace', text.optional()), cleared: count }),
    tool: { target: 'optional' },
  }),
  defineMethod({
    name: 'client.notifications',
    description: 'List the notifications of all windows, newest first, as a client shows them.',
    effect: 'read',
    result: { notifications: z.custom<NotificationView[]>() },
  }),
] as const;
