import { collectGarbage } from '../../../base/runtime/heap.ts';
import type { Terminal } from './terminal.ts';

const REST_MS = 1000;
/** About 3 MB of history. Less is not worth a full collection. */
const CHUNKS_WORTH_COLLECTING = 64;

/** Compresses the history of terminals that have gone quiet, a chunk at a time, and then gives the memory back. */
export class HistoryCompressor {
  /** Printed since the last round. */
  private busy = new Set<Terminal>();
  /** Printed in the round before. */
  private cooling = new Set<Terminal>();
  private timer: NodeJS.Timeout | undefined;
  private compressedChunks = 0;

  noteOutput(terminal: Terminal): void {
    this.busy.add(terminal);
    this.timer ??= setTimeout(() => void this.round(), REST_MS);
  }

  private async round(): Promise<void> {
    const rested = [...this.cooling].filter((terminal) => !this.busy.has(terminal));
    this.cooling = this.busy;
    this.busy = new Set();
    for (const terminal of rested) {
      while (!this.busy.has(terminal) && terminal.vt.history.compressNext()) {
        this.compressedChunks++;
        // Else zlib's spent buffers would pile up between the chunks that stay, and the gaps could never be given back.
        collectGarbage('young');
        await new Promise(setImmediate);
      }
    }
    const isQuiet = this.cooling.size + this.busy.size === 0;
    this.timer = isQuiet ? undefined : setTimeout(() => void this.round(), REST_MS);
    // With no output there has been no echo either, so nobody is typing.
    if (isQuiet && this.compressedChunks >= CHUNKS_WORTH_COLLECTING) {
      this.compressedChunks = 0;
      collectGarbage('all');
    }
  }
}
