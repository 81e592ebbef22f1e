import { CELL_WORDS, CODE_POINT, WIDE } from './internals.ts';

/** Cells that differ only in their code point. `flags` is the rest of a cell's first word. */
export type CellRun = [text: string, flags: number, foreground: number, background: number];

/** Among a run's flags: each cell is followed by the empty second half of a wide character. */
const PAIRED = 1;

/** The first `count` cells of a row, without loss, in about the room that their text takes. */
export function runsOf(data: Uint32Array, count: number): CellRun[] {
  const runs: CellRun[] = [];
  const end = count * CELL_WORDS;
  let run: CellRun | undefined;
  for (let at = 0; at < end; at += CELL_WORDS) {
    const content = data[at] as number;
    const fg = data[at + 1] as number;
    const bg = data[at + 2] as number;
    const isPaired =
      (content & WIDE) !== 0 &&
      at + CELL_WORDS < end &&
      data[at + 3] === 0 &&
      data[at + 4] === fg &&
      data[at + 5] === bg;
    const flags = (content & ~CODE_POINT) | (isPaired ? PAIRED : 0);
    if (!run || run[1] !== flags || run[2] !== fg || run[3] !== bg) {
      run = ['', flags, fg, bg];
      runs.push(run);
    }
    run[0] += String.fromCodePoint(content & CODE_POINT);
    if (isPaired) at += CELL_WORDS;
  }
  return runs;
}

export function writeRuns(data: Uint32Array, runs: CellRun[]): void {
  let at = 0;
  const put = (content: number, fg: number, bg: number): void => {
    data[at++] = content;
    data[at++] = fg;
    data[at++] = bg;
  };
  for (const [text, flags, fg, bg] of runs) {
    for (const character of text) {
      put((flags & ~PAIRED) | (character.codePointAt(0) as number), fg, bg);
      if (flags & PAIRED) put(0, fg, bg);
    }
  }
}
