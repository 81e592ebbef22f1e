import { clamp, type Point, type Size } from '../../../base/geometry.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { ParamsOf } from '../../../protocol/methods/index.ts';
import { type ReviewView, SIDE_BY_SIDE_WIDTH } from '../../../protocol/review.ts';
import { type Cells, emptyCells } from '../../../vt/cells.ts';
import { matchesIn } from '../../../vt/find-text.ts';
import { type MouseEvent, SHIFT } from '../../../vt/input/events.ts';
import { INVERSE } from '../../../vt/style.ts';
import type { App } from '../../core/app.ts';
import { blanks, cellsOf, joined, lengthOf, restyled, wrapWords } from '../../core/cells/lines.ts';
import { finished, styleOf } from '../../core/cells/styles.ts';
import { FileImages } from '../../core/images/file-images.ts';
import type { KeyPress } from '../../core/ink/keys.ts';
import { WHEEL_ROWS } from '../../core/input/pane-mouse.ts';
import type { PaneBody } from '../../core/panes/pane-body.ts';
import type { PopupOptions } from '../../core/popups/popups.ts';
import { type Bar, drawBar, footerBar, headerBars, keyAt } from './bars.ts';
import { close, commandFor, showMenu } from './commands.ts';
import { Commenting } from './commenting.ts';
import { FileActions } from './file-actions.ts';
import { type File, type Item, takesCursor } from './items.ts';
import { Outline, type Position } from './outline.ts';
import { Scroller, type Slot } from './scroller.ts';
import { GUTTER, Styler } from './style.ts';
import { Syntax } from './syntax.ts';

type Row = Bar | Slot | undefined;

const isSlot = (row: Row): row is Slot => row !== undefined && !Array.isArray(row);

function emptyText({ mode, baseBranch, since }: ReviewView): string {
  if (mode === 'turn') return 'The last turn changed no files';
  if (mode === 'new' && since) return 'Nothing new since your last review';
  return mode === 'uncommitted' ? 'No uncommitted changes' : `No changes from ${baseBranch}`;
}

/** One thread serves all the panes. */
let syntax: Syntax | undefined;

/** A review pane, as one person sees it. */
export class ReviewBody implements PaneBody {
  readonly scroller = new Scroller((item) => this.styler.rowsOf(item).length);
  readonly commenting: Commenting;
  readonly fileActions: FileActions;
  pattern = '';
  sideBySide: boolean | undefined;
  headerHeight = 0;

  private view: ReviewView | undefined;
  private files: File[] = [];
  private failure = '';
  private styler: Styler;
  private readonly images: FileImages;
  /** What each row was when it was last drawn. */
  private shown: Row[] = [];
  /** The item that the button went down on, and whether letting go there opens it. */
  private pressed: { position: Position; opens: boolean } | undefined;

  constructor(
    readonly app: App,
    readonly surfaceId: string,
  ) {
    this.commenting = new Commenting(app, surfaceId);
    this.fileActions = new FileActions(app, surfaceId, this.scroller);
    this.images = new FileImages(app.session, surfaceId);
    this.styler = this.newStyler(0);
  }

  get isReady(): boolean {
    return this.shown.length > 0;
  }

