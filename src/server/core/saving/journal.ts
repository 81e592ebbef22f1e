import { constants, readFileSync, statSync } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import pLimit from 'p-limit';
import { attempt } from '../../../base/runtime/proc-files.ts';
import { draftOf, PRIVATE_FILE, PRIVATE_FOLDER, swapIn, wholeVersionOf, writeNow } from './replace.ts';

/** In 2, lines and rows can hold the marks of tabs. A file of version 1 is read as it is. */
const VERSION = 2;
export const FIRST_LINE = Buffer.from(`programa journal ${VERSION}\n`);
const ANY_FIRST_LINE = /^programa journal (\d+)\n/;
/** Three little-endian words: the length of the JSON, that of the data, and the CRC-32 of both. */
const HEAD_BYTES = 12;
/** A file that is rewritten more often than this holds a flood, which is not worth forcing to the disk. */
const FLOOD_MS = 10_000;

export interface Entry<Fields> {
  fields: Fields;
  data: Buffer;
}

export interface JournalContent<Fields> {
  path: string;
  /** Those before the fault, if there is one. */
  entries: Entry<Fields>[];
  size: number;
  /** `cut`: it ends in the middle of an entry, as when its writer was killed. */
  fault?: 'cut' | 'damaged' | 'newer';
}

/** Undefined if there is no such file. */
export function readJournal<Fields>(wanted: string): JournalContent<Fields> | undefined {
  const path = wholeVersionOf(wanted);
  if (!path) return undefined;
  const entries: Entry<Fields>[] = [];
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch {
    return { path, entries, size: 0, fault: 'damaged' };
  }
  const content = { path, entries, size: bytes.length };
  const [firstLine = '', version] = ANY_FIRST_LINE.exec(bytes.toString('latin1', 0, 32)) ?? [];
  if (Number(version) > VERSION) return { ...content, fault: 'newer' };
  if (!firstLine) return { ...content, fault: bytes.length === 0 ? 'cut' : 'damaged' };
  for (let at = firstLine.length; at < bytes.length; ) {
    const start = at + HEAD_BYTES;
    if (start > bytes.length) return { ...content, fault: 'cut' };
    const middle = start + bytes.readUInt32LE(at);
    const end = middle + bytes.readUInt32LE(at + 4);
    if (end > bytes.length) return { ...content, fault: 'cut' };
    const isSound = middle > start && crc32(bytes.subarray(start, end)) === bytes.readUInt32LE(at + 8);
    if (!isSound) return { ...content, fault: 'damaged' };
    entries.push({ fields: JSON.parse(bytes.toString('utf8', start, middle)), data: bytes.subarray(middle, end) });
    at = end;
  }
  return content;
}

export function framed(text: Buffer, data: Uint8Array[]): Uint8Array[] {
  const pieces = [text, ...data.filter(({ length }) => length > 0)];
  const head = Buffer.allocUnsafe(HEAD_BYTES);
  head.writeUInt32LE(text.length, 0);
  head.writeUInt32LE(lengthOf(data), 4);
  head.writeUInt32LE(
    pieces.reduce((sum, piece) => crc32(piece, sum), 0),
    8,
  );
  return [head, ...pieces];
}

export const lengthOf = (pieces: { length: number }[]): number => pieces.reduce((sum, { length }) => sum + length, 0);

async function writeAll(path: string, flags: number | string, pieces: Uint8Array[], isDurable: boolean): Promise<void> {
  const file = await open(path, flags, PRIVATE_FILE);
  try {
    const { bytesWritten } = await file.writev(pieces);
    // A short write hides its cause, which writing the rest brings out.
    if (bytesWritten < lengthOf(pieces)) await file.writeFile(Buffer.concat(pieces).subarray(bytesWritten));
    if (isDurable) await file.datasync();
  } finally {
    await file.close();
  }
}

async function replace(path: string, pieces: Uint8Array[], isDurable: boolean): Promise<void> {
  await mkdir(dirname(path), PRIVATE_FOLDER);
  try {
    await writeAll(draftOf(path), 'w', pieces, isDurable);
  } catch (error) {
    await rm(draftOf(path), { force: true });
    throw error;
  }
  if (isDurable) await rename(draftOf(path), path);
  else swapIn(path);
}

/** A file of entries, each of which is there in full or not at all. It is written off the event loop, in order. */
export class Journal {
  private readonly turns = pLimit(1);
  private pending = 0;
  private rewrittenAt = Number.NEGATIVE_INFINITY;
  /** After a failed write, nothing can be added to what is there. */
  private isBroken = false;

  /** `size` is that of a sound file that is there already. */
  constructor(
    readonly path: string,
    public size = 0,
  ) {}

  get isBusy(): boolean {
    return this.pending > 0;
  }

  /** Not if someone has cut or deleted the file. */
  get canAppend(): boolean {
    return this.size > 0 && !this.isBroken && (this.isBusy || attempt(() => statSync(this.path).size) === this.size);
  }

  append(json: string, data: Buffer[]): Promise<void> {
    const pieces = framed(Buffer.from(json), data);
    this.size += lengthOf(pieces);
    return this.inTurn(async () => {
      if (this.isBroken) throw new Error(`an earlier write to ${this.path} failed`);
      await writeAll(this.path, constants.O_WRONLY | constants.O_APPEND, pieces, false);
    });
  }

  /** Replaces every entry with this one. A journal's very first is written before this returns. */
  rewrite(json: string, data: Buffer[]): Promise<void> {
    const { path } = this;
    const pieces = [FIRST_LINE, ...framed(Buffer.from(json), data)];
    const isFirst = this.size === 0;
    const isDurable = performance.now() - this.rewrittenAt > FLOOD_MS;
    this.size = lengthOf(pieces);
    this.rewrittenAt = performance.now();
    const write = async (): Promise<void> => {
      if (isFirst) writeNow(path, Buffer.concat(pieces));
      else await replace(path, pieces, isDurable);
      this.isBroken = false;
    };
    // A queued task starts only after this call has returned.
    return isFirst && !this.isBusy ? write().catch(this.noteFailure) : this.inTurn(write);
  }

  remove(): Promise<void> {
    this.size = 0;
    return this.inTurn(async () => {
      for (const path of [draftOf(this.path), this.path]) await rm(path, { force: true });
    });
  }

  /** Settles once every write so far has ended, well or not. */
  idle(): Promise<void> {
    return this.turns(async () => {});
  }

  private readonly noteFailure = (error: unknown): never => {
    this.isBroken = true;
    throw error;
  };

  private async inTurn(work: () => Promise<void>): Promise<void> {
    this.pending++;
    try {
      await this.turns(() => work().catch(this.noteFailure));
    } finally {
      this.pending--;
    }
  }
}
