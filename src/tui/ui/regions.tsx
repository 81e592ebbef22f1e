import { isDeepStrictEqual } from 'node:util';
import { isValidElement, type ReactElement } from 'react';
import type { Rect, Size } from '../../base/geometry.ts';
import { Region } from '../ink/region.tsx';
import type { App } from './app.ts';
import { AppContext, RoomContext, ThemeContext } from './context.ts';
import { Pacer } from './pacer.ts';
import type { Theme } from './theme.ts';

/** One region of the interface, as it should be now. */
export interface RegionPlan {
  key: string;
  /** It is drawn again only when its props differ in value, so they should be plain data or stable functions. */
  content: ReactElement;
  width: number;
  /** Given the size that it was drawn at. */
  place(size: Size): Rect;
  dimsBelow?: boolean;
  /** What must show at once. While it stays the same, other changes of the props wait for a quiet moment. */
  essence?: string;
  /** The mouse passes through it. */
  ghostly?: boolean;
}

export const fixedAt = (rect: Rect): Pick<RegionPlan, 'width' | 'place'> => ({ width: rect.width, place: () => rect });

interface Mounted {
  region: Region;
  drawn?: { content: ReactElement; room: Size; theme: Theme; essence?: string };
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
      const { key, content, width, place, dimsBelow, essence, ghostly = false } = plan;
      const entry = this.mounted.get(key) as Mounted;
      const { region, drawn } = entry;
      const room = { width, height: this.app.session.host.size.height };
      const draw = (): void => this.draw(entry, { content, room, theme, essence });
      const isOutdated = drawn?.theme !== theme || !isDeepStrictEqual(drawn.room, room) || drawn.essence !== essence;
      if (!isOutdated && sameElement(drawn.content, content)) entry.staleSince = undefined;
      else if (isOutdated || essence === undefined) draw();
      else {
        entry.staleSince ??= performance.now();
        waiting.push({ since: entry.staleSince, draw });
      }
      region.rect = place({ width, height: region.rows.length });
      region.restyleBelow = dimsBelow ? theme.recede : undefined;
      region.ghostly = ghostly;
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
