import type { Rect } from '../../../base/geometry.ts';
import type { App } from '../app.ts';
import { tagPlan } from '../components/tag.tsx';
import { dragPlans } from '../dragging/plans.tsx';
import { tabRowPlans } from '../panes/tab-row.tsx';
import { noticePlans } from '../popups/notice-box.tsx';
import type { RegionPlan } from './plan.ts';

/* Which regions there are, where, and with what data. */

/** The regions that share the screen with the panes. */
export const chromePlans = (app: App): RegionPlan[] => [
  ...app.session.visiblePanes.flatMap((pane) => tabRowPlans(app, pane)),
  ...app.features.flatMap(({ regions }) => regions?.(app) ?? []),
];

/** The regions that float over them, bottom first. */
export function floatingPlans(app: App, outage: RegionPlan[], hint?: { text: string; rect: Rect }): RegionPlan[] {
  const screen = app.session.host.size;
  const hints = hint ? [tagPlan('hint', [{ text: hint.text }], hint.rect, screen)] : [];
  const overlays = app.features.flatMap((feature) => feature.overlays?.(app) ?? []);
  const notice = noticePlans(app);
  // An overlay never hides a popup. A notice may, since it can be about that popup.
  const stacked = app.popups.top ? [...overlays, ...app.popups.plans(screen), ...notice] : [...notice, ...overlays];
  return [...stacked, ...outage, ...dragPlans(app), ...hints];
}
