import type { Point } from '../../../base/geometry.ts';
import { type Cells, emptyCells } from '../../../vt/cells.ts';
import { matchesIn } from '../../../vt/find-text.ts';
import { withoutTiles } from '../../../vt/images/tiles.ts';
import type { Block } from './blocks.ts';

/** Rows are wrapped this far past the view, so the length of an ordinary document is known from the start. */
const ROWS_AHEAD = 1000;

/** A document wrapped to a width, and how far one person has scrolled it. */
export class Page {
  /** Those that have been wrapped so far. */
  rows: Cells[] = [];
  top = 0;
  height = 1;

  private blocks: Block[] = [];
  private width = 0;
  /** The first row of each block that has been wrapped. */
  private starts: number[] = [];

  /** In rows. It is an estimate until the last block has been wrapped. */
  get length(): number {
    return Math.round((this.rows.length * this.blocks.length) / Math.max(1, this.starts.length));
  }

  get lastTop(): number {
    return Math.max(0, this.length - this.height);
  }

  /** New text leaves the page on its row. At a new width, the same words stay at the top. */
  fit(blocks: Block[], width: number, height: number): void {
    this.height = Math.max(1, height);
    if (blocks !== this.blocks || width !== this.width) {
      const index = this.starts.findLastIndex((start) => start <= this.top);
      const [from, length] = this.extentOf(index);
      const isRewrap = blocks === this.blocks;
      Object.assign(this, { blocks, width, rows: [], starts: [] });
      if (isRewrap) this.wrapWhile(() => this.starts.length <= index + 1);
      const [newFrom, newLength] = this.extentOf(index);
      if (isRewrap) this.top = newFrom + Math.floor(((this.top - from) * newLength) / length);
    }
    this.scroll(0);
  }

  scroll(rows: number): void {
    const top = Math.max(0, this.top + rows);
    this.wrapWhile(() => this.rows.length < top + this.height + ROWS_AHEAD);
    this.top = Math.min(top, this.lastTop);
  }

  /** The next row that has a match, going round at the ends. */
  find(pattern: string, from: number, step: 1 | -1): number | undefined {
    this.wrapWhile(() => true);
    const { length } = this.rows;
    for (let distance = 1; distance <= length; distance++) {
      const y = (from + distance * step + 2 * length) % length;
      if (matchesIn(this.rows[y] as Cells, pattern).length > 0) return y;
    }
    return undefined;
  }

  /** The cells of a row, from and to, that a selection covers. Its ends may come in either order. */
  covered(y: number, ends: [Point, Point]): [number, number] | undefined {
    const [first, last] = ends.toSorted((a, b) => a.y - b.y || a.x - b.x) as [Point, Point];
    if (y < first.y || y > last.y) return undefined;
    return [y === first.y ? first.x : 0, y === last.y ? last.x + 1 : this.width];
  }

  textBetween(ends: [Point, Point]): string {
    const lines = this.rows.flatMap(({ glyphs }, y) => {
      const range = this.covered(y, ends);
      return range ? [withoutTiles(glyphs.slice(...range).join('')).trimEnd()] : [];
    });
    return lines.join('\n');
  }

  private extentOf(index: number): [from: number, length: number] {
    const from = this.starts[index] ?? 0;
    return [from, Math.max(1, (this.starts[index + 1] ?? this.rows.length) - from)];
  }

  private wrapWhile(isWanted: () => boolean): void {
    const { blocks, rows, starts, width } = this;
    for (let block = blocks[starts.length]; block && isWanted(); block = blocks[starts.length]) {
      if (rows.length > 0) rows.push(emptyCells());
      starts.push(rows.length);
      for (const row of block(width)) rows.push(row);
    }
  }
}
