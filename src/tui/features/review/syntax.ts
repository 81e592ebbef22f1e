import { Worker } from 'node:worker_threads';
import { packagePath } from '../../../base/paths.ts';
import type { SyntaxKind } from '../../core/theme.ts';
import { type Line, MAX_LINE_LENGTH } from './lines.ts';

const BLOCK_LINES = 200;
const KEPT_BLOCKS = 200;
/** Some texts make a grammar backtrack for ever. They stay plain. */
const TIMEOUT_MS = 5000;
const IDLE_MS = 60_000;

export type Token = [length: number, kind: SyntaxKind | undefined];

export interface Job {
  path: string;
  lines: string[];
}

/** Has the lines in view coloured in another thread, so that no frame waits for it. They are plain until then. */
export class Syntax {
  /** Grows whenever there is more colour. */
  revision = 0;
  private readonly blocks = new Map<string, Token[][]>();
  private readonly wanted = new Map<string, Job>();
  private isBusy = false;
  private worker: Worker | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly onChange: () => void) {}

  tokensOf(path: string, { passage, indexInPassage }: Line): Token[] {
    const start = indexInPassage - (indexInPassage % BLOCK_LINES);
    const key = `${passage.id}${start}`;
    const block = this.blocks.get(key);
    // What scrolls past while the thread is busy is never coloured. What stays in view is asked for again.
    if (!block && !this.isBusy && !this.wanted.has(key)) {
      if (this.wanted.size === 0) setImmediate(() => this.send());
      const lines = passage.lines.slice(start, start + BLOCK_LINES).map((line) => line.slice(0, MAX_LINE_LENGTH));
      this.wanted.set(key, { path, lines });
    }
    return block?.[indexInPassage - start] ?? [];
  }

  private send(): void {
    this.isBusy = true;
    this.worker ??= this.start();
    this.worker.postMessage([...this.wanted.values()]);
    this.stopIn(TIMEOUT_MS);
  }

  private start(): Worker {
    const worker = new Worker(packagePath('dist', 'highlighter.cjs'), {
      resourceLimits: { maxYoungGenerationSizeMb: 6 },
    });
    worker.on('message', (blocks: Token[][][]) => worker === this.worker && this.receive(blocks));
    worker.on('error', () => worker === this.worker && this.stop());
    worker.unref();
    return worker;
  }

  private receive(results: Token[][][]): void {
    const { blocks, wanted } = this;
    for (const key of [...blocks.keys()].slice(0, -KEPT_BLOCKS)) blocks.delete(key);
    for (const [index, key] of [...wanted.keys()].entries()) blocks.set(key, results[index] ?? []);
    wanted.clear();
    this.isBusy = false;
    this.revision++;
    this.stopIn(IDLE_MS);
    this.onChange();
  }

  private stopIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.stop(), ms).unref();
  }

  private stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
    if (this.isBusy) this.receive([]);
  }
}
