import { intersection } from '../../base/geometry.ts';
import type { SequenceReader } from '../xterm/image-sequences.ts';
import { eraseTiles, type TileRun, tileRuns } from '../xterm/tile-cells.ts';
import type { Canvas } from './canvas.ts';
import {
  extentOf,
  type Image,
  MAX_PIXELS,
  NOT_AN_IMAGE,
  type Placement,
  placementOf,
  TOO_MANY_PIXELS,
} from './image.ts';
import { answerTo, type Command, parseCommand } from './kitty-command.ts';
import type { VirtualPlacement } from './placeholders.ts';
import { headedReader } from './reader.ts';
import { dropOldest, type KittyName, renew } from './store.ts';
import { Upload } from './upload.ts';

const FORMATS: Record<number, Image['format'] | undefined> = { 0: 'rgba', 24: 'rgb', 32: 'rgba', 100: 'file' };
/** The actions that carry data. `f` is a frame of an animation. */
const UPLOADS = ['t', 'T', 'q', 'f'];
const NO_ANIMATION = 'ENOTSUP:animation is not supported';
/** Ids that we choose start here, far from those that programs count up to. */
const FIRST_OWN_ID = 0x7f000000;

interface Entry {
  image: Image;
  /** What the program calls it, if it left the id to us. */
  number: number;
  virtual?: VirtualPlacement;
}

/** What is known to be wrong before any data has come. */
function errorInUpload({ a, t, f, s, v, o, i, I }: Command): string | undefined {
  if (a === 'f') return NO_ANIMATION;
  if (t !== 'd') return 'ENOTSUP:files and shared memory are not read, so send the data itself';
  if (i && I) return 'EINVAL:it has both an id and a number';
  if (!FORMATS[f] || (o && o !== 'z')) return `EINVAL:${NOT_AN_IMAGE}`;
  if (FORMATS[f] === 'file') return undefined;
  if (!s || !v) return 'EINVAL:it has no width or height';
  return s * v > MAX_PIXELS ? `EFBIG:${TOO_MANY_PIXELS}` : undefined;
}

/** kitty's graphics protocol: `APC G`. */
export class KittyImages {
  private readonly entries = new Map<number, Entry>();
  private pending: { command: Command; upload: Upload; error: string | undefined } | undefined;
  private nextOwnId = FIRST_OWN_ID;

  constructor(private readonly canvas: Canvas) {}

  readonly virtualPlacementOf = (id: number): VirtualPlacement | undefined => this.entries.get(id)?.virtual;

  read(): SequenceReader {
    return headedReader(/;/, (head) => {
      const command = parseCommand(head);
      if (!UPLOADS.includes(command.a)) return { put: () => {}, end: () => this.run(command) };
      // Otherwise the program that began the last one was interrupted.
      if (!this.pending || !command.mayContinue) {
        this.pending = { command, upload: new Upload(), error: errorInUpload(command) };
      }
      const { command: first, upload, error } = this.pending;
      first.q = command.q || first.q;
      if (error) upload.refuse(error);
      return {
        put: (text) => upload.addBase64(text),
        end: () => {
          if (command.m) return;
          this.pending = undefined;
          this.answer(first, error ?? this.receive(first, upload));
        },
      };
    });
  }

  private run(command: Command): void {
    if (command.a === 'd') this.delete(command);
    else this.answer(command, command.a === 'p' ? this.put(command) : NO_ANIMATION);
  }

  private answer(command: Command, error: string | undefined): void {
    const { a, i, I, q } = command;
    this.canvas.screen.reply(answerTo(command, error));
    if (error && a === 'T' && !i && !I && q < 2) this.canvas.showRefusal(error.replace(/^\w+:/, ''));
  }

  /** Returns an error, if there is one. So does `place`. */
  private receive(command: Command, upload: Upload): string | undefined {
    const digest = upload.finish();
    if (upload.refusal) return `EFBIG:${upload.refusal}`;
    const format = FORMATS[command.f] as Image['format'];
    const isDeflated = command.o === 'z';
    const size = format === 'file' ? upload.sizeOfFile(isDeflated) : { width: command.s, height: command.v };
    if (!size) return `EBADPNG:${NOT_AN_IMAGE}`;
    const pixels = size.width * size.height;
    if (pixels > MAX_PIXELS) return `EFBIG:${TOO_MANY_PIXELS}`;
    const fewestBytes = format === 'file' || isDeflated ? 1 : pixels * (format === 'rgb' ? 3 : 4);
    if (upload.bytes < fewestBytes) return 'ENODATA:its data was cut short';
    if (command.a === 'q') return undefined;

    const entry = { image: { digest, format, isDeflated, ...size }, number: command.I };
    if (command.I) command.i = this.nextOwnId++;
    this.canvas.store.add(digest, upload.parts);
    if (command.i) this.replace(command.i, entry);
    return command.a === 'T' ? this.place(command, entry) : undefined;
  }

