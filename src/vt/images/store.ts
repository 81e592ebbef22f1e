import type { Placement } from './image.ts';

const MAX_STORED_BYTES = 64 * 1024 * 1024;
/** Of images, of placements, and of kitty's ids. */
export const MAX_ENTRIES = 1024;

/** How kitty's commands name a placement. */
export interface KittyName {
  imageId: number;
  placementId: number;
  z: number;
}

/** Makes an entry the newest of its map. */
export function renew<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): void {
  map.delete(key);
  map.set(key, value);
}

export function dropOldest(map: Map<unknown, unknown>): void {
  if (map.size > MAX_ENTRIES) map.delete(map.keys().next().value);
}

const sizeOf = (parts: Buffer[] = []): number => parts.reduce((sum, { length }) => sum + length, 0);

/** One terminal's images, by digest, and their placements, by key. Past its limits, those least lately placed go. */
export class ImageStore {
  bytes = 0;
  private readonly images = new Map<string, Buffer[]>();
  private readonly placements = new Map<number, { placement: Placement; name?: KittyName }>();

  add(digest: string, parts: Buffer[]): void {
    this.bytes += sizeOf(parts) - sizeOf(this.images.get(digest));
    renew(this.images, digest, parts);
    for (const [oldest, oldParts] of this.images) {
      if (this.bytes <= MAX_STORED_BYTES && this.images.size <= MAX_ENTRIES) return;
      this.images.delete(oldest);
      this.bytes -= sizeOf(oldParts);
    }
  }

  has(digest: string): boolean {
    return this.images.has(digest);
  }

  addPlacement(key: number, placement: Placement, name?: KittyName): void {
    const { digest } = placement.image;
    const parts = this.images.get(digest);
    if (parts) renew(this.images, digest, parts);
    renew(this.placements, key, { placement, name });
    dropOldest(this.placements);
  }

  /** Without parts if the image has had to go. */
  find(key: number): { placement: Placement; name?: KittyName; parts?: Buffer[] } | undefined {
    const found = this.placements.get(key);
    return found && { ...found, parts: this.images.get(found.placement.image.digest) };
  }
}