  draw({ width, height }: Size, focused: boolean): Cells[] {
    const { view, scroller, files } = this;
    const { theme, workspace } = this.app;
    if (!view) {
      const text = cellsOf(this.failure || 'Reading the changes', styleOf(this.failure ? theme.warning : theme.muted));
      return wrapWords(text, width - 1).map((row) => finished(joined(blanks(1), row), theme));
    }
    if (!this.styler.suits(theme, width)) this.styler = this.newStyler(width);
    this.updateOutline(view);
    const conflictCount = files.filter(({ status }) => status === 'conflicted').length;
    const header = headerBars({ view, task: workspace.task, conflictCount }, width, theme).slice(0, height >> 2);
    this.headerHeight = header.length;
    scroller.height = Math.max(1, height - header.length - 1);
    const slots = scroller.slots();
    const canUndo = this.fileActions.discardCount > 0;
    const state = { view, item: scroller.item, hasRange: scroller.anchor !== undefined, focused, canUndo };
    const footer = footerBar({ ...state, progress: this.progressOf(slots) }, width, theme);
    const rest = Array.from({ length: scroller.height - slots.length }, () => undefined);
    this.shown = [...header, ...this.withFileName(slots), ...rest, footer];
    const rows = this.shown.map((what) => {
      if (!what) return emptyCells();
      return isSlot(what) ? this.rowAt(what, view, focused) : drawBar(what, width, theme);
    });
    if (files.length === 0 && rest.length > 0) {
      const text = cellsOf(emptyText(view), styleOf(theme.muted));
      rows[header.length + slots.length + Math.floor(rest.length / 3)] = joined(
        blanks((width - lengthOf(text)) >> 1),
        text,
      );
    }
    return rows.map((row) => finished(row, theme));
  }

  press({ name }: KeyPress): unknown {
    return this.view ? commandFor(name)?.run(this, this.view) : name === 'q' && close(this.app);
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
    if (what && scroller.anchor === undefined && takesCursor(scroller.outline.at(what.position)))
      scroller.cursor = what.position;
    return showMenu(this, view, this.onHost({ x: event.x, y: event.y + 1 }));
  }

  refresh(comparison: ParamsOf<'review.refresh'> = {}): Promise<unknown> {
    return this.app.session.server.call('review.refresh', { surface_id: this.surfaceId, ...comparison });
  }

  /** Under the chosen lines, else above them. If there is room, it leaves the line's other version in view too. */
  besideCursor(): PopupOptions['at'] {
    return ({ height }, screen) => {
      const { outline, range, item } = this.scroller;
      const { x, y: top } = this.onHost({ x: GUTTER, y: 0 });
      const rowsOf = (test: (position: Position) => boolean): number[] =>
        this.shown.flatMap((row, y) => (isSlot(row) && test(row.position) ? top + y : []));
      const placeBeside = (rows: number[]): number | undefined => {
        const [first = top, last = top] = [rows[0], rows.at(-1)];
        if (last + height < screen.height) return last + 1;
        return first >= height ? first - height : undefined;
      };
      const isChosen = (position: Position): boolean => position >= range[0] && position <= range[1];
      const isCounterpart = (other: Item): boolean =>
        other.kind === 'line' && item.kind === 'line' && other.line === item.line.counterpart;
      const y =
        placeBeside(rowsOf((position) => isChosen(position) || isCounterpart(outline.at(position)))) ??
        placeBeside(rowsOf(isChosen)) ??
        placeBeside(rowsOf((position) => position === range[1]));
      return { x, y: y ?? screen.height };
    };
  }

  private newStyler(width: number): Styler {
    const { session, theme } = this.app;
    syntax ??= new Syntax(() => session.invalidate());
    return new Styler(theme, width, syntax, this.images);
  }

  private updateOutline(view: ReviewView): void {
    const { scroller, files } = this;
    const { outline } = scroller;
    const isWide = this.sideBySide ?? this.styler.width >= SIDE_BY_SIDE_WIDTH;
    if (outline.files === files && outline.view === view && outline.isWide === isWide) return;
    scroller.setOutline(new Outline(files, view, isWide));
    if (this.pressed) this.pressed.position = scroller.outline.find(outline, this.pressed.position);
    if (outline.view.mode !== view.mode) scroller.toStart();
  }

  private progressOf(slots: Slot[]): number | undefined {
    const { outline } = this.scroller;
    const [first = 0, last = 0] = [slots[0]?.position, slots.at(-1)?.position];
    if (outline.after(last, 1) !== undefined) return outline.progressAt(first);
    return first > 0 ? 1 : undefined;
  }

