import type { Point } from '../../../base/geometry.ts';
import { type Cells, pushCell, sliceCells } from '../../../vt/cells.ts';
import { type Position, type Span, selectedSpans } from '../../../vt/selection.ts';
import { applySgr, PLAIN, type Style } from '../../../vt/style.ts';
import { matchesWithin } from './matches.ts';
import { rowEnd } from './rows.ts';
import type { Viewport } from './viewport.ts';

/* Each is inverse, so that it shows on any background, and without colours too. */
const SELECTED = applySgr(PLAIN, '7');
const MATCH = applySgr(PLAIN, '7;38;5;222;48;5;16');
const CURRENT_MATCH = applySgr(PLAIN, '1;4;7;38;5;208;48;5;16');

/** A pattern that takes longer over the lines in view goes without highlights. */
const HIGHLIGHT_MS = 100;

/** A view as cells, and what its badge says. */
export interface Drawing {
  rows: Cells[];
  cursor: Point | undefined;
  /** Lines between the top of the view and the top of the screen. */
  linesBack: number;
  historyLines: number;
  isAtBottom: boolean;
}

type Highlight = [Span, Style];

export function draw(view: Viewport): Drawing {
  const { text, top, cursor, pattern, selection, rows } = view;
  const { firstId, screenTop } = text.outline;
  const lines = [...new Set(rows.map(({ line }) => line))];
  const found = matchesWithin(
    HIGHLIGHT_MS,
    lines.map((line) => text.cells(line)),
    pattern,
  );

  function highlightsOf(line: number): Highlight[] {
    const cells = text.cells(line);
    const isCurrent = ([from, to]: Span): boolean => line === cursor.line && from <= cursor.cell && cursor.cell < to;
    const matches = (found?.[lines.indexOf(line)] ?? []).map(
      (span): Highlight => [span, isCurrent(span) ? CURRENT_MATCH : MATCH],
    );
    // Past the end of the text, one cell stands for the newline.
    const limit = selection?.block ? Number.POSITIVE_INFINITY : text.length(line) + 1;
    const selected = selection ? selectedSpans(selection, line, cells) : [];
    return [...matches, ...selected.map(([from, to]): Highlight => [[from, Math.min(to, limit)], SELECTED])];
  }

  let highlights: Highlight[] = [];
  function drawRow(row: Position, y: number): Cells {
    if (y === 0 || row.cell === 0) highlights = highlightsOf(row.line);
    const end = rowEnd(text, row);
    const cells = sliceCells(text.cells(row.line), row.cell, end);
    for (const [[from, to], style] of highlights) {
      const right = Math.min(to, end ?? row.cell + text.cols) - row.cell;
      while (cells.glyphs.length < right) pushCell(cells, ' ', cells.fill, false);
      if (right > 0) cells.styles.fill(style, Math.max(0, from - row.cell), right);
    }
    return cells;
  }

  return {
    rows: rows.map(drawRow),
    cursor: view.keys && view.cursorPoint,
    linesBack: Math.max(0, screenTop.line - top.line),
    historyLines: screenTop.line - firstId,
    isAtBottom: view.isAtBottom,
  };
}
