import type { Point, Rect, Size } from '../../../base/geometry.ts';
import { type Cells, coverCells, emptyCells } from '../../../vt/cells.ts';
import { isTile } from '../../../vt/images/tiles.ts';
import { PLAIN, type Style } from '../../../vt/style.ts';
import type { HostFeatures } from '../host/features.ts';
import { blankHostRow, type HostRow, paintRow } from './paint-row.ts';
import { Pen } from './pen.ts';

/** An opaque rectangle of cells: a pane, or a region that Ink drew. What its rows leave out is blank. */
export interface Layer {
  rect: Rect;
  rows: readonly (Cells | undefined)[];
  /** Changes the look of all that is under it, across the whole screen. */
  restyleBelow?: (style: Style) => Style;
  /** The mouse passes through it. */
  clickThrough?: boolean;
}

export interface Cursor extends Point {
  /** As in DECSCUSR. */
  shape: number;
  /** A hidden cursor still has a place, where input methods show what is being composed. */
  hidden?: boolean;
}

/** Shows the images whose tiles are in the layers. */
export interface TilePainter {
  /** Whether what the host shows was drawn for another kind of host, or another size of cell. */
  readonly isOutdated: boolean;
  /** The host's screen is about to be cleared. */
  clear(pen: Pen): void;
  /** Changes a row before it is painted. The tiles that it leaves are blanks for pixels to be drawn over. */
  prepareRow(row: HostRow, y: number): void;
  /** Such a blank has been written. */
  noteBlanked(x: number, y: number): void;
  /** Follows the text of each paint. */
  finish(pen: Pen): void;
}

const BLANK = emptyCells();
const BEGIN_UPDATE = '\x1b[?2026h';
const END_UPDATE = '\x1b[?2026l';
const HIDE_CURSOR = '\x1b[?25l';
const SHOW_CURSOR = '\x1b[?25h';

/** Lays layers into one grid, and gives the host only the cells that have changed. */
export class Compositor {
  /** Undefined until there has been an image to show. */
  painter: TilePainter | undefined;
  private readonly pen: Pen;
  private size: Size = { width: 0, height: 0 };
  private layers: Layer[] = [];
  private shown: HostRow[] | undefined;
  private scratch = blankHostRow(0);
  private readonly damaged = new Set<number>();
  private cursorVisible: boolean | undefined;
  private cursorShape = 0;

  constructor(
    features: HostFeatures,
    private readonly needPainter: () => void,
  ) {
    this.pen = new Pen(features);
  }

  /** Forgets what the host shows. */
  reset(): void {
    this.shown = undefined;
  }

  /** Bottom first. */
  setLayers(size: Size, layers: Layer[]): void {
    if (size.width !== this.size.width || size.height !== this.size.height) this.reset();
    this.size = size;
    this.layers = layers;
    this.damageAll();
  }

  /** Notes that one row of a layer's cells was replaced. */
  damage(rows: Layer['rows'], index: number): void {
    for (const layer of this.layers)
      if (layer.rows === rows && index < layer.rect.height) this.damaged.add(layer.rect.y + index);
  }

  damageAll(): void {
    for (let y = 0; y < this.size.height; y++) this.damaged.add(y);
  }

  /** What to write to the host: empty if nothing has changed. */
  paint(cursor: Cursor | null): string {
    const { pen, painter } = this;
    if (painter?.isOutdated) this.reset();
    const shown = this.shown ?? this.startAfresh();
    for (const y of this.damaged) {
      const row = shown[y];
      if (row) paintRow(pen, y, this.compose(y), row, painter);
    }
    painter?.finish(pen);
    // An echo is a glyph or two at the cursor. Wrapping it in an update would only make it longer.
    const isUpdate = pen.output.includes('\x1b');
    this.damaged.clear();

    let opening = isUpdate ? BEGIN_UPDATE : '';
    const visible = cursor !== null && !cursor.hidden;
    // Without synchronized updates, a visible cursor would be seen darting about.
    if (this.cursorVisible !== false && (!visible || pen.output.length > 200)) {
      opening += HIDE_CURSOR;
      this.cursorVisible = false;
    }
    if (cursor) this.placeCursor(cursor);
    return opening + pen.take() + (isUpdate ? END_UPDATE : '');
  }

  /** What to write for a narrow, plain glyph on the blank under the cursor. The next paint checks it against the layers. */
  putAtCursor(glyph: string): string {
    const { pen } = this;
    const row = this.cursorVisible ? this.shown?.[pen.y] : undefined;
    if (row?.glyphs[pen.x] !== ' ') return '';
    row.glyphs[pen.x] = glyph;
    row.styles[pen.x++] = PLAIN;
    this.damaged.add(pen.y);
    if (pen.x >= this.size.width) pen.x = -1;
    pen.use(PLAIN);
    return pen.take() + glyph;
  }

  private placeCursor({ x, y, shape, hidden }: Cursor): void {
    const { pen } = this;
    pen.moveTo(x, y);
    if (shape !== this.cursorShape) pen.output += `\x1b[${shape} q`;
    if (!hidden && !this.cursorVisible) pen.output += SHOW_CURSOR;
    this.cursorShape = shape;
    this.cursorVisible = !hidden;
  }

  private startAfresh(): HostRow[] {
    const { width, height } = this.size;
    this.shown = Array.from({ length: height }, () => blankHostRow(width));
    this.scratch = blankHostRow(width);
    this.cursorVisible = undefined;
    if (this.cursorShape !== 0) this.cursorShape = -1;
    this.painter?.clear(this.pen);
    this.pen.clearScreen();
    this.damageAll();
    return this.shown;
  }

  private compose(y: number): HostRow {
    const { glyphs, styles } = this.scratch;
    glyphs.fill(' ');
    styles.fill(PLAIN);
    for (const { rect, rows, restyleBelow } of this.layers) {
      for (let x = 0; restyleBelow && x < styles.length; x++) {
        if (!isTile(glyphs[x] as string)) styles[x] = restyleBelow(styles[x] as Style);
      }
      if (y < rect.y || y >= rect.y + rect.height) continue;
      const right = Math.min(glyphs.length, rect.x + rect.width);
      coverCells(this.scratch, rows[y - rect.y] ?? BLANK, rect.x, Math.max(0, rect.x), right);
    }
    if (this.painter) this.painter.prepareRow(this.scratch, y);
    else if (glyphs.some(isTile)) this.needPainter();
    return this.scratch;
  }
}
