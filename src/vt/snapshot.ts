import { setImmediate as nextTurn } from 'node:timers/promises';
import { WIDE_TAIL } from './cells.ts';
import { type Chunk, linesIn } from './chunks.ts';
import { unpackCells } from './packed.ts';
import { joinRows } from './reflow.ts';
import { type Position, type Selection, selectedText } from './selection.ts';
import type { VirtualTerminal } from './terminal.ts';

export interface Outline {
  firstId: number;
  /** The cursor's line, or the last that has anything in it. */
  lastId: number;
  /** The first cell of the screen. */
  screenTop: Position;
  cursor: Position;
  /** The lines where a shell's prompts begin, oldest first. */
  promptIds: number[];
}

const glyphsOf = (packed = ''): string[] => unpackCells(packed).glyphs;

/**
 * A terminal's history and screen at one moment. It shares history's sealed chunks, so taking one copies next to
 * nothing, and nothing that the program does afterwards changes it.
 */
export class HistorySnapshot {
  readonly outline: Outline;
  /** Oldest first. The first may begin before `outline.firstId`. */
  readonly chunks: Chunk[];

  constructor(terminal: VirtualTerminal) {
    const { history, screen } = terminal;
    const recent = terminal.recentLines();
    const rows = screen.readRows();
    const positionOf = (x: number, y: number): Position => {
      const rest = joinRows(rows.slice(y));
      const index = recent.length - rest.length;
      const glyphs = glyphsOf(recent[index]);
      const cell = glyphs.length - glyphsOf(rest[0]).length + x;
      return { line: history.endId + index, cell: glyphs[cell] === WIDE_TAIL ? cell - 1 : cell };
    };
    const cursor = positionOf(screen.cursor.x, screen.cursor.y);
    const lastId = Math.max(cursor.line, history.endId + recent.findLastIndex((line) => line !== ''));
    const promptIds = terminal.promptLineIds().filter((id) => id <= lastId);
    this.outline = { firstId: history.firstId, lastId, screenTop: positionOf(0, 0), cursor, promptIds };

    const sealed = history.chunks();
    const tail = sealed.pop() as Chunk;
    const data = Buffer.concat([tail.data, Buffer.from(`${recent.join('\n')}\n`)]);
    this.chunks = [...sealed, { ...tail, data, lineCount: lastId + 1 - tail.firstId }];
  }

  /** The packed lines with ids from `from` up to, but without, `to`. */
  lines(from: number, to: number): string[] {
    return linesIn(this.chunks, Math.max(from, this.outline.firstId), to);
  }

  /**
   * The nearest line past `from` that `nearestIn` picks from a run of lines. It goes round at the end, and tries `from`
   * itself last.
   */
  async findLine(
    from: number,
    backward: boolean,
    nearestIn: (lines: string[]) => Promise<number>,
  ): Promise<number | undefined> {
    const { firstId, lastId } = this.outline;
    const split = backward ? from : from + 1;
    const pieces = [...this.pieces(split, lastId + 1), ...this.pieces(firstId, split)];
    for (const [start, end] of backward ? pieces.reverse() : pieces) {
      const index = await nearestIn(this.lines(start, end));
      if (index >= 0) return start + index;
    }
    return undefined;
  }

  /** Undefined if it is longer than `maxBytes`. */
  async textOf(selection: Selection, maxBytes: number): Promise<string | undefined> {
    let text = '';
    let bytes = 0;
    for (const [start, end] of this.pieces(selection.start.line, selection.end.line + 1)) {
      if (text) await nextTurn();
      const piece = this.lines(start, end)
        .map((packed, index) => selectedText(selection, start + index, packed))
        .join('');
      bytes += Buffer.byteLength(piece);
      if (bytes > maxBytes) return undefined;
      text += piece;
    }
    return text;
  }

  /** A range of ids, cut where chunks end. Long work rests between pieces, so that other terminals carry on. */
  private pieces(from: number, to: number): [number, number][] {
    return this.chunks.flatMap(({ firstId, lineCount }) => {
      const start = Math.max(from, firstId, this.outline.firstId);
      const end = Math.min(to, firstId + lineCount);
      return start < end ? [[start, end]] : [];
    });
  }
}
