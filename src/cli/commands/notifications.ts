import { defineCommand, type Family } from '../command.ts';
import type { Context, Target, TargetFlags } from '../context.ts';
import { UsageError } from '../errors.ts';
import { printable, rowsOr } from '../output.ts';
import { handle, operand, phrase, required, text, toggle } from '../params.ts';
import { onSurface } from './flags.ts';

const scope = {
  workspace: handle('workspace', 'The workspace. Default: your own, else all of them'),
  all: toggle('Those of every workspace'),
};

function scopeOf(context: Context, args: TargetFlags & { all?: true }): Target {
  if (args.all && args.workspace) throw new UsageError('give --all or --workspace, not both');
  return args.all ? {} : context.target(args);
}

export const notifications: Family = {
  title: 'Notifications',
  commands: [
    defineCommand({
      name: 'notify',
      summary: 'Notify the person, and mark a tab unread',
      example: "notify --title Build --body 'All tests pass'",
      params: {
        title: text('text', 'Default: Notification'),
        subtitle: text('text', 'A line under the title'),
        body: text('text', 'The message'),
        ...onSurface,
        message: phrase('The same as --body'),
      },
      async run(args, context) {
        const { title, subtitle, message, body = message } = args;
        if (message !== undefined && body !== message)
          throw new UsageError('notify: give --body or a message, not both');
        await context.perform('notification.create', { ...context.target(args), title, subtitle, body });
      },
    }),
    defineCommand({
      name: 'list-notifications',
      summary: 'List notifications, newest first',
      example: 'list-notifications --json',
      params: { workspace: handle('workspace', 'Only those of this workspace') },
      async run({ workspace }, { call, out, globals }) {
        const { notifications } = await call('notification.list', {
          workspace_id: workspace,
          window_id: globals.window,
        });
        const rows = notifications.map(({ id, workspace_id, surface_id, is_read, title, subtitle, body }, index) => {
          const fields = [id, workspace_id, surface_id ?? 'none', is_read ? 'read' : 'unread', title, subtitle, body];
          return printable(`${index}:${fields.join('|')}`);
        });
        out.result(notifications, rowsOr('No notifications', rows));
      },
    }),
    defineCommand({
      name: 'mark-notifications-read',
      summary: 'Mark notifications as read',
      example: 'mark-notifications-read --all',
      params: { id: operand(text('id', 'Only this notification')), ...scope },
      async run(args, context) {
        const params = args.id === undefined ? scopeOf(context, args) : { notification_id: args.id };
        await context.perform('notification.mark_read', params);
      },
    }),
    defineCommand({
      name: 'dismiss-notification',
      summary: 'Remove one notification',
      example: 'dismiss-notification 5D0C2B1E-7A43-4F0B-9C55-0E6B8A1D2F34',
      params: { id: required(operand(text('id', 'As list-notifications prints it'))) },
      run: ({ id }, context) => context.perform('notification.dismiss', { notification_id: id }),
    }),
    defineCommand({
      name: 'clear-notifications',
      summary: 'Remove notifications',
      example: 'clear-notifications --all',
      params: scope,
      run: (args, context) => context.perform('notification.clear', scopeOf(context, args)),
    }),
  ],
};
