import { clamp, type Point, type Size } from '../../../base/geometry.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { ParamsOf } from '../../../protocol/methods/index.ts';
import type { DiffFile, ReviewView } from '../../../protocol/review.ts';
import { type Cells, emptyCells } from '../../../vt/cells.ts';
import { matchesIn } from '../../../vt/find-text.ts';
import { type MouseEvent, SHIFT } from '../../../vt/input/events.ts';
import { INVERSE } from '../../../vt/style.ts';
import type { App } from '../../core/app.ts';
import { blanks, cellsOf, joined, lengthOf, restyled, wrapWords } from '../../core/cells/lines.ts';
import { finished, styleOf } from '../../core/cells/styles.ts';
import type { KeyPress } from '../../core/ink/keys.ts';
import { WHEEL_ROWS } from '../../core/input/pane-mouse.ts';
import type { PaneBody } from '../../core/panes/pane-body.ts';
import { type Bar, drawBar, footerBar, headerBars, keyAt } from './bars.ts';
import { commandFor, showMenu } from './commands.ts';
import { Commenting } from './commenting.ts';
import { diffItems, type Item, takesCursor, withComments } from './items.ts';
import { Scroller, type Slot } from './scroller.ts';
import { Styler } from './style.ts';

const MIN_DIGITS = 3;
/** At the end of a comment's first row. */
const CLOSE_MARK_WIDTH = 3;

/** A review pane, as one person sees it. */
export class ReviewBody implements PaneBody {
  readonly scroller = new Scroller((item) => this.styler.rowsOf(item).length);
  readonly commenting: Commenting;
  files: DiffFile[] = [];
  pattern = '';

  private view: ReviewView | undefined;
  private failure = '';
  private items: Item[] = [];
  private digits = MIN_DIGITS;
  private styler: Styler;
  /** What each row was when it was last drawn. */
  private shown: (Bar | Slot | undefined)[] = [];
  /** The item that the button went down on, and whether letting go there opens it. */
  private pressed: { index: number; opens: boolean } | undefined;

  constructor(
    readonly app: App,
    readonly surfaceId: string,
  ) {
    this.commenting = new Commenting(app, surfaceId);
    this.styler = new Styler(app.theme, 0, this.digits);
  }

  get isReady(): boolean {
    return this.shown.length > 0;
  }

  draw({ width, height }: Size, focused: boolean): Cells[] {
    const { view, scroller, digits } = this;
    const { theme } = this.app;
    if (!view)
      return wrapWords(cellsOf(this.failure, styleOf(theme.warning)), width).map((row) => finished(row, theme));
    if (this.styler.theme !== theme || this.styler.width !== width || this.styler.digits !== digits) {
      this.styler = new Styler(theme, width, digits);
    }
    const header = headerBars(view, width, theme).slice(0, height >> 2);
    scroller.height = Math.max(1, height - header.length - 1);
    const slots = scroller.slots();
    const [first = 0, last = 0] = [slots[0]?.index, slots.at(-1)?.index];
    const hidden = scroller.items.length - (last - first + 1);
    const progress = hidden > 0 ? first / hidden : undefined;
    const state = { view, item: scroller.item, hasRange: scroller.anchor !== undefined, focused, progress };
    const rest = Array.from({ length: scroller.height - slots.length }, () => undefined);
    this.shown = [...header, ...this.withFileName(slots), ...rest, footerBar(state, width, theme)];
    const rows = this.shown.map((what) => {
      if (!what) return emptyCells();
      return Array.isArray(what) ? drawBar(what, width, theme) : this.rowAt(what, view, focused);
    });
    if (this.files.length === 0 && rest.length > 0) {
      const words = view.mode === 'branch' ? `No changes from ${view.baseBranch}` : 'No uncommitted changes';
      const text = cellsOf(words, styleOf(theme.muted));
      rows[header.length + slots.length + Math.floor(rest.length / 3)] = joined(
        blanks((width - lengthOf(text)) >> 1),
        text,
      );
    }
    return rows.map((row) => finished(row, theme));
  }

  press({ name }: KeyPress): unknown {
    return this.view && commandFor(name)?.run(this, this.view);
  }

  search(): unknown {
    return this.press({ name: '/' });
  }

  mouse(event: MouseEvent): unknown {
    const { scroller, view } = this;
    const wheel = WHEEL_ROWS[event.button];
    if (wheel) return scroller.scroll(wheel);
    if (event.action === 'move') return this.drag(event.y);
    if (event.action === 'release') return this.release();
    const what = this.shown[event.y];
    if (Array.isArray(what)) return event.button === 'left' && this.press({ name: keyAt(what, event.x) ?? '' });
    if (what && event.button === 'left') return this.pressOn(what, event);
    if (event.button !== 'right' || !view) return undefined;
    if (what && scroller.anchor === undefined && takesCursor(scroller.items[what.index] as Item))
      scroller.cursor = what.index;
    return showMenu(this, view, this.onHost({ x: event.x, y: event.y + 1 }));
  }

  refresh(comparison: ParamsOf<'review.refresh'> = {}): Promise<unknown> {
    return this.app.session.server.call('review.refresh', { surface_id: this.surfaceId, ...comparison });
  }

