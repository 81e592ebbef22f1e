import type { ParsedParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import type { Chunk } from '../../../vt/chunks.ts';
import { literalSource } from '../../../vt/find-text.ts';
import { HistorySnapshot } from '../../../vt/snapshot.ts';
import type { Core } from '../../core/core.ts';
import { spotIds } from '../../core/results/ids.ts';
import { type Context, findTerminal, type Handlers } from '../../core/socket/context.ts';
import { type Pattern, regexPattern } from '../../host/matching/pattern.ts';
import { runQuickly, runSlowly, tooSlowError } from '../../host/matching/threads.ts';
import type { Target } from '../../model/find.ts';
import { allSpots, type Spot } from '../../model/state.ts';

/** Copying this many to the worker takes well under a millisecond. */
const CHUNKS_PER_JOB = 12;
/** Matches are made on the event loop, from this many lines at a time. */
const LINES_PER_JOB = 1000;
const MAX_PAGE_CHARACTERS = 2_000_000;
/** For a pattern that is slow on every chunk, and too slow on none. */
const MAX_SLOW_MS = 20_000;

type Result = ResultOf<'surface.search'>;

/** One page of one search. It goes through each terminal from its last line back. */
class Search {
  private readonly pattern: Pattern;
  private readonly matches: Result['matches'] = [];
  private toSkip: number;
  private characters = 0;
  private slowMs = 0;

  constructor(
    private readonly core: Core,
    private readonly params: ParsedParamsOf<'surface.search'>,
    private readonly signal: AbortSignal,
  ) {
    const { pattern, regex, ignore_case, offset } = params;
    this.pattern = regexPattern(regex ? pattern : literalSource(pattern), ignore_case);
    this.toSkip = offset;
  }

  async through(spots: Spot[]): Promise<Result> {
    const { matches, params } = this;
    const step = Math.ceil(LINES_PER_JOB / (1 + 2 * params.context));
    for (const spot of spots) {
      // It may have closed meanwhile.
      const terminal = this.core.terminals.get(spot.surface.id);
      if (!terminal) continue;
      const snapshot = new HistorySnapshot(terminal.vt);
      for (let end = snapshot.chunks.length; end > 0; end -= CHUNKS_PER_JOB) {
        const found = await this.find(snapshot.chunks.slice(Math.max(0, end - CHUNKS_PER_JOB), end));
        const ids = found.filter((id) => id >= snapshot.outline.firstId).reverse();
        const wanted = ids.slice(this.toSkip);
        this.toSkip = Math.max(0, this.toSkip - ids.length);
        for (let at = 0; at < wanted.length; at += step) {
          const some = wanted.slice(at, at + step);
          const added = await this.add(spot, snapshot, some.slice(0, params.limit - matches.length));
          if (added < some.length) return { matches, nextOffset: params.offset + matches.length };
        }
      }
    }
    return { matches };
  }

  private async find(chunks: Chunk[]): Promise<number[]> {
    const job = { chunks, pattern: this.pattern, isLiteral: !this.params.regex };
    const quickly = await runQuickly('find', job, this.signal);
    if (quickly) return quickly;
    if (this.slowMs > MAX_SLOW_MS) throw tooSlowError(MAX_SLOW_MS);
    const startedAt = performance.now();
    const slowly = await runSlowly('find', job, this.signal, (ids) => ids);
    this.slowMs += performance.now() - startedAt;
    return slowly;
  }

  /** Returns how many the page had room for. */
  private async add(spot: Spot, snapshot: HistorySnapshot, ids: number[]): Promise<number> {
    if (ids.length === 0) return 0;
    const { context } = this.params;
    const { firstId, lastId } = snapshot.outline;
    const range = (from: number, to: number): number[] => {
      const start = Math.max(from, firstId);
      return Array.from({ length: Math.min(to, lastId) + 1 - start }, (_, index) => start + index);
    };
    const chunks = snapshot.chunks.filter((chunk) =>
      ids.some((id) => id + context >= chunk.firstId && id - context < chunk.firstId + chunk.lineCount),
    );
    const wanted = new Set(ids.flatMap((id) => range(id - context, id + context)));
    const lines = await runQuickly('read', { chunks, ids: wanted }, this.signal);
    const textOf = (id: number): string => lines.get(id) ?? '';

    const place = spotIds(spot);
    for (const [index, line] of ids.entries()) {
      if (this.characters > MAX_PAGE_CHARACTERS) return index;
      const before = range(line - context, line - 1).map(textOf);
      // The cursor's line is the last, even while it is empty.
      const after = range(line + 1, Math.min(line + context, textOf(lastId) ? lastId : lastId - 1)).map(textOf);
      const text = textOf(line);
      this.matches.push({ ...place, line, text, before, after });
      this.characters += [...before, ...after].reduce((sum, { length }) => sum + length + 1, text.length);
    }
    return ids.length;
  }
}

/** Everything, unless the target narrows it. */
function spotsWithin(context: Context, target: Target): Spot[] {
  const { state, find } = context;
  // This refuses a surface that is no terminal.
  if (target.surface_id) findTerminal(context, target);
  const level = (['surface', 'workspace', 'window'] as const).find((kind) => target[`${kind}_id`] !== undefined);
  if (!level) return allSpots(state);
  const named = find.surface(target)[level];
  return allSpots(state).filter((spot) => spot[level] === named);
}

export const searchHandlers = {
  'surface.search': (context, params) => {
    const { core, signal } = context;
    const search = new Search(core, params, signal);
    const recency = ({ surface }: Spot): number => core.terminals.get(surface.id)?.lastOutputTurn ?? 0;
    return search.through(spotsWithin(context, params).sort((a, b) => recency(b) - recency(a)));
  },
} satisfies Handlers;
