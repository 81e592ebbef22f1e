import { type Cells, rowStarts } from '../../../vt/cells.ts';
import { unpackCells } from '../../../vt/packed.ts';
import { surelyFits } from '../../../vt/read.ts';
import type { Outline } from '../../../vt/snapshot.ts';

const PAGE_LINES = 500;
/** Work that keeps running into lines that are not here fetches twice as many pages each time, up to this. */
const MAX_PAGES_FETCHED = 64;
const MAX_PAGES_KEPT = 400;
const MAX_UNPACKED_LINES = 2000;
const ONE_ROW = [0];

class MissingPage {
  constructor(readonly page: number) {}
}

/**
 * A snapshot's lines, fetched in pages as they are needed, and wrapped at `cols`.
 * Reading is synchronous, and so must happen inside `read`.
 */
export class PagedText {
  cols = 1;

  private readonly pages = new Map<number, string[]>();
  private readonly unpacked = new Map<number, Cells>();

  constructor(
    readonly outline: Outline,
    private readonly fetch: (from: number, to: number) => Promise<string[]>,
  ) {}

  /**
   * Runs `work` at once. If it reads a line that is not here, it is cut short, and run again after the fetch:
   * so it must do all its reading before it changes anything.
   */
  async read<Result>(work: () => Result): Promise<Result> {
    for (let count = 1; ; count = Math.min(2 * count, MAX_PAGES_FETCHED)) {
      try {
        const result = work();
        if (this.pages.size > MAX_PAGES_KEPT) this.pages.clear();
        return result;
      } catch (error) {
        if (!(error instanceof MissingPage)) throw error;
        await this.load(this.pages.has(error.page + 1) ? error.page - count + 1 : error.page, count);
      }
    }
  }

  packed(line: number): string {
    const index = line - this.outline.firstId;
    const page = Math.floor(index / PAGE_LINES);
    const lines = this.pages.get(page);
    if (!lines && index >= 0) throw new MissingPage(page);
    return lines?.[index % PAGE_LINES] ?? '';
  }

  cells(line: number): Cells {
    let cells = this.unpacked.get(line);
    if (!cells) {
      if (this.unpacked.size >= MAX_UNPACKED_LINES) this.unpacked.clear();
      cells = unpackCells(this.packed(line));
      this.unpacked.set(line, cells);
    }
    return cells;
  }

  /** In cells, without the spaces at its end. */
  length(line: number): number {
    return this.cells(line).glyphs.findLastIndex((glyph) => glyph !== ' ') + 1;
  }

  rowStarts(line: number): readonly number[] {
    return surelyFits(this.packed(line), this.cols) ? ONE_ROW : rowStarts(this.cells(line), this.cols);
  }

  private async load(fromPage: number, count: number): Promise<void> {
    const first = Math.max(0, fromPage);
    const from = this.outline.firstId + first * PAGE_LINES;
    const lines = await this.fetch(from, from + count * PAGE_LINES);
    for (let index = 0; index < count; index++) {
      this.pages.set(first + index, lines.slice(index * PAGE_LINES, (index + 1) * PAGE_LINES));
    }
  }
}