  private onHost({ x, y }: Point): Point {
    const { session } = this.app;
    const pane = session.visiblePanes.find(({ selectedTabId }) => selectedTabId === this.surfaceId);
    const origin = session.onHost((pane ?? session.focusedPane).content);
    return { x: origin.x + x, y: origin.y + y };
  }

  /** The head of a file stays in the top row while its lines go by. */
  private withFileName(slots: Slot[]): Slot[] {
    const { outline } = this.scroller;
    const [top, ...others] = slots;
    const head = top && outline.headOf(outline.fileIndexAt(top.position));
    return top && head && head < top.position && others.length >= 3 ? [{ position: head, row: 0 }, ...others] : slots;
  }

  private rowAt({ position, row }: Slot, { comments }: ReviewView, focused: boolean): Cells {
    const { scroller, styler, pattern } = this;
    const { theme } = styler;
    const item = scroller.outline.at(position);
    let cells = styler.rowsOf(item)[row] as Cells;
    for (const [from, to] of pattern && item.kind === 'line' ? matchesIn(cells, pattern) : []) {
      if (!this.isOnNumber(item, from))
        cells = restyled(cells, () => styleOf(theme.warning, undefined, INVERSE), from, to);
    }
    const [first, last] = scroller.range;
    if (position >= first && position <= last && takesCursor(item)) return styler.chosen(cells, item, focused);
    if (item.kind !== 'line') return cells;
    const { newNumber } = item.line;
    const comment = comments.find(
      ({ file_path, start_line, end_line }) =>
        file_path === item.file.path && newNumber >= start_line && newNumber <= end_line,
    );
    return comment ? styler.marked(cells, theme.glyphs.edge, comment.is_stale ? theme.warning : theme.accent) : cells;
  }

  private isOnNumber(item: Item, x: number): boolean {
    return item.kind === 'line' && this.styler.numbersOf(item).some(([from, to]) => x >= from && x < to);
  }

  /** A click in the list, on a line's number or on what the cursor is on opens it. */
  private pressOn({ position, row }: Slot, { x, mods }: MouseEvent): unknown {
    const { scroller, styler } = this;
    const item = scroller.outline.at(position);
    if (!takesCursor(item)) return undefined;
    const opens =
      item.kind === 'entry' || item.kind === 'link' || this.isOnNumber(item, x) || position === scroller.cursor;
    scroller.anchor = mods & SHIFT ? scroller.cursor : undefined;
    scroller.cursor = position;
    if (row === 0 && styler.isOnMark(item, x)) return this.press({ name: item.kind === 'file' ? 'V' : 'x' });
    this.pressed = { position, opens };
    return undefined;
  }

  private drag(y: number): void {
    const { scroller, pressed, shown } = this;
    const { outline } = scroller;
    if (!pressed || outline.at(pressed.position).kind !== 'line') return;
    const at = clamp(y, shown.findIndex(isSlot) + 1, shown.findLastIndex(isSlot));
    const { position = pressed.position } = isSlot(shown[at]) ? shown[at] : {};
    if (position !== pressed.position) scroller.anchor = pressed.position;
    if (outline.at(position).kind === 'line') scroller.cursor = position;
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
      if (files) [this.view, this.files] = [review, files];
      this.images.refresh();
    } catch (error) {
      this.failure = messageOf(error);
    }
  }

  /** Undefined if the diff changed meanwhile, which brings another revision. */
  private async fetchFiles(diffId: string): Promise<File[] | undefined> {
    const files: File[] = [];
    for (let offset: number | undefined = 0; offset !== undefined; ) {
      const params: ParamsOf<'client.review_diff'> = { surface_id: this.surfaceId, offset };
      const page = await this.app.session.server.call('client.review_diff', params);
      if (page.diffId !== diffId) return undefined;
      for (const file of page.files) files.push({ ...file, hunks: JSON.stringify(file.hunks) });
      offset = page.nextOffset;
    }
    return files;
  }
}
