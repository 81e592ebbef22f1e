import { isDeepStrictEqual } from 'node:util';
import { clamp, intersection } from '../../../base/geometry.ts';
import { tileStyle } from '../../../vt/images/tiles.ts';
import { USUAL_CELL } from '../../../vt/input/encode.ts';
import type { Style } from '../../../vt/style.ts';
import type { TilePainter } from '../compositor/compositor.ts';
import type { HostRow } from '../compositor/paint-row.ts';
import type { Pen } from '../compositor/pen.ts';
import type { Session } from '../session.ts';
import { BLANK, blockAt, shade } from './blocks.ts';
import { Decoder } from './decoder.ts';
import type { Rendering, Target } from './jobs.ts';
import { KittyOutput } from './kitty-output.ts';
import type { Output, View } from './output.ts';
import { Renderings } from './renderings.ts';
import { SixelOutput } from './sixel-output.ts';
import { nameOfPoint, nameOfSpot, type Run, runsOf, type Spot, spotsOf } from './spots.ts';

const MAX_SIXEL_COLORS = 256;

/** Draws the images whose tiles are on the screen, in the best way that the host has. */
export class ImagePainter implements TilePainter {
  private readonly decoder = new Decoder();
  private renderings: Renderings;
  private output: Output | undefined;
  /** By the host's row. */
  private runs: Run[][] = [];
  private spots = new Map<string, Spot>();
  /**
   * The newest rendering for each origin. It stays until the next is ready, so that an animation does not flicker, and
   * is seen even if its frames come faster than they are decoded.
   */
  private readonly newest = new Map<string, Rendering>();
  private readonly overwritten = new Set<string>();
  private readonly styles = new WeakMap<Rendering, Style>();
  private styleCount = 0;
  private loadCount = 0;
  private isLoading = false;
  private hasChanged = false;

  constructor(private readonly session: Session) {
    this.renderings = new Renderings(session.server, this.decoder, { kind: 'blocks' });
  }

  get isOutdated(): boolean {
    return !isDeepStrictEqual(this.target, this.renderings.target);
  }

  clear(pen: Pen): void {
    this.output?.clear(pen);
    this.runs = [];
    this.hasChanged = true;
    if (!this.isOutdated) return;
    const { target, decoder, session } = this;
    this.renderings = new Renderings(session.server, decoder, target);
    this.newest.clear();
    if (target.kind === 'blocks') this.output = undefined;
    else if (target.kind === 'kitty') this.output = new KittyOutput(target.cell);
    else this.output = new SixelOutput(target.cell, decoder, () => this.paintAgain());
  }

  prepareRow(row: HostRow, y: number): void {
    const { features } = this.session.host;
    const runs = runsOf(row, y);
    this.hasChanged ||= runs.length > 0 || !!this.runs[y]?.length;
    this.runs[y] = runs;
    const hasPixels = y < this.rowsWithPixels;
    for (const run of runs) {
      const found = this.find(run);
      for (let x = run.x; x < run.x + run.width; x++) {
        if (!found) [row.glyphs[x], row.styles[x]] = BLANK;
        else if (found === 'failed') [row.glyphs[x], row.styles[x]] = shade(features);
        else if (hasPixels) row.styles[x] = this.styleOf(found);
        else [row.glyphs[x], row.styles[x]] = blockAt(found, x - run.origin.x, y - run.origin.y, features);
      }
    }
  }

  noteBlanked(x: number, y: number): void {
    const run = this.runs[y]?.find((each) => x >= each.x && x < each.x + each.width);
    if (run) this.overwritten.add(nameOfSpot(run));
  }

  finish(pen: Pen): void {
    if (!this.hasChanged) return;
    this.hasChanged = false;
    const before = this.spots;
    this.spots = spotsOf(this.runs);
    const views = new Map<string, View>();
    const origins = new Set<string>();
    for (const [name, spot] of this.spots) {
      const { origin } = spot;
      origins.add(nameOfPoint(origin));
      if (!before.has(name)) this.renderings.retry(spot.key);
      const rendering = this.find(spot);
      if (typeof rendering !== 'object') continue;
      this.newest.set(nameOfPoint(origin), rendering);
      const height = Math.min(rendering.rows, this.rowsWithPixels - origin.y);
      const parts = spot.parts
        .map((part) => intersection(part, { x: 0, y: 0, width: rendering.cols, height }))
        .filter((part) => part.width > 0 && part.height > 0);
      views.set(name, { rendering, origin, parts, isOverwritten: this.overwritten.has(name) });
    }
    this.output?.show(pen, views);
    this.overwritten.clear();
    for (const origin of this.newest.keys()) if (!origins.has(origin)) this.newest.delete(origin);
    this.renderings.keepFor(new Set(Array.from(this.spots.values(), ({ key }) => key)));
    void this.loadNext();
  }

  private get target(): Target {
    const { graphics, colors } = this.session.host;
    const { kitty, sixel, sixelColors = MAX_SIXEL_COLORS, cell } = graphics;
    if (kitty) return { kind: 'kitty', cell: cell ?? USUAL_CELL };
    // The host cannot be told to scale a sixel image, so it takes the true size of a cell to keep one in its pane.
    if (!sixel || !cell) return { kind: 'blocks' };
    return { kind: 'sixel', cell, colors: clamp(sixelColors, 2, MAX_SIXEL_COLORS), background: colors.background ?? 0 };
  }

  /** The rows below have half blocks. A sixel image in the last row would scroll the host's screen. */
  private get rowsWithPixels(): number {
    const { height } = this.session.host.size;
    return { blocks: 0, kitty: height, sixel: height - 1 }[this.renderings.target.kind];
  }

  private find({ key, origin }: Run | Spot): Rendering | 'failed' | undefined {
    return this.renderings.get(key) ?? this.newest.get(nameOfPoint(origin));
  }

  /** Each rendering has its own, so that the cells of one are blanked before the next is drawn. */
  private styleOf(rendering: Rendering): Style {
    const style = this.styles.get(rendering) ?? tileStyle(++this.styleCount);
    this.styles.set(rendering, style);
    return style;
  }

  /** One at a time, so that images which have gone by are never fetched. They take turns, in case one is animated. */
  private async loadNext(): Promise<void> {
    const { renderings } = this;
    const wanted = [...this.spots.values()].filter(({ key }) => renderings.lacks(key));
    if (this.isLoading || wanted.length === 0) return;
    const { key, origin, file } = wanted[this.loadCount++ % wanted.length] as Spot;
    this.isLoading = true;
    const rendering = await renderings.load(key, file);
    if (rendering && renderings === this.renderings) this.newest.set(nameOfPoint(origin), rendering);
    this.isLoading = false;
    this.paintAgain();
  }

  private paintAgain(): void {
    this.hasChanged = true;
    this.session.compositor.damageAll();
    this.session.paintSoon();
  }
}
