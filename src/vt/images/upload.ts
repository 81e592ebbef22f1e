import { createHash } from 'node:crypto';
import { constants, inflateSync } from 'node:zlib';
import { imageDimensionsFromData } from 'image-dimensions';
import type { Size } from '../../base/geometry.ts';
import { attempt } from '../../base/runtime/proc-files.ts';
import { MAX_IMAGE_BYTES, PART_BYTES, TOO_MANY_BYTES } from './image.ts';

/** Enough to hold a PNG's header, and too little to inflate to much. */
const DEFLATED_HEADER_BYTES = 512;

/** Undefined unless these are the first bytes of a PNG, JPEG, GIF or WebP file. */
export function sizeInHeader(head: Uint8Array): Size | undefined {
  const { type = '', width, height } = attempt(() => imageDimensionsFromData(head)) ?? {};
  return width && height && ['png', 'jpeg', 'gif', 'webp'].includes(type) ? { width, height } : undefined;
}

/** The bytes of an image, as they arrive. They are kept as they are: only clients decode. */
export class Upload {
  parts: Buffer[] = [];
  bytes = 0;
  /** Why it was refused. From then on it keeps nothing. */
  refusal: string | undefined;

  private pieces: Buffer[] = [];
  private bytesInPieces = 0;
  private unfinishedBase64 = '';
  private readonly hash = createHash('sha1');

  refuse(reason: string): void {
    this.refusal ??= reason;
    this.parts = [];
    this.pieces = [];
  }

  add(piece: Buffer): void {
    this.bytes += piece.length;
    if (this.bytes > MAX_IMAGE_BYTES) this.refuse(TOO_MANY_BYTES);
    if (this.refusal) return;
    this.hash.update(piece);
    this.pieces.push(piece);
    this.bytesInPieces += piece.length;
    // Pieces of a byte or two would take many times their size.
    if (this.pieces.length > 256) this.pieces = [Buffer.concat(this.pieces)];
    if (this.bytesInPieces >= PART_BYTES) this.sealPart();
  }

  /** The text may be cut anywhere. */
  addBase64(more: string): void {
    if (this.refusal) return;
    const text = this.unfinishedBase64 + more;
    const end = text.length - (text.length % 4);
    this.unfinishedBase64 = text.slice(end);
    this.add(Buffer.from(text.slice(0, end), 'base64'));
  }

  /** Returns the digest. */
  finish(): string {
    this.add(Buffer.from(this.unfinishedBase64, 'base64'));
    this.sealPart();
    return this.hash.digest('hex');
  }

  /** What a finished file's header says. */
  sizeOfFile(isDeflated = false): Size | undefined {
    const [head = Buffer.alloc(0)] = this.parts;
    const options = { finishFlush: constants.Z_SYNC_FLUSH };
    return attempt(() =>
      sizeInHeader(isDeflated ? inflateSync(head.subarray(0, DEFLATED_HEADER_BYTES), options) : head),
    );
  }

  private sealPart(): void {
    if (this.bytesInPieces > 0 && !this.refusal) this.parts.push(Buffer.concat(this.pieces));
    this.pieces = [];
    this.bytesInPieces = 0;
  }
}