  private replace(id: number, entry: Entry): void {
    if (this.entries.has(id)) this.erase(({ imageId }) => imageId === id);
    this.canvas.screen.markDirty();
    renew(this.entries, id, entry);
    dropOldest(this.entries);
  }

  private idOf({ i, I }: Command): number {
    return I ? ([...this.entries].findLast(([, { number }]) => number === I)?.[0] ?? 0) : i;
  }

  private put(command: Command): string | undefined {
    command.i = this.idOf(command);
    const entry = this.entries.get(command.i);
    return entry && this.canvas.store.has(entry.image.digest) ? this.place(command, entry) : 'ENOENT:no such image';
  }

  private place(command: Command, entry: Entry): string | undefined {
    const { canvas } = this;
    const { i: imageId, p: placementId, z, U: isVirtual, C: cursorStays } = command;
    const placement = this.placementOf(command, entry.image);
    if (!placement) return 'EINVAL:the part to show lies outside the image';
    const refusal = canvas.refusalOf(placement);
    if (refusal) return `EFBIG:${refusal}`;
    if (isVirtual) {
      entry.virtual = { key: canvas.add(placement), cols: placement.cols, rows: placement.rows };
      canvas.screen.markDirty();
      return undefined;
    }
    if (imageId && placementId) this.erase((name) => name.imageId === imageId && name.placementId === placementId);
    canvas.draw(
      placement,
      { cursor: cursorStays ? 'stays' : 'after', isUnderText: z < 0 },
      { imageId, placementId, z },
    );
    return undefined;
  }

  private placementOf({ x, y, w, h, X, Y, c, r, U }: Command, image: Image): Placement | undefined {
    const cell = this.canvas.cell();
    const { width, height } = image;
    const crop = intersection({ x: 0, y: 0, width, height }, { x, y, width: w || width, height: h || height });
    if (!crop.width || !crop.height) return undefined;
    const extent = extentOf(crop, cell, c, r);
    if (U) return placementOf(image, extent, 'center', crop);
    const offset = { x: X < cell.width ? X / cell.width : 0, y: Y < cell.height ? Y / cell.height : 0 };
    // An offset does not add to the cells that were asked for.
    const box = { ...offset, width: extent.width - (c && offset.x), height: extent.height - (r && offset.y) };
    return placementOf(image, box, c && r ? 'stretch' : 'corner', crop);
  }

  private delete(command: Command): void {
    const { d, p, x, y, z } = command;
    const { cursor } = this.canvas.screen;
    const kind = d.toLowerCase();
    const id = this.idOf(command);
    const hasId = (imageId: number): boolean =>
      kind === 'r' ? imageId >= x && imageId <= y : id > 0 && imageId === id;
    const inColumn = (run: TileRun, column: number): boolean => column >= run.x && column < run.x + run.length;
    const isNamed = (name: KittyName): boolean => hasId(name.imageId) && (!p || name.placementId === p);
    const matchers: Record<string, (name: KittyName, run: TileRun) => boolean> = {
      a: () => true,
      i: isNamed,
      n: isNamed,
      r: isNamed,
      c: (_, run) => run.y === cursor.y && inColumn(run, cursor.x),
      p: (_, run) => run.y === y - 1 && inColumn(run, x - 1),
      q: (name, run) => run.y === y - 1 && inColumn(run, x - 1) && name.z === z,
      x: (_, run) => inColumn(run, x - 1),
      y: (_, run) => run.y === y - 1,
      z: (name) => name.z === z,
    };
    const matches = kind.length === 1 && matchers[kind];
    if (matches) this.erase(matches);
    if (matches !== isNamed) return;
    for (const [imageId, entry] of this.entries) {
      if (!hasId(imageId)) continue;
      entry.virtual = undefined;
      // A capital letter also forgets the image. Its bytes stay for the copies in history.
      if (d !== kind && !p) this.entries.delete(imageId);
    }
    this.canvas.screen.markDirty();
  }

  /** Takes off the screen every placement that has a run of tiles which matches. */
  private erase(matches: (name: KittyName, run: TileRun) => boolean): void {
    const { screen, store } = this.canvas;
    const runs = tileRuns(screen.core);
    const keys = new Set<number>();
    for (const run of runs) {
      const name = store.find(run.key)?.name;
      if (name && matches(name, run)) keys.add(run.key);
    }
    for (const run of runs) if (keys.has(run.key)) eraseTiles(screen.core, run);
  }
}
