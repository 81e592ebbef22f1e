import { finishesWithin } from '../../../base/runtime/time-limit.ts';
import { type Chunk, chunkText, linesIn } from '../../../vt/chunks.ts';
import { nearestMatch, type Query } from '../../../vt/find-text.ts';
import { plainText } from '../../../vt/packed.ts';
import { joinLines, withoutTrailingSpaces } from '../../../vt/read.ts';
import { type Located, locate, type Pattern } from './pattern.ts';

/* What the worker thread does. */

/** Plain text, or the end of a terminal: history from a line on, and then the packed lines of the screen. */
export type Haystack = { text: string } | { chunks: Chunk[]; from: number; recent: string[] };

export interface Matches {
  /** For as many of the patterns as there was time for. Null where there is no match. */
  matches: (string | null)[];
  /** The next pattern took most of the time. */
  isStuck: boolean;
}

/** Without the spaces that end lines, and with them, so that both `done$` and `Password: ` match. */
function textsOf(haystack: Haystack): string[] {
  const text =
    'text' in haystack
      ? haystack.text
      : joinLines([...linesIn(haystack.chunks, haystack.from, Infinity), ...haystack.recent], plainText).slice(0, -1);
  if (!text.includes(' \n') && !text.endsWith(' ')) return [text];
  return [text.split('\n').map(withoutTrailingSpaces).join('\n'), text];
}

function firstMatch({ source, flags }: Pattern, texts: string[]): string | null {
  const regex = new RegExp(source, flags);
  for (const text of texts) {
    const match = regex.exec(text);
    if (match) return match[0];
  }
  return null;
}

/** `includes` is several times quicker than the pass that removes markup, and most chunks have none. */
function plainChunk(chunk: Chunk): string {
  const text = chunkText(chunk);
  return [...'\x1b\x0e\x1e\x1f'].some((mark) => text.includes(mark)) ? plainText(text) : text;
}

export const jobs = {
  match({ haystack, patterns }: { haystack: Haystack; patterns: Pattern[] }, budgetMs: number): Matches {
    const texts = textsOf(haystack);
    const matches: Matches['matches'] = [];
    let startedAt = performance.now();
    finishesWithin(budgetMs, () => {
      for (const pattern of patterns) {
        startedAt = performance.now();
        matches.push(firstMatch(pattern, texts));
      }
    });
    const tookMost = matches.length === 0 || performance.now() - startedAt > budgetMs / 2;
    return { matches, isStuck: matches.length < patterns.length && tookMost };
  },

  /** Undefined if time ran out. */
  locate(job: { pattern: Pattern; text: string }, budgetMs: number): Located | null | undefined {
    let found: Located | null | undefined;
    finishesWithin(budgetMs, () => {
      found = locate(job);
    });
    return found;
  },

  /** The ids of the lines that match, oldest first. Undefined if time ran out. */
  find(job: { chunks: Chunk[]; pattern: Pattern; isLiteral: boolean }, budgetMs: number): number[] | undefined {
    const regex = new RegExp(job.pattern.source, job.pattern.flags);
    const texts = job.chunks.map(plainChunk);
    const ids: number[] = [];
    const finished = finishesWithin(budgetMs, () => {
      job.chunks.forEach(({ firstId, lineCount }, index) => {
        const text = texts[index] as string;
        if (job.isLiteral && !regex.test(text)) return;
        text.split('\n', lineCount).forEach((line, offset) => {
          if (regex.test(line) || (line.endsWith(' ') && regex.test(withoutTrailingSpaces(line))))
            ids.push(firstId + offset);
        });
      });
    });
    return finished ? ids : undefined;
  },

  /** Undefined if time ran out. */
  nearest(job: { lines: string[]; query: Query; backward: boolean }, budgetMs: number): number | undefined {
    let index: number | undefined;
    finishesWithin(budgetMs, () => {
      index = nearestMatch(job.lines, job.query, job.backward);
    });
    return index;
  },

  /** The text of those of the lines that the chunks hold. */
  read({ chunks, ids }: { chunks: Chunk[]; ids: Set<number> }): Map<number, string> {
    const lines = new Map<number, string>();
    for (const chunk of chunks) {
      linesIn([chunk], 0, Infinity).forEach((packed, offset) => {
        const id = chunk.firstId + offset;
        if (ids.has(id)) lines.set(id, withoutTrailingSpaces(plainText(packed)));
      });
    }
    return lines;
  },
};

export type JobName = keyof typeof jobs;
export type JobInput<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0];
export type JobOutput<Name extends JobName> = ReturnType<(typeof jobs)[Name]>;
