import { inflateRawSync } from 'node:zlib';
import { MAX_IMAGE_BYTES } from '../../../vt/images/image.ts';
import type { ServerLink } from '../link/server-link.ts';
import type { Decoder } from './decoder.ts';
import type { PlacedFile } from './file-images.ts';
import type { Rendering, Source, Target } from './jobs.ts';

const MAX_SHOWN_BYTES = 128 * 1024 * 1024;
/** Of those that are not on the screen. */
const MAX_KEPT_BYTES = 32 * 1024 * 1024;
const MAX_KEPT = 256;

/** The server did not have it; the same, but it is worth asking again; it could not be decoded, or there was no room. */
type Failure = 'missing' | 'due' | 'refused';

const bytesOf = (entry: Rendering | Failure | undefined): number =>
  typeof entry === 'object' ? entry.png.length + entry.blocks.length : 0;

/** The placements that have been drawn for one target, by key. */
export class Renderings {
  private readonly entries = new Map<number, Rendering | Failure>();
  private shownBytes = 0;

  constructor(
    private readonly server: ServerLink,
    private readonly decoder: Decoder,
    readonly target: Target,
  ) {}

  get(key: number): Rendering | 'failed' | undefined {
    const entry = this.entries.get(key);
    return typeof entry === 'string' ? 'failed' : entry;
  }

  lacks(key: number): boolean {
    return (this.entries.get(key) ?? 'due') === 'due';
  }

  /** An image that the server had lost may have been sent to it again. */
  retry(key: number): void {
    if (this.entries.get(key) === 'missing') this.entries.set(key, 'due');
  }

  /** It never throws. */
  async load(key: number, file: PlacedFile | undefined): Promise<Rendering | undefined> {
    const source = await this.fetch(key, file).catch(() => undefined);
    const drawn = source && (await this.decoder.run('render', source, this.target).catch(() => undefined));
    const rendering = this.shownBytes + bytesOf(drawn) <= MAX_SHOWN_BYTES ? drawn : undefined;
    this.entries.set(key, rendering ?? (source ? 'refused' : 'missing'));
    return rendering;
  }

  /** Forgets the oldest of those that are not shown, if there are too many. */
  keepFor(shown: Set<number>): void {
    let [bytes, count] = [0, 0];
    this.shownBytes = 0;
    for (const [key, entry] of [...this.entries].reverse()) {
      if (shown.has(key)) {
        this.shownBytes += bytesOf(entry);
        continue;
      }
      bytes += bytesOf(entry);
      if (entry === 'refused' || bytes > MAX_KEPT_BYTES || ++count > MAX_KEPT) this.entries.delete(key);
    }
  }

  private async fetch(key: number, file: PlacedFile | undefined): Promise<Source> {
    const { server } = this;
    const deflate = !file && server.remote !== undefined;
    const parts: Buffer[] = [];
    for (;;) {
      const part = parts.length;
      const { placement, partCount, base64 } = file
        ? { ...(await server.call('client.image_file', { ...file.name, part })), placement: file.placement }
        : await server.call('client.image', { key, part, deflate });
      const bytes = Buffer.from(base64, 'base64');
      parts.push(deflate ? inflateRawSync(bytes, { maxOutputLength: MAX_IMAGE_BYTES }) : bytes);
      if (parts.length >= partCount) return { placement, bytes: Buffer.concat(parts) };
    }
  }
}
