import { type Cells, coverCells } from '../../../vt/cells.ts';
import { PLAIN, type Style, sameLook, sgrOf } from '../../../vt/style.ts';
import { lineToCells } from './to-cells.ts';

/** The edges outside which nothing is drawn. The far ones are exclusive. */
interface Clip {
  x1?: number;
  x2?: number;
  y1?: number;
  y2?: number;
}

/** What Ink asks to have drawn, in order. */
export type Operation =
  | { type: 'write'; x: number; y: number; text: string; transformers: ((line: string, index: number) => string)[] }
  | { type: 'clip'; clip: Clip }
  | { type: 'unclip' };

const MAX_CACHED_LINES = 1000;
const cache = new Map<string, Cells>();

function cellsOf(line: string): Cells {
  let cells = cache.get(line);
  if (!cells) {
    if (cache.size >= MAX_CACHED_LINES) cache.clear();
    cells = lineToCells(line);
    cache.set(line, cells);
  }
  return cells;
}

function toLine({ glyphs, styles }: Cells): string {
  let line = '';
  let style = PLAIN;
  glyphs.forEach((glyph, x) => {
    const next = styles[x] as Style;
    if (next !== style && !sameLook(next, style)) line += sgrOf(next);
    style = next;
    line += glyph;
  });
  return sameLook(style, PLAIN) ? line.trimEnd() : line + sgrOf(PLAIN);
}

/** Ink's last step, redone. Its own makes several objects for each cell, and took most of the time of a render. */
export function drawOperations(operations: Operation[], width: number, height: number): string {
  const rows = Array.from({ length: height }, () => ({
    glyphs: new Array<string>(width).fill(' '),
    styles: new Array<Style>(width).fill(PLAIN),
    fill: PLAIN,
  }));
  const clips: Clip[] = [];
  for (const operation of operations) {
    if (operation.type === 'clip') clips.push(operation.clip);
    if (operation.type === 'unclip') clips.pop();
    if (operation.type !== 'write') continue;
    const clip = clips.at(-1) ?? {};
    operation.text.split('\n').forEach((line, index) => {
      const y = operation.y + index;
      const row = rows[y];
      if (!row || y < (clip.y1 ?? 0) || y >= (clip.y2 ?? height)) return;
      const styled = operation.transformers.reduce((text, transform) => transform(text, index), line);
      const cells = cellsOf(styled);
      const { x } = operation;
      const right = Math.min(x + cells.glyphs.length, clip.x2 ?? width, width);
      coverCells(row, cells, x, Math.max(x, clip.x1 ?? 0, 0), right);
    });
  }
  return rows.map(toLine).join('\n');
}
