import { USUAL_CELL } from './input/encode.ts';
import type { CellSize } from './input/mouse.ts';

/** What is known of the person's own terminal. A program that asks about its pane is told this. */
export interface Host {
  /** `foreground`, `background`, `cursor` or a palette index → 0xRRGGBB. */
  readonly colors: Readonly<Record<string, number>>;
  readonly cell: CellSize;
}

export const UNKNOWN_HOST: Host = { colors: {}, cell: USUAL_CELL };

const MAX_CELL_PIXELS = 1024;
/** In the order of OSC 10, 11 and 12. */
export const NAMED_COLORS = ['foreground', 'background', 'cursor'];

export const isPaletteIndex = (name: string): boolean => /^(0|[1-9]\d{0,2})$/.test(name) && Number(name) < 256;

/** Some terminals report 0 pixels. */
export const isRealCell = ({ width, height }: CellSize): boolean =>
  [width, height].every((pixels) => pixels > 0 && pixels <= MAX_CELL_PIXELS);

/** Adds a report, which may be partial. A value that makes no sense is left out. */
export function withReport(host: Host, colors: Record<string, number> = {}, cell = host.cell): Host {
  const valid = Object.entries(colors).filter(
    ([name, rgb]) => (NAMED_COLORS.includes(name) || isPaletteIndex(name)) && rgb >= 0 && rgb <= 0xffffff,
  );
  return { colors: { ...host.colors, ...Object.fromEntries(valid) }, cell: isRealCell(cell) ? cell : host.cell };
}
