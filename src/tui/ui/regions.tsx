import { isDeepStrictEqual } from 'node:util';
import { isValidElement, type ReactElement } from 'react';
import type { Rect, Size } from '../../protocol/geometry.ts';
import { Region } from '../ink/region.tsx';
import type { App } from './app.ts';
import { AppContext, RoomContext, ThemeContext } from './context.ts';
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
}

export const fixedAt = (rect: Rect): Pick<RegionPlan, 'width' | 'place'> => ({ width: rect.width, place: () => rect });

interface Mounted {
  region: Region;
  drawn?: { content: ReactElement; room: Size; theme: Theme };
}

function sameElement(a: ReactElement, b: ReactElement): boolean {
  if (a === b) return true;
  const hasElements = Object.values(a.props as object).some(isValidElement);
  return a.type === b.type && !hasElements && isDeepStrictEqual(a.props, b.props);
}

/** Keeps an Ink root for each planned region, and draws only those whose data has changed. */
export class Regions {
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

    return plans.map(({ key, content, width, place, dimsBelow }) => {
      const entry = this.mounted.get(key) as Mounted;
      const { region, drawn } = entry;
      const room = { width, height: this.app.session.host.size.height };
      if (drawn?.theme !== theme || !isDeepStrictEqual(drawn.room, room) || !sameElement(drawn.content, content)) {
        entry.drawn = { content, room, theme };
        region.draw(
          <AppContext value={this.app}>
            <ThemeContext value={theme}>
              <RoomContext value={room}>{content}</RoomContext>
            </ThemeContext>
          </AppContext>,
          width,
          theme,
        );
      }
      region.rect = place({ width, height: region.rows.length });
      region.restyleBelow = dimsBelow ? theme.recede : undefined;
      return region;
    });
  }
}
