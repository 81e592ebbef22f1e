import { barPlans } from '../components/bar/plans.tsx';
import { dragPlans } from '../components/dragging/plans.tsx';
import { prefixHintPlans } from '../components/keys/prefix-hint.tsx';
import { NoticeBox } from '../components/notice-box.tsx';
import { sidebarPlans } from '../components/sidebar/plans.tsx';
import { tabRowPlans } from '../components/tabs/plans.tsx';
import { tagPlan } from '../components/tag.tsx';
import { historyBadgePlan } from '../copy/badge.tsx';
import type { App } from './app.ts';
import { placeWithin } from './popups.ts';
import type { RegionPlan } from './regions.tsx';

const NOTICE_WIDTH = 56;
const NOTICE_KEY = 'notice';

/* Which regions there are, where, and with what data. */

/** The regions that share the screen with the panes. The sidebar is last, since it may lie over the others. */
export function chromePlans(app: App): RegionPlan[] {
  const panes = app.session.visiblePanes;
  return [
    ...panes.flatMap((pane) => [...tabRowPlans(app, pane), ...historyBadgePlan(app, pane)]),
    ...barPlans(app),
    ...sidebarPlans(app),
  ];
}

function noticePlans({ session, notices }: App): RegionPlan[] {
  if (!notices.current) return [];
  const screen = session.host.size;
  const place: RegionPlan['place'] = (size) => placeWithin(screen, size, { x: screen.width - size.width - 1, y: 1 });
  return [
    {
      key: NOTICE_KEY,
      content: <NoticeBox {...notices.current} />,
      width: Math.min(NOTICE_WIDTH, screen.width),
      place,
    },
  ];
}

/** The regions that float over them, bottom first. */
export function floatingPlans(app: App): RegionPlan[] {
  const { session, popups, chrome, mouse } = app;
  const screen = session.host.size;
  const { hint } = mouse;
  const hints = hint ? [tagPlan('hint', [{ text: hint.text }], hint.rect, screen)] : [];
  // A toast never hides a popup. A notice may, since it can be about that popup.
  const news = [...noticePlans(app), ...chrome.toasts.plans(screen, NOTICE_KEY)];
  const over = popups.top ? news.splice(0, app.notices.current ? 1 : 0) : [];
  over.push(...app.reconnecting.plans());
  return [...news, ...prefixHintPlans(app), ...popups.plans(screen), ...over, ...dragPlans(app), ...hints];
}
