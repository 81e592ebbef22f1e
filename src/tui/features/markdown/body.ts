import { clamp, type Point, type Size } from '../../../base/geometry.ts';
import type { DocumentView, TabView } from '../../../protocol/client-events.ts';
import type { Cells } from '../../../vt/cells.ts';
import type { MouseEvent } from '../../../vt/input/events.ts';
import { announceCopy } from '../../core/actions/clipboard.ts';
import { openLink } from '../../core/actions/open-link.ts';
import { closeTabs } from '../../core/actions/tabs.ts';
import type { App } from '../../core/app.ts';
import { prompt } from '../../core/components/prompt.tsx';
import { FileImages } from '../../core/images/file-images.ts';
import type { KeyPress } from '../../core/ink/keys.ts';
import { WHEEL_ROWS } from '../../core/input/pane-mouse.ts';
import type { PaneBody } from '../../core/panes/pane-body.ts';
import { type Block, type StyledBlocks, styleMarkdown } from './blocks.ts';
import { drawPane, textArea } from './draw.ts';
import { type Look, lookOf } from './look.ts';
import { Page } from './page.ts';

/** How far a key scrolls, as in `less`. */
function stepOf(name: string, height: number): number | undefined {
  const [page, half, far] = [Math.max(1, height - 1), Math.ceil(height / 2), Number.MAX_SAFE_INTEGER];
  const steps: [number, string, string][] = [
    [1, 'Down j C-n C-e Enter', 'Up k C-p C-y'],
    [half, 'd C-d', 'u C-u'],
    [page, 'NPage Space f C-f', 'PPage b'],
    [far, 'End G', 'Home g'],
  ];
  for (const [rows, down, up] of steps) {
    if (down.split(' ').includes(name)) return rows;
    if (up.split(' ').includes(name)) return -rows;
  }
  return undefined;
}

/** A markdown pane, as one person sees it. */
export class MarkdownBody implements PaneBody {
  private readonly page = new Page();
  private document: DocumentView | undefined;
  private styled:
    | { text: string; look: Look; blocks: Block[]; known: StyledBlocks; imagesRevision: number }
    | undefined;
  private readonly images: FileImages;
  private origin: Point = { x: 0, y: 0 };
  private selection: [Point, Point] | undefined;
  private pattern = '';
  private matchRow = 0;

  constructor(
    private readonly app: App,
    private readonly surfaceId: string,
  ) {
    this.images = new FileImages(app.session, surfaceId);
  }

  get isReady(): boolean {
    return !!this.styled;
  }

  draw(size: Size, focused: boolean): Cells[] {
    const { page, document, pattern, selection, images } = this;
    const { theme } = this.app;
    if (!document) return [];
    if (this.styled?.look.theme !== theme || this.styled.imagesRevision !== images.revision) this.styled = undefined;
    if (this.styled?.text !== document.text) {
      const look = { ...lookOf(theme), images };
      const known: StyledBlocks = this.styled?.known ?? new Map();
      const blocks = styleMarkdown(document.text, look, known);
      this.styled = { text: document.text, look, known, blocks, imagesRevision: images.revision };
    }
    const area = textArea(size);
    this.origin = area;
    page.fit(this.styled.blocks, area.width, area.height);
    return drawPane({ page, document, focused, pattern, selection }, size, this.styled.look);
  }

  press({ name }: KeyPress, tab: TabView): unknown {
    const { app, page, document } = this;
    const step = stepOf(name, page.height);
    if (step) page.scroll(step);
    else if (name === '/') return this.search();
    else if (name === 'n' || name === 'N') this.findNext(name === 'n' ? 1 : -1);
    else if (name === 'Escape') this.pattern = '';
    else if (name === 'y' && document) announceCopy(app, document.text);
    else if (name === 'q') return closeTabs(app, [tab]);
    return undefined;
  }

  search(): void {
    prompt(this.app, {
      title: 'Find in this document',
      verb: 'find',
      onSubmit: (pattern) => {
        this.pattern = pattern;
        this.matchRow = this.page.top - 1;
        this.findNext(1);
      },
    });
  }

  /** A drag selects and copies. A click opens a link. */
  mouse(event: MouseEvent): void {
    const { app, page, selection } = this;
    if (event.action === 'press') page.scroll(WHEEL_ROWS[event.button] ?? 0);
    if (event.button.startsWith('wheel') || (event.button !== 'left' && !selection)) return;
    const slot = event.y - this.origin.y;
    if (event.action === 'move' && (slot < 0 || slot >= page.height)) page.scroll(Math.sign(slot));
    const at = { x: Math.max(0, event.x - this.origin.x), y: page.top + clamp(slot, 0, page.height - 1) };
    if (event.action === 'press') this.selection = [at, at];
    else if (selection && event.action === 'move') selection[1] = at;
    else if (selection) {
      this.selection = undefined;
      const [from, to] = selection;
      const isClick = from.x === to.x && from.y === to.y;
      const link = isClick && page.rows[from.y]?.styles[from.x]?.link.slice(1);
      const text = isClick ? '' : page.textBetween(selection);
      if (link) app.attempt(() => openLink(app, link));
      else if (text.trim()) announceCopy(app, text);
    }
  }

  private findNext(step: 1 | -1): void {
    const { page, pattern } = this;
    if (!pattern) return;
    const y = page.find(pattern, this.matchRow, step);
    if (y === undefined) this.app.notices.show(`No match for ${pattern}`);
    else if (y < page.top || y >= page.top + page.height) page.scroll(y - page.top - Math.floor(page.height / 3));
    this.matchRow = y ?? this.matchRow;
  }

  async fetch(): Promise<void> {
    const { session } = this.app;
    // It fails only if the tab has closed meanwhile.
    const answer = await session.server.call('client.document', { surface_id: this.surfaceId }).catch(() => undefined);
    this.document = answer?.document ?? this.document;
    this.images.refresh();
  }
}