  /** Where a popup leaves the chosen lines in view. */
  underCursor(): Point {
    this.app.session.layOut();
    const y = this.shown.findLastIndex((what) => what && !Array.isArray(what) && what.index <= this.scroller.range[1]);
    return this.onHost({ x: this.styler.gutter, y: y + 1 });
  }

  private onHost({ x, y }: Point): Point {
    const { session } = this.app;
    const pane = session.visiblePanes.find(({ selectedTabId }) => selectedTabId === this.surfaceId);
    const origin = session.onHost((pane ?? session.focusedPane).content);
    return { x: origin.x + x, y: origin.y + y };
  }

  /** The head of a file stays in the top row while its lines go by. */
  private withFileName(slots: Slot[]): Slot[] {
    const { scroller } = this;
    const [top, ...others] = slots;
    const item = top && scroller.items[top.index];
    if (!top || !item?.file || item.kind === 'entry' || others.length < 3) return slots;
    return [{ index: scroller.next(-1, ({ kind }) => kind === 'file', top.index + 1) ?? top.index, row: 0 }, ...others];
  }

  private rowAt({ index, row }: Slot, { comments }: ReviewView, focused: boolean): Cells {
    const { scroller, styler, pattern } = this;
    const { theme } = styler;
    const item = scroller.items[index] as Item;
    let cells = styler.rowsOf(item)[row] as Cells;
    for (const [from, to] of pattern && item.kind === 'line' ? matchesIn(cells, pattern) : []) {
      if (from > styler.gutter) cells = restyled(cells, () => styleOf(theme.warning, undefined, INVERSE), from, to);
    }
    const [first, last] = scroller.range;
    if (index >= first && index <= last && takesCursor(item)) return styler.chosen(cells, item, focused);
    if (item.kind !== 'line') return cells;
    const comment = comments.find(
      ({ file_path, start_line, end_line }) =>
        file_path === item.file.path && item.newNumber >= start_line && item.newNumber <= end_line,
    );
    return comment ? styler.marked(cells, theme.glyphs.edge, comment.is_stale ? theme.warning : theme.accent) : cells;
  }

  /** A click on a file, on a line's number or on what the cursor is on opens it. */
  private pressOn({ index, row }: Slot, { x, mods }: MouseEvent): void {
    const { scroller, styler } = this;
    const item = scroller.items[index];
    if (!item || !takesCursor(item)) return;
    const opens = item.kind === 'entry' || (item.kind !== 'file' && (x < styler.gutter || index === scroller.cursor));
    scroller.anchor = mods & SHIFT ? scroller.cursor : undefined;
    scroller.cursor = index;
    if (item.kind === 'comment' && row === 0 && x >= styler.width - CLOSE_MARK_WIDTH)
      this.commenting.remove(item.comment);
    else this.pressed = { index, opens };
  }

  private drag(y: number): void {
    const { scroller, pressed, shown } = this;
    if (!pressed || scroller.items[pressed.index]?.kind !== 'line') return;
    const isSlot = (what: unknown): boolean => what !== undefined && !Array.isArray(what);
    const at = clamp(y, shown.findIndex(isSlot) + 1, shown.findLastIndex(isSlot));
    const { index } = shown[at] as Slot;
    if (index !== pressed.index) scroller.anchor = pressed.index;
    if (scroller.items[index]?.kind === 'line') scroller.cursor = index;
    scroller.scroll(Math.sign(y - at));
  }

  private release(): unknown {
    const { pressed, scroller } = this;
    this.pressed = undefined;
    if (pressed && scroller.anchor !== undefined) return this.press({ name: 'c' });
    return pressed?.opens && this.press({ name: 'Enter' });
  }

  async fetch(): Promise<void> {
    const { session } = this.app;
    try {
      const { review } = await session.server.call('client.review', { surface_id: this.surfaceId });
      const files = review.diffId === this.view?.diffId ? this.files : await this.fetchFiles(review.diffId);
      if (files) this.show(review, files);
    } catch (error) {
      this.failure = messageOf(error);
    }
  }

  /** Undefined if the diff changed meanwhile, which brings another revision. */
  private async fetchFiles(diffId: string): Promise<DiffFile[] | undefined> {
    const files: DiffFile[] = [];
    for (let offset: number | undefined = 0; offset !== undefined; ) {
      const params: ParamsOf<'client.review_diff'> = { surface_id: this.surfaceId, offset };
      const page = await this.app.session.server.call('client.review_diff', params);
      if (page.diffId !== diffId) return undefined;
      files.push(...page.files);
      offset = page.nextOffset;
    }
    return files;
  }

  private show(view: ReviewView, files: DiffFile[]): void {
    if (files !== this.files) {
      this.files = files;
      this.items = diffItems(files);
      const highest = this.items.reduce(
        (most, item) => (item.kind === 'line' ? Math.max(most, item.oldNumber, item.newNumber) : most),
        0,
      );
      this.digits = Math.max(MIN_DIGITS, String(highest).length);
    }
    this.view = view;
    this.scroller.setItems(withComments(this.items, view.comments));
  }
}
