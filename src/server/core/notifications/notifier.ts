import { homedir } from 'node:os';
import pLimit from 'p-limit';
import { TokenBucket } from '../../../base/scheduling/token-bucket.ts';
import type { NotificationView } from '../../../protocol/client-events.ts';
import { runProgram } from '../../host/run.ts';
import { newId } from '../../model/create.ts';
import { addNotification, markSeen } from '../../model/notifications.ts';
import { branchOf } from '../../model/reports.ts';
import { type InWorkspace, type Notification, type Spot, type Surface, workspaceTitle } from '../../model/state.ts';
import type { Clients } from '../clients/clients.ts';
import type { Hub } from '../hub.ts';
import { oneLine } from '../results/one-line.ts';
import { panePath } from '../terminals/environment.ts';
import type { Terminal } from '../terminals/terminal.ts';
import type { Terminals } from '../terminals/terminals.ts';
import { Alerts, type Content } from './alerts.ts';

const MAX_RUNNING = 4;
const MAX_WAITING = 50;
const TIMEOUT_MS = 30_000;

export type Variables = Record<string, string | null | undefined>;

/** No environment can hold a NUL. */
const withoutNul = (text: string): string => text.replaceAll('\0', '');

/** Runs `notifications.command`. A notification's text reaches it only in variables, so the text is never run. */
class NotificationCommand {
  private readonly queue = pLimit(MAX_RUNNING);

  private readonly sources: ((spot: Spot) => Promise<Variables>)[] = [];

  constructor(private readonly core: Hub) {}

  /** The command waits for them. Each name is given after `PROGRAMA_NOTIFICATION_`. */
  addVariables(source: (spot: Spot) => Promise<Variables>): void {
    this.sources.push(source);
  }

  run({ title, subtitle, body }: Notification, spot: Spot): void {
    const { settings, socketPath, log } = this.core;
    const command = settings.values['notifications.command'].trim();
    if (!command || this.queue.pendingCount >= MAX_WAITING) return;
    const names = { SESSION: spot.window.name, WORKSPACE: workspaceTitle(spot.workspace) };
    const texts = { TITLE: title, SUBTITLE: subtitle, BODY: body, ...names, BRANCH: branchOf(spot.surface)?.branch };
    const more = Promise.all(this.sources.map((source) => source(spot)));
    this.queue(async () => {
      const variables = [texts, ...(await more)].flatMap((each) => Object.entries(each));
      const env = {
        ...Object.fromEntries(
          variables.map(([name, text]) => [`PROGRAMA_NOTIFICATION_${name}`, withoutNul(text ?? '')]),
        ),
        PATH: panePath(settings.values),
        PROGRAMA_WORKSPACE_ID: spot.workspace.id,
        PROGRAMA_SURFACE_ID: spot.surface.id,
        PROGRAMA_SOCKET_PATH: socketPath,
      };
      const options = { env, cwd: homedir(), timeout: TIMEOUT_MS, maxBuffer: 1024 * 1024 };
      const { exitCode, stderr } = await runProgram('/bin/sh', ['-c', command], options);
      if (exitCode === 0) return;
      log.info('notifications', `the command failed (${exitCode ?? 'no exit status'}): ${stderr.slice(0, 500)}`);
    }).catch((error: unknown) => log.error('notifications', error));
  }
}

const TOAST_BURST = 20;
const TOAST_REFILL_MS = 500;

/** The one way to notify the person. */
export class Notifier {
  readonly alertsOf: (terminal: Terminal) => Alerts;
  private readonly toasts = new TokenBucket(TOAST_BURST, TOAST_REFILL_MS);
  readonly command: NotificationCommand;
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
    this.command.run(notification, spot);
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
