import { appendFileSync, closeSync, mkdirSync, openSync, readdirSync, writevSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { attempt } from '../../../base/runtime/proc-files.ts';
import { Batch } from '../terminals/batch.ts';
import { FIRST_LINE, framed, lengthOf, readJournal } from './journal.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './replace.ts';

/** Saves keep a log far below this, unless they fail or hang. */
const MAX_BYTES = 128 * 1024 * 1024;
const NO_FIELDS = Buffer.from('{}');

interface Size {
  cols: number;
  rows: number;
}

/** Bytes that were printed, or the terminal's size from there on. */
export type Step = Uint8Array | Size;

const pathOf = (folder: string, surfaceId: string, number: number): string =>
  join(folder, `${surfaceId}.${number}.output`);

/** Ascending. */
function numbersIn(folder: string, surfaceId: string): number[] {
  const names = (attempt(() => readdirSync(folder)) ?? []).filter((name) => name.startsWith(surfaceId));
  return names
    .flatMap((name) => /\.(\d+)\.output$/.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
}

/** What the files from that number on hold. It is whole if that one is there, and none is missing or broken. */
export function readOutput(folder: string, surfaceId: string, from: number): { steps: Step[]; isWhole: boolean } {
  const numbers = numbersIn(folder, surfaceId).filter((number) => number >= from);
  const files = numbers.map((number) => readJournal<{ size?: Size }>(pathOf(folder, surfaceId, number)));
  const isSound = files.every((file) => file && (!file.fault || (file.fault === 'cut' && file.size === 0)));
  return {
    steps: files.flatMap((file) => file?.entries ?? []).map(({ fields, data }) => fields.size ?? data),
    isWhole: isSound && numbers.at(-1) === from + numbers.length - 1,
  };
}

/**
 * What a terminal has been given since it was last saved. Each step is written before it is parsed, so it outlasts the
 * process. A save starts the next file, and deletes the earlier ones once it is on disk.
 */
export class OutputLog {
  /** The size of each file, by its number. */
  private readonly files: Map<number, number>;
  private number: number;
  private bytes = 0;
  private fd: number | undefined;
  /** In a flood, a write for each read would slow the program down. */
  private readonly batch = new Batch((bytes) => this.write(framed(NO_FIELDS, [bytes])));

  /** `isOn`: the terminal's journal already says that a log follows it. */
  constructor(
    private readonly folder: string,
    private readonly surfaceId: string,
    private isOn: boolean,
  ) {
    const numbers = numbersIn(folder, surfaceId);
    this.files = new Map(numbers.map((number) => [number, 0]));
    this.number = (numbers.at(-1) ?? -1) + 1;
  }

  /** False if it was not written, so that only a save will keep it. */
  add(step: Step): boolean {
    if (!this.isOn) return false;
    if (step instanceof Uint8Array) {
      this.batch.add(step);
    } else {
      this.batch.flush();
      this.write(framed(Buffer.from(JSON.stringify({ size: step })), []));
    }
    return this.isOn;
  }

  /** Returns the number of the file that all from now on goes to. */
  begin(): number {
    this.stop();
    // It is there even while empty: a journal that names a missing file is thus known to have lost its end.
    mkdirSync(this.folder, PRIVATE_FOLDER);
    appendFileSync(this.pathOf(this.number), '', { mode: PRIVATE_FILE });
    this.files.set(this.number, 0);
    this.isOn = this.bytes < MAX_BYTES;
    return this.number;
  }

  /** Stops, and returns a number that is past every file so far. */
  end(): number {
    this.stop();
    return ++this.number;
  }

  /** Deletes the files before that one. */
  async dropBefore(first: number): Promise<void> {
    const old = [...this.files].filter(([number]) => number < first);
    for (const [number, bytes] of old) {
      this.files.delete(number);
      this.bytes -= bytes;
    }
    await Promise.all(old.map(([number]) => rm(this.pathOf(number), { force: true })));
  }

  private write(pieces: Uint8Array[]): void {
    if (!this.isOn) return;
    const { files, number } = this;
    if (this.fd === undefined) pieces.unshift(FIRST_LINE);
    const length = lengthOf(pieces);
    files.set(number, (files.get(number) ?? 0) + length);
    this.bytes += length;
    try {
      this.fd ??= openSync(this.pathOf(number), 'a', PRIVATE_FILE);
      this.isOn = writevSync(this.fd, pieces) === length && this.bytes < MAX_BYTES;
    } catch {
      // The save that follows will meet the same fault, and tell of it.
      this.isOn = false;
    }
  }

  private stop(): void {
    this.batch.flush();
    if (this.fd !== undefined) closeSync(this.fd);
    if (this.files.get(this.number)) this.number++;
    this.fd = undefined;
    this.isOn = false;
  }

  private pathOf(number: number): string {
    return pathOf(this.folder, this.surfaceId, number);
  }
}
