import { TokenBucket } from '../../../base/scheduling/token-bucket.ts';
import { newId } from '../../model/create.ts';
import { addNotification, markSeen, type Notification } from '../../model/notifications.ts';
import type { InWorkspace, Spot, Surface } from '../../model/state.ts';
import type { Core } from '../core.ts';
import { NotificationCommand } from './command.ts';
import { notificationView } from './view.ts';

const TOAST_BURST = 20;
const TOAST_REFILL_MS = 500;

export type Content = Pick<Notification, 'title' | 'subtitle' | 'body' | 'opens' | 'isAboutServer'>;

/** The one way to notify the person. */
export class Notifier {
  private readonly toasts = new TokenBucket(TOAST_BURST, TOAST_REFILL_MS);
  private readonly command: NotificationCommand;
  /** The server's own news, until there is a surface to pin it to. */
  private readonly announcements: Content[] = [];

  constructor(private readonly core: Core) {
    this.command = new NotificationCommand(core);
  }

  /** News of the server itself. It is logged, and shown even to a person who is looking at the surface that gets it. */
  announce(title: string, body: string): void {
    this.core.log.info('notice', `${title}. ${body}`);
    this.announcements.push({ title, subtitle: '', body, isAboutServer: true });
    setImmediate(() => this.reconcile());
  }

  reconcile(): void {
    const { find, clients, state } = this.core;
    if (!find.currentWindow) return;
    for (const content of this.announcements.splice(0)) this.post(find.surface({}), content);
    if (clients.all().length === 0) return;
    const waiting = state.notifications.filter(({ awaitsClient }) => awaitsClient);
    for (const notification of waiting) notification.awaitsClient = undefined;
    const titles = new Set<string>();
    for (const notification of waiting.filter(({ title }) => !titles.has(title) && titles.add(title))) {
      this.toast(notification, find.workspace({ workspace_id: notification.workspaceId }), undefined);
    }
  }

  post(spot: Spot, { title, subtitle, body, opens, isAboutServer }: Content): Notification {
    const { core } = this;
    const customTitle = !isAboutServer && spot.surface.customTitle;
    const notification = {
      id: newId(),
      workspaceId: spot.workspace.id,
      surfaceId: spot.surface.id,
      title: customTitle && customTitle !== title ? `${title} — ${customTitle}` : title,
      subtitle,
      body,
      opens,
      isAboutServer,
      awaitsClient: isAboutServer,
      isRead: false,
      createdAt: Date.now() / 1000,
    };
    addNotification(core.state, notification);
    if (!isAboutServer) this.toast(notification, spot, opens ? undefined : spot.surface);
    this.command.run(notification);
    core.publish();
    return notification;
  }

  /** The person typed or clicked in a surface, or came back to it. */
  seen(surface: Surface): void {
    const spot = this.core.find.spotOf(surface.id);
    if (spot && markSeen(this.core.state, spot.workspace, surface)) this.core.publish();
  }

  /** A person who is looking at `source` needs none. */
  private toast(notification: Notification, at: InWorkspace, source: Surface | undefined): void {
    if (!this.toasts.take()) return;
    const view = notificationView(notification, at);
    for (const client of this.core.clients.all()) {
      client.send({
        event: 'client.notification',
        notification: view,
        inView: !!source && client.surfaceInView === source,
      });
    }
  }
}
