import type { ReactNode } from 'react';
import type { Rect } from '../../../base/geometry.ts';
import type { NotificationView } from '../../../protocol/client-events.ts';
import { goToSurface, goToWorkspace } from '../../core/actions/session.ts';
import { type App, runActionById, useTheme } from '../../core/app.ts';
import { Popover, usePopoverRoom } from '../../core/components/popover.tsx';
import { button, SpanLine, useHover } from '../../core/components/span-line.tsx';
import { spread } from '../../core/components/spans.ts';
import { Hit } from '../../core/ink/hit.tsx';
import { NOTICE_KEY } from '../../core/popups/notice-box.tsx';
import type { RegionPlan } from '../../core/regions/plan.ts';
import { Wrapped } from './wrapped.tsx';

const SHOWN_MS = 6000;
const TOAST_WIDTH = 44;
/** The screen has one toast for each of this many rows, up to the most. */
const ROWS_PER_TOAST = 14;
const MAX_TOASTS = 3;

function Toast(props: { toasts: Toasts; notification: NotificationView; jumpKeys: string }): ReactNode {
  const { toasts, notification, jumpKeys } = props;
  const { id, title, subtitle, body, workspaceTitle } = notification;
  const theme = useTheme();
  const hover = useHover();
  const width = Math.max(1, usePopoverRoom().width - 1);
  const dismiss = (): void => toasts.dismiss((toast) => toast.id === id);
  const head = [
    { text: ` ${theme.glyphs.dot} `, color: theme.accent },
    { text: title, bold: true },
    { text: subtitle && `  ${subtitle}`, color: theme.muted },
  ];
  const close = button(theme.glyphs.close, { id: 'close', onClick: dismiss }, hover, theme);
  return (
    <Hit
      flexDirection="column"
      onClick={() => toasts.jumpTo(notification)}
      onRightClick={dismiss}
      onMiddleClick={dismiss}
    >
      <Popover flush title={workspaceTitle} status={jumpKeys}>
        <SpanLine spans={spread(head, [close], width + 1, theme, undefined)} width={width + 1} hover={hover} />
        {body ? <Wrapped text={body} width={width} indent={3} lines={2} /> : null}
      </Popover>
    </Hit>
  );
}

/** The notifications that have just come, newest first. They never take the keys. */
export class Toasts {
  private shown: NotificationView[] = [];

  constructor(private readonly app: App) {}

  /** It takes the place of one from the same tab. */
  show(notification: NotificationView): void {
    this.dismiss(({ surfaceId }) => surfaceId === notification.surfaceId);
    this.shown = [notification, ...this.shown].slice(0, MAX_TOASTS);
    setTimeout(() => this.dismiss(({ id }) => id === notification.id), SHOWN_MS);
    this.app.session.invalidate();
  }

  dismiss(matches: (toast: NotificationView) => boolean): void {
    if (!this.shown.some(matches)) return;
    this.shown = this.shown.filter((toast) => !matches(toast));
    this.app.session.invalidate();
  }

  /** Goes to the tab that a notification came from, wherever it is by now, or else to its workspace. */
  async jumpTo(seen: NotificationView): Promise<void> {
    const { app } = this;
    this.dismiss(({ id }) => id === seen.id);
    const { notifications } = await app.call('client.notifications', {});
    const current = notifications.find(({ id }) => id === seen.id);
    const { surfaceId, workspaceId } = current ?? seen;
    if (seen.opens === 'storage') {
      app.session.setPreferences({ sidebarHidden: false });
      runActionById(app, 'storage.show');
    } else {
      await (surfaceId ? goToSurface(app, surfaceId) : goToWorkspace(app, workspaceId));
    }
    if (current) await app.call('notification.mark_read', { notification_id: current.id });
  }

  /** Down the right side, under the tab row and under the notice, if there is one. */
  plans(): RegionPlan[] {
    const { regions, keyboard, session, bodies } = this.app;
    const screen = session.host.size;
    const jumpKeys = keyboard.hintFor('notifications.jump');
    const keys = [NOTICE_KEY, ...this.shown.map(({ id }) => `toast-${id}`)];
    return this.shown.slice(0, Math.max(1, Math.floor(screen.height / ROWS_PER_TOAST))).map((notification, index) => ({
      key: keys[index + 1] as string,
      content: <Toast toasts={this} notification={notification} jumpKeys={index ? '' : jumpKeys} />,
      width: Math.min(TOAST_WIDTH, screen.width),
      place: (size): Rect => {
        const above = regions.get(keys[index] as string)?.rect;
        return bodies.clearOfHeaders({
          ...size,
          x: screen.width - size.width - 1,
          y: above ? above.y + above.height : 1,
        });
      },
    }));
  }
}
