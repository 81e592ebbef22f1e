import { setTimeout as sleep } from 'node:timers/promises';
import { intersection, type Rect } from '../../../base/geometry.ts';
import type { PaneView, SurfaceType } from '../../../protocol/client-events.ts';
import type { MouseEvent } from '../../../vt/input/events.ts';
import { type App, type BodyClass, firstOf } from '../app.ts';
import type { Layer } from '../compositor/compositor.ts';
import type { KeyPress } from '../ink/keys.ts';
import { placeWithin } from '../regions/plan.ts';
import { type PaneBody, selectedTab, showsTerminal } from './pane-body.ts';

/** A client is not told when a hidden tab closes, so the bodies least recently shown make way. */
const MAX_BODIES = 32;
/** A review may wait long for git, and the prefix key is held back with all the rest. */
const MAX_HOLD_MS = 2000;

interface Entry {
  body: PaneBody;
  /** The tab's revision that was last asked for. */
  revision: number;
  fetching?: Promise<void>;
}

/** This client's bodies, by surface. One lasts while its tab is hidden. */
export class PaneBodies {
  private readonly bodies = new Map<string, Entry>();
  private readonly classes = new Map<SurfaceType, BodyClass | undefined>();

  constructor(private readonly app: App) {}

  /** Undefined for a terminal. */
  layerOf(pane: PaneView): Layer | undefined {
    if (showsTerminal(pane)) return undefined;
    const { session } = this.app;
    const rect = session.onHost(pane.content);
    const body = rect.width > 0 && rect.height > 0 ? this.of(pane)?.body : undefined;
    return { rect, rows: body?.draw(rect, pane === session.focusedPane) ?? [] };
  }

  /** Acts on a pane's body, and shows what that changed. */
  use(pane: PaneView, work: (body: PaneBody) => unknown): void {
    const body = this.of(pane)?.body;
    const { app } = this;
    const act = (ready: PaneBody | undefined): void => {
      if (ready) app.attempt(() => work(ready));
      app.session.invalidate();
    };
    if (body?.isReady) act(body);
    else app.attempt(() => app.holdInput(async () => act(await this.whenReady(pane))));
  }

  /** A toast's place, moved down past any header that it would cover. */
  clearOfHeaders(rect: Rect): Rect {
    const { session } = this.app;
    let clear = rect;
    for (const { content, selectedTabId } of session.visiblePanes) {
      const header = { ...session.onHost(content), height: this.bodies.get(selectedTabId)?.body.headerHeight ?? 0 };
      const { width, height } = intersection(clear, header);
      if (width > 0 && height > 0) clear = { ...clear, y: header.y + header.height };
    }
    return placeWithin(session.host.size, clear, clear);
  }

  /** Another server counts revisions anew, and an answer may have been lost. */
  refetch(): void {
    for (const entry of this.bodies.values()) entry.revision = -1;
  }

  press(pane: PaneView, key: KeyPress): void {
    this.use(pane, (body) => body.press(key, selectedTab(pane)));
  }

  mouse(pane: PaneView, event: MouseEvent): void {
    if (event.button === 'none') return;
    const { x, y } = this.app.session.onHost(pane.content);
    this.use(pane, (body) => body.mouse({ ...event, x: event.x - x, y: event.y - y }));
  }

  private async whenReady(pane: PaneView): Promise<PaneBody | undefined> {
    await this.loadClass(selectedTab(pane).type);
    const entry = this.of(pane);
    await Promise.race([entry?.fetching, sleep(MAX_HOLD_MS)]);
    // Drawing tells it its size.
    this.layerOf(pane);
    return entry?.body;
  }

  private async loadClass(type: SurfaceType): Promise<void> {
    this.classes.set(type, await firstOf(this.app, ({ bodies }) => bodies?.[type]?.()));
    this.app.session.invalidate();
  }

  /** It starts to fetch the content, if that has changed. */
  private of(pane: PaneView): Entry | undefined {
    const { app, bodies, classes } = this;
    const { id, type, revision } = selectedTab(pane);
    if (type !== 'terminal' && !classes.has(type)) {
      classes.set(type, undefined);
      app.attempt(() => this.loadClass(type));
    }
    const Body = classes.get(type);
    if (!Body) return undefined;
    const entry = bodies.get(id) ?? { body: new Body(app, id), revision: 0 };
    bodies.delete(id);
    bodies.set(id, entry);
    if (bodies.size > MAX_BODIES) bodies.delete(bodies.keys().next().value as string);
    if (revision !== entry.revision && !entry.fetching) {
      entry.revision = revision;
      entry.fetching = entry.body.fetch().then(() => {
        entry.fetching = undefined;
        app.session.invalidate();
      });
    }
    return entry;
  }
}
