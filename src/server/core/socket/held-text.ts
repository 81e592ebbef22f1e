import { MAX_PASTE_BYTES, pasteTooLongError } from '../../../protocol/request-limits.ts';

/** The pieces so far of a caller's text that is too long for one request. */
export class HeldText {
  private pieces: string[] = [];
  private length = 0;

  get isEmpty(): boolean {
    return this.length === 0;
  }

  add(piece: string): void {
    this.length += piece.length;
    if (this.length <= MAX_PASTE_BYTES) this.pieces.push(piece);
  }

  /** The whole text, which ends in this piece. */
  finish(last: string): string {
    const text = this.pieces.join('') + last;
    const isTooLong = this.length > MAX_PASTE_BYTES || Buffer.byteLength(text) > MAX_PASTE_BYTES;
    this.pieces = [];
    this.length = 0;
    if (isTooLong) throw pasteTooLongError();
    return text;
  }
}
