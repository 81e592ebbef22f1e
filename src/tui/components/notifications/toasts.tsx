import type { ReactNode } from 'react';
import type { Rect, Size } from '../../../base/geometry.ts';
import type { NotificationView } from '../../../protocol/client-events.ts';
import { jumpTo } from '../../actions/notifications.ts';
import { Hit } from '../../ink/hit.tsx';
import type { App } from '../../ui/app.ts';
import { useApp, useTheme } from '../../ui/context.ts';
import { placeWithin } from '../../ui/popups.ts';
import type { RegionPlan } from '../../ui/regions.tsx';
import { Popover, usePopoverRoom } from '../popover.tsx';
import { button, SpanLine, useHover } from '../span-line.tsx';
import { spread } from '../spans.ts';
import { Wrapped } from './wrapped.tsx';

const SHOWN_MS = 6000;
const TOAST_WIDTH = 44;
/** The screen has one toast for each of this many rows, up to the most. */
const ROWS_PER_TOAST = 14;
const MAX_TOASTS = 3;

function Toast({ notification, jumpKeys }: { notification: NotificationView; jumpKeys: string }): ReactNode {
  const { id, title, subtitle, body, workspaceTitle } = notification;
  const app = useApp();
  const theme = useTheme();
  const hover = useHover();
  const width = Math.max(1, usePopoverRoom().width - 1);
  const dismiss = (): void => app.chrome.toasts.dismiss((toast) => toast.id === id);
  const head = [
    { text: ` ${theme.glyphs.dot} `, color: theme.accent },
    { text: title, bold: true },
    { text: subtitle && `  ${subtitle}`, color: theme.muted },
  ];
  const close = button(theme.glyphs.close, { id: 'close', onClick: dismiss }, hover, theme);
  return (
    <Hit
      flexDirection="column"
      onClick={() => jumpTo(app, notification)}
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

  /** Down the right side, under the tab row and under the region with the key `after`, if there is one. */
  plans(screen: Size, after: string): RegionPlan[] {
    const { regions, keyboard } = this.app;
    const keys = [after, ...this.shown.map(({ id }) => `toast-${id}`)];
    return this.shown.slice(0, Math.max(1, Math.floor(screen.height / ROWS_PER_TOAST))).map((notification, index) => ({
      key: keys[index + 1] as string,
      content: <Toast notification={notification} jumpKeys={index ? '' : keyboard.hintFor('notifications.jump')} />,
      width: Math.min(TOAST_WIDTH, screen.width),
      place: (size): Rect => {
        const above = regions.get(keys[index] as string)?.rect;
        return placeWithin(screen, size, { x: screen.width - size.width - 1, y: above ? above.y + above.height : 1 });
      },
    }));
  }
}
