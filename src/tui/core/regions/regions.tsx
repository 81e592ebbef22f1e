import { isDeepStrictEqual } from 'node:util';
import { isValidElement, type ReactElement } from 'react';
import type { Size } from '../../../base/geometry.ts';
import { type App, AppContext, RoomContext, ThemeContext } from '../app.ts';
import { Region } from '../ink/region.tsx';
import type { Theme } from '../theme.ts';
import { Pacer } from './pacer.ts';
import type { RegionPlan } from './plan.ts';

interface Mounted {
  region: Region;
  drawn?: { content: ReactElement; room: Size; theme: Theme; urgentKey?: string };
  /** When a change began to wait. */
  staleSince?: number;
}

function sameElement(a: ReactElement, b: ReactElement): boolean {
  if (a === b) return true;
  const hasElements = Object.values(a.props as object).some(isValidElement);
  return a.type === b.type && !hasElements && isDeepStrictEqual(a.props, b.props);
}

/** Keeps an Ink root for each planned region, and draws only those whose data has changed. */
export class Regions {
  readonly pacer = new Pacer(() => this.app.session.invalidate());

  private mounted = new Map<string, Mounted>();

  constructor(private readonly app: App) {}

  get(key: string): Region | undefined {
    return this.mounted.get(key)?.region;
  }

  /** Returns the regions in the order of their plans. */
  update(plans: RegionPlan[], theme: Theme): Region[] {
    const before = this.mounted;
    const mount = (): Mounted => ({ region: new Region(() => this.app.session.invalidate()) });
    this.mounted = new Map(plans.map(({ key }) => [key, before.get(key) ?? mount()]));
    for (const [key, { region }] of before) if (!this.mounted.has(key)) region.unmount();

    const waiting: Parameters<Pacer['run']>[0] = [];
    const regions = plans.map((plan) => {
      const { key, content, width, place, dimsBelow, urgentKey, clickThrough = false } = plan;
      const entry = this.mounted.get(key) as Mounted;
      const { region, drawn } = entry;
      const room = { width, height: this.app.session.host.size.height };
      const draw = (): void => this.draw(entry, { content, room, theme, urgentKey });
      const isOutdated =
        drawn?.theme !== theme || !isDeepStrictEqual(drawn.room, room) || drawn.urgentKey !== urgentKey;
      if (!isOutdated && sameElement(drawn.content, content)) entry.staleSince = undefined;
      else if (isOutdated || urgentKey === undefined) draw();
      else {
        entry.staleSince ??= performance.now();
        waiting.push({ since: entry.staleSince, draw });
      }
      region.rect = place({ width, height: region.rows.length });
      region.restyleBelow = dimsBelow ? theme.recede : undefined;
      region.clickThrough = clickThrough;
      return region;
    });
    this.pacer.run(waiting);
    return regions;
  }

  private draw(entry: Mounted, drawn: NonNullable<Mounted['drawn']>): void {
    const { content, room, theme } = drawn;
    entry.drawn = drawn;
    entry.staleSince = undefined;
    entry.region.draw(
      <AppContext value={this.app}>
        <ThemeContext value={theme}>
          <RoomContext value={room}>{content}</RoomContext>
        </ThemeContext>
      </AppContext>,
      room.width,
      theme,
    );
  }
}
