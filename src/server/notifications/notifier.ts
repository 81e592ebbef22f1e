import { newId } from '../model/create.ts';
import { addNotification, markSeen, type Notification } from '../model/notifications.ts';
import type { Spot, Surface } from '../model/state.ts';
import type { Server } from '../server.ts';
import { Allowance } from './allowance.ts';
import { NotificationCommand } from './command.ts';
import { notificationView } from './view.ts';

const TOAST_BURST = 20;
const TOAST_REFILL_MS = 500;

export type Content = Pick<Notification, 'title' | 'subtitle' | 'body' | 'opens'>;

/** The one way to notify the person. */
export class Notifier {
  private readonly toasts = new Allowance(TOAST_BURST, TOAST_REFILL_MS);
  private readonly command: NotificationCommand;

  constructor(private readonly server: Server) {
    this.command = new NotificationCommand(server);
  }

  post(spot: Spot, { title, subtitle, body, opens }: Content): Notification {
    const { server } = this;
    const { customTitle } = spot.surface;
    const notification = {
      id: newId(),
      workspaceId: spot.workspace.id,
      surfaceId: spot.surface.id,
      title: customTitle && customTitle !== title ? `${title} — ${customTitle}` : title,
      subtitle,
      body,
      opens,
      isRead: false,
      createdAt: Date.now() / 1000,
    };
    addNotification(server.state, notification);
    if (this.toasts.take()) {
      const view = notificationView(notification, spot);
      for (const client of server.clients.all()) {
        client.send({
          event: 'client.notification',
          notification: view,
          inView: !opens && client.surfaceInView === spot.surface,
        });
      }
    }
    this.command.run(notification);
    server.publish();
    return notification;
  }

  /** The person typed or clicked in a surface, or came back to it. */
  seen(surface: Surface): void {
    const spot = this.server.find.spotOf(surface.id);
    if (spot && markSeen(this.server.state, spot.workspace, surface)) this.server.publish();
  }
}
