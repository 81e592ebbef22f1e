import { randomInt } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Rect, Size } from '../../../base/geometry.ts';
import type { Pen } from '../compositor/pen.ts';
import type { Rendering } from './jobs.ts';
import { inPixels, type Output, type View } from './output.ts';

/** The protocol's limit for one sequence. */
const CHUNK_LENGTH = 4096;

/** The host is told not to answer. */
const command = (keys: string, payload = ''): string => `\x1b_G${keys},q=2${payload && `;${payload}`}\x1b\\`;

function upload(id: number, { png }: Rendering): string {
  const base64 = Buffer.from(png.buffer, png.byteOffset, png.length).toString('base64');
  let output = '';
  for (let at = 0; at < base64.length; at += CHUNK_LENGTH) {
    const more = `m=${Number(at + CHUNK_LENGTH < base64.length)}`;
    output += command(at === 0 ? `a=t,f=100,i=${id},${more}` : more, base64.slice(at, at + CHUNK_LENGTH));
  }
  return output;
}

/**
 * Sends an image once, and places each part that shows. It does without placeholders, which many of the terminals that
 * speak the protocol lack. The host keeps only what is on its screen.
 */
export class KittyOutput implements Output {
  private readonly ids = new Map<Rendering, number>();
  private readonly placed = new Map<string, { rendering: Rendering; parts: Rect[]; placementIds: number[] }>();
  /** Ids are shared with whatever else has run in the host. */
  private nextId = randomInt(1, 2 ** 30);

  constructor(private readonly cell: Size) {}

  show(pen: Pen, views: Map<string, View>): void {
    for (const [name, { rendering, parts, placementIds }] of this.placed) {
      const view = views.get(name);
      if (view?.rendering === rendering && !view.isOverwritten && isDeepStrictEqual(view.parts, parts)) continue;
      for (const id of placementIds) pen.output += command(`a=d,d=i,i=${this.ids.get(rendering)},p=${id}`);
      this.placed.delete(name);
    }
    for (const [name, view] of views) if (!this.placed.has(name)) this.place(pen, name, view);
    const inUse = new Set(Array.from(views.values(), ({ rendering }) => rendering));
    for (const [rendering, id] of this.ids) {
      if (inUse.has(rendering)) continue;
      pen.output += command(`a=d,d=I,i=${id}`);
      this.ids.delete(rendering);
    }
  }

  clear(pen: Pen): void {
    this.show(pen, new Map());
  }

  private place(pen: Pen, name: string, { rendering, origin, parts }: View): void {
    let id = this.ids.get(rendering);
    if (id === undefined) {
      id = this.nextId++;
      this.ids.set(rendering, id);
      pen.output += upload(id, rendering);
    }
    const placementIds = parts.map((part) => {
      const { x, y, width, height } = inPixels(part, this.cell);
      const source = `x=${x},y=${y},w=${width},h=${height}`;
      pen.moveTo(origin.x + part.x, origin.y + part.y);
      pen.output += command(`a=p,i=${id},p=${this.nextId},${source},c=${part.width},r=${part.height},C=1`);
      return this.nextId++;
    });
    this.placed.set(name, { rendering, parts, placementIds });
  }
}
