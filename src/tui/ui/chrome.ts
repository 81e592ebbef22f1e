import type { ClientEvent, NotificationView } from '../../protocol/client-events.ts';
import type { DragView } from '../components/dragging/drag-view.ts';
import { Toasts } from '../components/notifications/toasts.tsx';
import { SidebarState } from '../components/sidebar/state.tsx';
import { notificationSequence } from '../host/notify.ts';
import type { App } from './app.ts';

const FLASH_MS = 600;
const MINUTE_MS = 60_000;
/** Of a burst of notifications, the host hears only the first. */
const FORWARD_INTERVAL_MS = 500;

/** What one client keeps about its tab rows, sidebar, bar and toasts, beyond the server's state. */
export class Chrome {
  readonly sidebar: SidebarState;
  readonly toasts: Toasts;
  drag: DragView | undefined;
  flashing: { paneId: string; workspaceId: string } | undefined;
  /** The host terminal has the keyboard, as far as we know. */
  hostFocused = true;

  private flashTimer: NodeJS.Timeout | undefined;
  private minuteTimer: NodeJS.Timeout | undefined;
  private forwardedAt = Number.NEGATIVE_INFINITY;
  private focusedTabId: string;

  constructor(private readonly app: App) {
    this.sidebar = new SidebarState(app);
    this.toasts = new Toasts(app);
    this.focusedTabId = app.session.focusedPane.selectedTabId;
  }

  /** The workspace whose row flashes in place of a pane that is not shown. */
  get flashingOutOfSight(): string | undefined {
    const { flashing } = this;
    return this.app.session.visiblePanes.some(({ id }) => id === flashing?.paneId) ? undefined : flashing?.workspaceId;
  }

  setHostFocused(focused: boolean): void {
    this.hostFocused = focused;
    this.app.session.reportHost({ focused });
  }

  /** For what shows an elapsed time. With none on the screen, no timer runs. */
  redrawInAMinute(): void {
    this.minuteTimer ??= setTimeout(() => {
      this.minuteTimer = undefined;
      this.app.session.invalidate();
    }, MINUTE_MS);
  }

  handleEvent(event: ClientEvent): void {
    if (event.event === 'client.flash') this.flash(event);
    if (event.event === 'client.notification' && !(event.inView && this.hostFocused)) this.announce(event.notification);
    if (event.event !== 'client.state') return;
    const { selectedTabId } = this.app.session.focusedPane;
    if (selectedTabId !== this.focusedTabId) this.toasts.dismiss(({ surfaceId }) => surfaceId === selectedTabId);
    this.focusedTabId = selectedTabId;
  }

  private flash(place: Chrome['flashing']): void {
    this.flashing = place;
    clearTimeout(this.flashTimer);
    if (place) this.flashTimer = setTimeout(() => this.flash(undefined), FLASH_MS);
    this.app.session.invalidate();
  }

  private announce(notification: NotificationView): void {
    const { host } = this.app.session;
    const { workspaceTitle, title, subtitle, body } = notification;
    this.toasts.show(notification);
    if (performance.now() - this.forwardedAt < FORWARD_INTERVAL_MS) return;
    this.forwardedAt = performance.now();
    const heading = title === workspaceTitle ? title : `${workspaceTitle}: ${title}`;
    host.write(notificationSequence(host.name, process.env, heading, body || subtitle));
  }
}
