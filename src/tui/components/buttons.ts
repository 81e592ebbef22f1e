import { counted } from '../../base/wording/counted.ts';
import type { App } from '../ui/app.ts';
import type { Theme } from '../ui/theme.ts';
import { actionHit, button, type Hover } from './span-line.tsx';
import { firstFitting, type Span } from './spans.ts';

/* The buttons that the sidebar and the bar both have. */

export function notificationsButton(app: App, unreadCount: number, hover: Hover, theme: Theme): Span {
  const hit = actionHit(app, 'notifications.list');
  if (unreadCount === 0) return button(theme.glyphs.ring, hit, hover, theme);
  return { ...button(`${theme.glyphs.dot} ${unreadCount}`, hit, hover, theme, theme.accent), bold: true };
}

/** It has its word where there is room, and none of it shows while nothing listens. */
export function portsButton(app: App, count: number, room: number, hover: Hover, theme: Theme): Span[] {
  const forms = count > 0 ? [counted(count, 'port'), String(count)] : [];
  const buttons = forms.map((text) =>
    button(`${theme.glyphs.ports} ${text}`, actionHit(app, 'ports.show'), hover, theme),
  );
  return firstFitting(buttons, room);
}

/** `keys` opens the help, like `C-b ?`. */
export const helpButton = (app: App, keys: string, hover: Hover, theme: Theme): Span =>
  button(keys ? `${keys} keys` : 'keys', actionHit(app, 'help.keys'), hover, theme);

export function windowButton(app: App, name: string): Span {
  // A bare number would read as a workspace's.
  return {
    text: /^\d+$/.test(name) ? ` session ${name}` : ` ${name}`,
    bold: true,
    hit: actionHit(app, 'session.choose'),
  };
}
