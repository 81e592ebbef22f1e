import { isDeepStrictEqual } from 'node:util';
import type { Size } from '../../../base/geometry.ts';
import type { Cells } from '../../../vt/cells.ts';
import { extentOf, type Image, keyOf, type Placement, placementOf } from '../../../vt/images/image.ts';
import { MAX_COLS, tileCode, tileStyle } from '../../../vt/images/tiles.ts';
import { USUAL_CELL } from '../../../vt/input/encode.ts';
import { PLAIN, type Style } from '../../../vt/style.ts';
import type { Session } from '../session.ts';

/** For one pane. */
const MAX_FILES = 500;

export interface PlacedFile {
  name: { surface_id: string; path: string };
  placement: Placement;
}

/** The server knows nothing of a placement that the client made, so its tiles carry it. */
export interface FileTileStyle extends Style {
  file?: PlacedFile;
}

/** The image files of a pane that the client draws. Only their sizes are kept: bytes are fetched when they show. */
export class FileImages {
  /** It changes whenever rows that were given earlier are out of date. */
  revision = 0;
  /** By path. Undefined until the server has answered, and for what is no image. */
  private readonly images = new Map<string, Image | undefined>();
  private unanswered = 0;
  private hasNews = false;

  constructor(
    private readonly session: Session,
    private readonly surfaceId: string,
  ) {}

  /** At its own size, or as much smaller as it takes to fit. There are none while it is not known to be an image. */
  rowsOf(path: string, room: Size): Cells[] {
    if (!this.images.has(path) && this.images.size < MAX_FILES) void this.ask(path);
    const image = this.images.get(path);
    if (!image || room.width < 1) return [];
    const { width, height } = extentOf(image, this.session.host.graphics.cell ?? USUAL_CELL);
    const scale = Math.min(1, Math.min(room.width, MAX_COLS) / width, room.height / height);
    const placement = placementOf(image, { width: width * scale, height: height * scale }, 'corner');
    const file = { name: { surface_id: this.surfaceId, path }, placement };
    const style: FileTileStyle = { ...tileStyle(keyOf(placement)), file };
    return Array.from({ length: placement.rows }, (_, row) => {
      const glyphs = Array.from({ length: placement.cols }, (_, column) => String.fromCodePoint(tileCode(column, row)));
      return { glyphs, styles: glyphs.map(() => style), fill: PLAIN };
    });
  }

  /** Looks at each file again. */
  refresh(): void {
    for (const path of this.images.keys()) void this.ask(path);
  }

  private async ask(path: string): Promise<void> {
    const { images, session } = this;
    images.set(path, images.get(path));
    this.unanswered++;
    // The pane still names a file that cannot be shown.
    const answer = await session.server.call('client.image_file', { surface_id: this.surfaceId, path }).catch(() => {});
    this.hasNews ||= !isDeepStrictEqual(answer?.image, images.get(path));
    images.set(path, answer?.image);
    // Once for all, since the pane is laid out anew.
    if (--this.unanswered > 0 || !this.hasNews) return;
    this.hasNews = false;
    this.revision++;
    session.invalidate();
  }
}
