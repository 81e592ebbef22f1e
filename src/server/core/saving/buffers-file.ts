import { join } from 'node:path';
import { abbreviateHome } from '../../../base/paths.ts';
import type { PasteBuffer, PasteBuffers } from '../buffers/buffers.ts';
import type { Notifier } from '../notifications/notifier.ts';
import { Journal, readJournal } from './journal.ts';
import { trySetAside } from './replace.ts';

type Fields = { buffers: (Omit<PasteBuffer, 'text' | 'createdAt'> & { createdAt: number })[] };

const pathIn = (folder: string): string => join(folder, 'buffers.journal');

export function loadBuffers(
  { buffers, notifier }: { buffers: PasteBuffers; notifier: Notifier },
  folder: string,
): void {
  const file = readJournal<Fields>(pathIn(folder));
  if (file?.fault) {
    const body = `Their file cannot be read, and is kept as ${abbreviateHome(trySetAside(file.path))}.`;
    notifier.announce('The paste buffers were lost', body);
  }
  const entry = file?.entries.at(-1);
  let at = 0;
  const all = (entry?.fields.buffers ?? []).map((buffer) => {
    at += buffer.bytes;
    return {
      ...buffer,
      text: entry?.data.toString('utf8', at - buffer.bytes, at) ?? '',
      createdAt: new Date(buffer.createdAt),
    };
  });
  buffers.load(all);
}

/** Keeps the paste buffers on disk. It is rewritten at each change, so that a deleted one is gone. */
export class BuffersFile {
  readonly journal: Journal;
  private saved: readonly PasteBuffer[] | undefined;

  constructor(folder: string) {
    this.journal = new Journal(pathIn(folder));
  }

  async save(all: readonly PasteBuffer[]): Promise<void> {
    const { saved, journal } = this;
    if (saved?.length === all.length && saved.every((buffer, index) => buffer === all[index])) return;
    this.saved = all;
    const buffers = all.map(({ text: _, createdAt, ...buffer }) => ({ ...buffer, createdAt: createdAt.getTime() }));
    const texts = all.map(({ text }) => Buffer.from(text));
    try {
      await (all.length === 0
        ? journal.remove()
        : journal.rewrite(JSON.stringify({ buffers } satisfies Fields), texts));
    } catch (error) {
      this.saved = undefined;
      throw error;
    }
  }
}
