import { ProgramaError } from '../../../protocol/errors.ts';
import { MAX_PASTE_BYTES, pasteTooLongError } from '../../../protocol/request-limits.ts';

const MIB = 1024 * 1024;
const MAX_TOTAL_BYTES = 128 * MIB;
const MAX_AUTOMATIC = 50;
const MAX_NAMED = 1000;

export interface PasteBuffer {
  name: string;
  text: string;
  bytes: number;
  automatic: boolean;
  createdAt: Date;
}

/** Old automatic buffers make room for new ones. A named buffer goes only when someone deletes it. */
export class PasteBuffers {
  /** Newest first. */
  private kept: PasteBuffer[] = [];
  private nextNumber = 0;

  all(): readonly PasteBuffer[] {
    return this.kept;
  }

  load(buffers: PasteBuffer[]): void {
    this.kept = buffers;
    const numbers = buffers.map(({ name, automatic }) => (automatic ? Number(name.slice('buffer'.length)) + 1 : 0));
    this.nextNumber = Math.max(0, ...numbers);
  }

  /** Without a name, the newest. */
  get(name?: string): PasteBuffer {
    const buffer = this.find(name);
    if (!buffer) throw new ProgramaError('not_found', name === undefined ? 'no buffers' : `no buffer ${name}`);
    return buffer;
  }

  set(text: string, name?: string): PasteBuffer {
    return this.keep(text, name ?? this.freeName(), name === undefined);
  }

  append(text: string, name?: string): PasteBuffer {
    const old = this.find(name);
    return old ? this.keep(old.text + text, old.name, old.automatic) : this.set(text, name);
  }

  delete(buffer: PasteBuffer): void {
    this.kept = this.kept.filter((other) => other !== buffer);
  }

  private find(name: string | undefined): PasteBuffer | undefined {
    return name === undefined ? this.kept[0] : this.kept.find((buffer) => buffer.name === name);
  }

  private freeName(): string {
    while (this.find(`buffer${this.nextNumber}`)) this.nextNumber++;
    return `buffer${this.nextNumber++}`;
  }

  private keep(text: string, name: string, automatic: boolean): PasteBuffer {
    const buffer = { name, text, bytes: Buffer.byteLength(text), automatic, createdAt: new Date() };
    if (buffer.bytes > MAX_PASTE_BYTES) throw pasteTooLongError();
    const others = this.kept.filter((other) => other.name !== name);
    const named = others.filter((other) => !other.automatic);
    let spareBytes = named.reduce((spare, { bytes }) => spare - bytes, MAX_TOTAL_BYTES - buffer.bytes);
    if (spareBytes < 0 || (!automatic && named.length >= MAX_NAMED)) {
      const limits = `${MAX_NAMED} buffers, ${MAX_TOTAL_BYTES / MIB} MiB`;
      throw new ProgramaError('limit_reached', `the named paste buffers are full (${limits}); delete one first`);
    }
    let spareCount = MAX_AUTOMATIC - Number(automatic);
    const fits = ({ bytes }: PasteBuffer): boolean => {
      spareBytes -= bytes;
      return spareBytes >= 0 && spareCount-- > 0;
    };
    this.kept = [buffer, ...others.filter((other) => !other.automatic || fits(other))];
    return buffer;
  }
}
