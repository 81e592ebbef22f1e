import { TokenBucket } from '../../../base/scheduling/token-bucket.ts';
import type { NotificationView } from '../../../protocol/client-events.ts';
import { newId } from '../../model/create.ts';
import { addNotification, markSeen } from '../../model/notifications.ts';
import type { InWorkspace, Notification, Spot, Surface } from '../../model/state.ts';
import { workspaceTitle } from '../../model/state.ts';
import type { Clients } from '../clients/clients.ts';
import type { Hub } from '../hub.ts';
import { oneLine } from '../results/one-line.ts';
import type { Terminal } from '../terminals/terminal.ts';
import type { Terminals } from '../terminals/terminals.ts';
import type { Content } from './alerts.ts';
import { Alerts } from './alerts.ts';
import { NotificationCommand } from './command.ts';

const TOAST_BURST = 20;
const TOAST_REFILL_MS = 500;

/** The one way to notify the person. */
export class Notifier {
  readonly alertsOf: (terminal: Terminal) => Alerts;
  private readonly toasts = new TokenBucket(TOAST_BURST, TOAST_REFILL_MS);
  private readonly command: NotificationCommand;
  /** The server's own news, until there is a surface to pin it to. */
  private readonly announcements: Content[] = [];

  constructor(private readonly core: Hub & { terminals: Terminals; clients: Clients }) {
    this.command = new NotificationCommand(core);
    this.alertsOf = core.terminals.addPart((terminal) => new Alerts(core, terminal, this.post.bind(this)));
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
