import { clamp, type Size } from '../../../base/geometry.ts';
import type { PaneView } from '../../../protocol/client-events.ts';
import { matchesIn, type Query } from '../../../vt/find-text.ts';
import type { KeyEvent, PasteEvent, RawEvent } from '../../../vt/input/events.ts';
import type { App } from '../../core/app.ts';
import type { Cursor, Layer } from '../../core/compositor/compositor.ts';
import { keyPressOf } from '../../core/ink/keys.ts';
import type { ScreenPlace } from '../../core/session.ts';
import { modeKeysFor, pageRows } from './commands.ts';
import { CopyView } from './copy-keys.ts';
import { openText } from './history-view.ts';
import type { Viewport } from './viewport.ts';

/** A client is not told when a hidden tab closes, so its oldest views make way. */
const MAX_VIEWS = 64;
const STEADY_BLOCK = 2;
const PAGE_KEYS: Record<string, number> = { PPage: -1, NPage: 1, 'S-PPage': -1, 'S-NPage': 1 };

/** This client's views of history, by surface. A view lasts while its tab is hidden. */
export class HistoryViews {
  /** What `n` looks for in a view that has had no search of its own. */
  lastPattern: Query = '';

  private readonly views = new Map<string, CopyView>();

  constructor(readonly app: App) {}

  of({ selectedTabId }: ScreenPlace): CopyView | undefined {
    return this.views.get(selectedTabId);
  }

  /** Acts on a pane's view, which is opened first if there is none. Input waits meanwhile. */
  use(pane: ScreenPlace, work: (view: CopyView) => unknown): unknown {
    const known = this.of(pane);
    if (known) return work(known);
    // Keys that were typed before must reach the server before the snapshot is taken.
    this.app.paneInput.flush();
    return this.app.holdInput(async () => {
      const surfaceId = pane.selectedTabId;
      const view = new CopyView(this.app, this, surfaceId, await openText(this.app, surfaceId), this.sizeOf(pane));
      this.views.set(surfaceId, view);
      if (this.views.size > MAX_VIEWS) this.views.values().next().value?.close();
      await work(view);
    });
  }

  /** Snapshots end with their connection. Each view takes a new one and stays in its place, or closes. */
  reopen(): void {
    for (const view of this.views.values()) {
      if (view.isOverScreen) view.close();
      else view.refresh().catch(() => view.close());
    }
  }

  forget(surfaceId: string): void {
    this.views.delete(surfaceId);
  }

  /** A view that was already scrolled stays where it is. */
  enterCopyMode(then?: (port: Viewport) => void, pane: ScreenPlace = this.app.session.focusedPane): unknown {
    const keys = modeKeysFor(this.app.state.settings['terminal.modeKeys'], process.env);
    return this.use(pane, (view) =>
      view.change((port) => {
        if (!port.keys) port.unselect();
        port.keys = keys;
        port.scroll(0);
        then?.(port);
      }),
    );
  }

  /** True if the focused pane's view has used it. Outside copy mode, typing goes back to the live screen, and is typed. */
  takeKey(event: KeyEvent | PasteEvent | RawEvent): boolean {
    const { app } = this;
    const view = this.of(app.session.focusedPane);
    if (!view) return false;
    const { keys } = view.port;
    if (event.type === 'raw') return keys !== undefined;
    const key = keyPressOf(event);
    const isScrolled = !view.isOverScreen;
    const pages = PAGE_KEYS[key.name];
    if (keys) {
      app.attempt(() => view.copyKeys.press(keys, key));
      app.session.invalidate();
    } else if (pages && isScrolled) {
      app.attempt(() => view.scroll(pages * pageRows(view.port)));
    } else {
      view.close();
      // People press Escape to leave, and in an agent it would cancel the turn.
      return isScrolled && key.name === 'Escape';
    }
    return true;
  }

  /** What to show in place of the pane's live screen, if anything. */
  layerOf(pane: PaneView): Layer | undefined {
    const view = this.of(pane);
    view?.fit(this.sizeOf(pane));
    return view?.drawing && { rect: this.app.session.onHost(pane.content), rows: view.drawing.rows };
  }

  /** Undefined leaves the cursor to the focused pane's program. */
  cursor(): Cursor | null | undefined {
    const { session } = this.app;
    const drawing = this.of(session.focusedPane)?.drawing;
    if (!drawing) return undefined;
    if (!drawing.cursor) return null;
    const { x, y } = session.onHost(session.focusedPane.content);
    return { x: x + drawing.cursor.x, y: y + drawing.cursor.y, shape: STEADY_BLOCK };
  }

  /** A pane may be cut off, for a larger client. Copy mode then rewraps; the mouse needs the rows as they were shown. */
  private sizeOf(pane: ScreenPlace): Size {
    const { width, height } = this.app.session.onHost(pane.content);
    return { width: this.of(pane)?.port.keys ? width : pane.content.width, height };
  }
}

/** Focuses a terminal, and opens copy mode on a line of its history, at the first match of the pattern there. */
export function showHistoryAt(
  history: HistoryViews,
  surfaceId: string,
  lineId: number,
  pattern: string,
): Promise<void> {
  const { app } = history;
  return app.holdInput(async () => {
    await app.call('surface.focus', { surface_id: surfaceId });
    // The line may be newer than an open view.
    history.of(app.session.focusedPane)?.close();
    history.lastPattern = pattern;
    await history.enterCopyMode((port) => {
      const line = clamp(lineId, port.text.outline.firstId, port.text.outline.lastId);
      port.pattern = pattern;
      port.leapTo({ line, cell: matchesIn(port.text.cells(line), pattern)[0]?.[0] ?? 0 });
    });
  });
}
