import type { ScreenUpdate } from '../../protocol/client-events.ts';
import type { Cells } from '../../vt/cells.ts';
import { unpackCells } from '../../vt/packed.ts';
import type { ScreenStatus } from '../../vt/screen-status.ts';

export interface ScreenCopy {
  /** Changed in place, so that a layer can hold on to it. */
  readonly rows: Cells[];
  /** Undefined until the first frame. */
  status: ScreenStatus | undefined;
}

/** The client's copies of the screens that it shows, by surface id. */
export class Screens {
  private readonly copies = new Map<string, ScreenCopy>();

  of(surfaceId: string): ScreenCopy {
    let copy = this.copies.get(surfaceId);
    if (!copy) {
      copy = { rows: [], status: undefined };
      this.copies.set(surfaceId, copy);
    }
    return copy;
  }

  apply({ id, status, rows }: ScreenUpdate): ScreenCopy {
    const copy = this.of(id);
    copy.status = status;
    if (copy.rows.length > status.rows) copy.rows.length = status.rows;
    for (const [y, packed] of rows) copy.rows[y] = unpackCells(packed);
    return copy;
  }

  keepOnly(surfaceIds: string[]): void {
    for (const id of this.copies.keys()) if (!surfaceIds.includes(id)) this.copies.delete(id);
  }
}
