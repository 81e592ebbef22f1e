import { clamp, type Point, type Rect, type Size } from '../../../base/geometry.ts';
import { type InboxEntry, isNarrow } from '../../../protocol/client-events.ts';
import { type Cells, emptyCells } from '../../../vt/cells.ts';
import { BOLD } from '../../../vt/style.ts';
import { addText } from '../../core/cells/lines.ts';
import { finished, styleOf } from '../../core/cells/styles.ts';
import { hasThumb } from '../../core/components/list.tsx';
import { type SpanHit, shownText, sliceSpans } from '../../core/components/spans.ts';
import type { Theme } from '../../core/theme.ts';
import { actionButtons, keyBar, listButtons, pagingButtons, titleBar } from './bars.ts';
import { listLines } from './list.ts';
import { type Page, pageOf, textWidth } from './page.ts';
import { type Clickable, centred, filled, type Line, type Look, wrapped } from './parts.ts';

const LIST_WIDTH = { least: 26, most: 64, share: 0.4 };
/** A lower screen has no rows to spare for blank lines, or for tall buttons. */
const MIN_HEIGHT = { airy: 34, touch: 20 };

export interface Scene {
  entries: InboxEntry[];
  selected: InboxEntry | undefined;
  /** On a narrow screen: the page is shown, and not the list. */
  isOnPage: boolean;
  isAnswered(entry: InboxEntry): boolean;
}

export const listWidth = (size: Size): number =>
  isNarrow(size) ? size.width : clamp(Math.round(size.width * LIST_WIDTH.share), LIST_WIDTH.least, LIST_WIDTH.most);

/** Lays the inbox out as cells, since Ink would take tens of milliseconds for each frame of a whole screen. */
export class InboxView {
  rows: Cells[] = [];
  /** Where the live screen goes. */
  liveRect: Rect | undefined;
  page: Page | undefined;
  listHeight = 1;
  listScroll = 0;
  pageScroll = 0;
  /** The list scrolls to keep the selection in view, until the person scrolls it. */
  followsSelection = true;
  private lines: Line[] = [];
  private text = { source: '', width: 0, lines: [] as string[] };

  constructor(private readonly hit: Clickable) {}

  /** The last line of the page's text is in view, or has been scrolled past. */
  get showsTextEnd(): boolean {
    return !!this.page && this.page.textShown >= this.text.lines.length;
  }

  hitAt({ x, y }: Point): SpanHit | undefined {
    return sliceSpans(this.lines[y] ?? [], x, x + 1)[0]?.hit;
  }

  draw(scene: Scene, size: Size, theme: Theme): void {
    const look = { theme, width: size.width, touch: isNarrow(size) && size.height >= MIN_HEIGHT.touch, hit: this.hit };
    this.liveRect = this.page = undefined;
    this.lines = this.layOut(scene, size, look);
    this.rows = this.lines.map((line) => {
      const cells = emptyCells();
      for (const { text, color, background, bold } of line)
        addText(cells, shownText(text), styleOf(color, background, bold ? BOLD : 0));
      return finished(cells, theme);
    });
  }

  private layOut(scene: Scene, size: Size, look: Look): Line[] {
    const { entries, selected, isOnPage } = scene;
    const { theme, touch } = look;
    const between = (top: Line[], bottom: Line[], middle: (y: number, height: number) => Line[]): Line[] => {
      const height = Math.max(1, size.height - top.length - bottom.length);
      const lines = middle(top.length, height);
      return [...top, ...Array.from({ length: height }, (_, y) => lines[y] ?? []), ...bottom];
    };
    const [title, keys] = [[titleBar(entries, look)], [keyBar(selected, look)]];
    if (!selected) {
      const words = centred([{ text: 'No agent is running', color: theme.muted }], size.width);
      return between(title, touch ? listButtons(false, look) : keys, (_, height) => [
        ...Array(height >> 1).fill([]),
        words,
      ]);
    }
    if (isNarrow(size) && isOnPage) {
      const top = touch ? pagingButtons(entries.indexOf(selected) + 1, entries.length, look) : title;
      return between(top, touch ? actionButtons(selected, look) : keys, (y, height) =>
        this.drawPage(scene, selected, { x: 0, y, width: size.width, height }, look),
      );
    }
    const width = listWidth(size);
    const all = listLines(entries, {
      ...{ ...look, width: width - 1, selectedId: selected.surfaceId, isAnswered: scene.isAnswered },
      isAiry: touch || size.height >= MIN_HEIGHT.airy,
      namesSessions: entries.some(({ sessionName }) => sessionName !== selected.sessionName),
    });
    return between(title, touch ? listButtons(all.length > size.height - 4, look) : keys, (y, height) => {
      const isOwn = ({ surfaceId }: { surfaceId?: string }): boolean => surfaceId === selected.surfaceId;
      const [first, last] = [all.findIndex(isOwn), all.findLastIndex(isOwn)];
      if (this.followsSelection) this.listScroll = Math.min(Math.max(this.listScroll, last + 1 - height), first - 1);
      this.listScroll = clamp(this.listScroll, 0, Math.max(0, all.length - height));
      this.listHeight = height;
      const page = isNarrow(size)
        ? undefined
        : this.drawPage(scene, selected, { x: width, y, width: size.width - width, height }, look);
      return Array.from({ length: height }, (_, slot) => {
        const isThumb = hasThumb(slot, this.listScroll, height, all.length);
        const edge = {
          text: isThumb ? theme.glyphs.heavyDivider : page ? theme.glyphs.divider : ' ',
          color: isThumb ? theme.muted : theme.faint,
        };
        return [...filled(all[this.listScroll + slot]?.draw() ?? [], width - 1), edge, ...(page?.[slot] ?? [])];
      });
    });
  }

  private drawPage({ isAnswered }: Scene, entry: InboxEntry, rect: Rect, look: Look): Line[] {
    const { x, y, width, height } = rect;
    const source = (entry.group === 'blocked' ? entry.question?.text : entry.reply) ?? '';
    if (source !== this.text.source || width !== this.text.width) {
      this.text = { source, width, lines: source ? wrapped(source, textWidth(width)) : [] };
      this.pageScroll = 0;
    }
    const own = { width, height, scroll: this.pageScroll, text: this.text.lines, isAnswered: isAnswered(entry) };
    const page = pageOf(entry, { ...look, ...own });
    const { length } = page.lines;
    if (length < height) this.liveRect = { x: x + 1, y: y + length, width: width - 1, height: height - length };
    this.page = page;
    return page.lines;
  }
}
