import { collectYoungGarbage } from '../../protocol/heap.ts';
import type { Terminal } from './terminal.ts';

const REST_MS = 1000;

/** Compresses the history of terminals that have gone quiet, a chunk at a time. */
export class Housekeeper {
  /** Printed since the last round. */
  private busy = new Set<Terminal>();
  /** Printed in the round before. */
  private cooling = new Set<Terminal>();
  private timer: NodeJS.Timeout | undefined;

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
        // Else zlib's spent buffers would pile up between the chunks that stay, and the gaps could never be given back.
        collectYoungGarbage();
        await new Promise(setImmediate);
      }
    }
    this.timer = this.cooling.size + this.busy.size > 0 ? setTimeout(() => void this.round(), REST_MS) : undefined;
  }
}
