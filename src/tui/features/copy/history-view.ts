import type { Size } from '../../../base/geometry.ts';
import { hasCode } from '../../../protocol/errors.ts';
import { type Query, queryText } from '../../../vt/find-text.ts';
import { announceCopy } from '../../core/actions/clipboard.ts';
import type { App } from '../../core/app.ts';
import { type Drawing, draw } from './draw.ts';
import { PagedText } from './paged-text.ts';
import { Viewport } from './viewport.ts';

/** Takes a snapshot in the server. Input waits for each of its pages, so keys that are typed ahead apply in order. */
export async function openText(app: App, surface_id: string): Promise<PagedText> {
  const outline = await app.call('client.history_open', { surface_id });
  return new PagedText(outline, async (from, to) => {
    return (await app.call('client.history_lines', { surface_id, from, to })).lines;
  });
}

/** What this client shows in place of a terminal's live screen: scrolled history, a selection, or copy mode. */
export class HistoryView {
  port: Viewport;
  /** Undefined until the first page is here. */
  drawing: Drawing | undefined;
  isClosed = false;

  private hasCaughtUp = false;

  constructor(
    readonly app: App,
    readonly owner: { lastPattern: Query; forget(surfaceId: string): void },
    readonly surfaceId: string,
    text: PagedText,
    private size: Size,
  ) {
    this.port = new Viewport(text);
  }

  /** Neither scrolled nor in copy mode: all that it adds to the live screen is a selection. */
  get isOverScreen(): boolean {
    return !this.port.keys && this.drawing?.isAtBottom !== false;
  }

  /** Applies a change and draws it: at once if the lines are here. `then` follows with no input in between. */
  change(edit: (port: Viewport) => void, then?: () => void): Promise<void> {
    const { text } = this.port;
    return this.guarded(
      text.read(() => {
        if (this.isClosed || text !== this.port.text) return;
        const port = this.port.copy();
        text.cols = Math.max(1, this.size.width);
        port.height = Math.max(1, this.size.height);
        edit(port);
        this.drawing = draw(port);
        this.port = port;
        this.app.session.invalidate();
        then?.();
      }),
    );
  }

  fit(size: Size): void {
    if (size.width === this.size.width && size.height === this.size.height) return;
    this.size = size;
    this.app.attempt(() => this.change((port) => port.keys && port.reveal()));
  }

  /** Down if positive. Outside copy mode, the bottom leads back to the live screen. */
  scroll(rows: number): Promise<void> {
    return this.change(
      (port) => port.scroll(rows),
      () => {
        if (!this.isOverScreen) return;
        if (rows > 0 && !this.hasCaughtUp) this.app.attempt(() => this.catchUp());
        else this.close();
      },
    );
  }

  /** Takes in what has been printed since the view opened, and stays in the same place if that is still there. */
  refresh(): Promise<void> {
    return this.app.holdInput(async () => {
      const { top, cursor, keys, pattern } = this.port;
      const text = await openText(this.app, this.surfaceId);
      const isKept = top.line >= text.outline.firstId && top.line <= text.outline.lastId;
      this.port = Object.assign(new Viewport(text), { keys, pattern });
      await this.change((port) => {
        if (isKept) port.setTop(top);
        if (isKept && keys) port.moveTo(cursor.line >= top.line && cursor.line <= text.outline.lastId ? cursor : top);
      });
    });
  }

  /** Fills a paste buffer and the clipboard with the selection, if there is one. */
  copySelection(): Promise<string | undefined> {
    return this.app.holdInput(async () => {
      const selection = await this.guarded(this.port.text.read(() => this.port.selection));
      if (!selection) return undefined;
      const { text } = await this.guarded(
        this.app.call('client.history_copy', { surface_id: this.surfaceId, ...selection }),
      );
      if (text) announceCopy(this.app, text);
      return text || undefined;
    });
  }

  /** The server's answer to a search. */
  async findLine(query: Query, from: number, backward: boolean): Promise<number | undefined> {
    const regex = typeof query !== 'string' || undefined;
    const params = { surface_id: this.surfaceId, pattern: queryText(query), regex, from, backward };
    return (await this.guarded(this.app.call('client.history_find', params))).line;
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.owner.forget(this.surfaceId);
    this.app.session.server.tell('client.history_close', { surface_id: this.surfaceId });
    this.app.session.invalidate();
  }

  /** The wheel goes on through what was printed meanwhile. Only once, or a busy program could never be caught. */
  private async catchUp(): Promise<void> {
    this.hasCaughtUp = true;
    await this.refresh();
    if (this.isOverScreen) this.close();
  }

  /** A view whose snapshot is gone must not go on taking keys. */
  private async guarded<Result>(work: Promise<Result>): Promise<Result> {
    try {
      return await work;
    } catch (error) {
      if (hasCode(error, 'not_found')) this.close();
      throw error;
    }
  }
}
