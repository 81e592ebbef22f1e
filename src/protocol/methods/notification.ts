import * as z from 'zod';
import type { NotificationView } from '../client-events.ts';
import { defineMethod } from './define.ts';

export const notificationMethods = [
  defineMethod({
    name: 'client.notifications',
    description: 'List the notifications of all windows, newest first, as a client shows them.',
    effect: 'read',
    params: {},
    result: { notifications: z.custom<NotificationView[]>() },
    tool: false,
  }),
] as const;
