import type { Cells } from '../../../../vt/cells.ts';
import { plainText, unpackCells } from '../../../../vt/packed.ts';
import { withoutTrailingSpaces } from '../../../../vt/read.ts';
import { joinRows } from '../../../../vt/reflow.ts';
import type { VirtualTerminal } from '../../../../vt/terminal.ts';

/** A terminal at one moment. */
export interface Sample {
  /** Wraps are joined, and blank rows at the end are left out. */
  lines: string[];
  title: string;
  /** `line` is an index of `lines`, or past their end. */
  cursor: { line: number; column: number; visible: boolean };
  isAlternate: boolean;
  cellsOf(line: number): Cells;
}

/** For comparing texts, however they are wrapped. */
export const squeezed = (text: string): string => text.replace(/\s/g, '');

export function sampleOf({ screen }: VirtualTerminal, title: string | null): Sample {
  const rows = screen.readRows();
  const packed = joinRows(rows);
  const all = packed.map((line) => withoutTrailingSpaces(plainText(line)));
  const { x, y, visible } = screen.cursor;
  const above = rows.slice(0, y);
  const wrapped = y - 1 - above.findLastIndex(({ continues }) => !continues);
  return {
    lines: all.slice(0, all.findLastIndex(Boolean) + 1),
    title: title ?? '',
    cursor: { line: above.filter(({ continues }) => !continues).length, column: wrapped * screen.cols + x, visible },
    isAlternate: screen.isAlternate,
    cellsOf: (line) => unpackCells(packed[line] ?? ''),
  };
}
