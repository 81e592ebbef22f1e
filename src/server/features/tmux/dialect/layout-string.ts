import type { Cell } from '../../../../protocol/tmux/snapshot.ts';

/* tmux's way to write a layout, like `8205,80x24,0,0{40x24,0,0,0,39x24,41,0,1}`. */

function checksum(text: string): string {
  let sum = 0;
  for (const byte of Buffer.from(text)) sum = ((sum >> 1) + ((sum & 1) << 15) + byte) & 0xffff;
  return sum.toString(16).padStart(4, '0');
}

function cellText(cell: Cell): string {
  const place = `${cell.width}x${cell.height},${cell.x},${cell.y}`;
  if ('pane' in cell) return `${place},${cell.pane}`;
  const inner = cell.cells.map(cellText).join(',');
  return cell.axis === 'horizontal' ? `${place}{${inner}}` : `${place}[${inner}]`;
}

export function layoutString(cell: Cell): string {
  const text = cellText(cell);
  return `${checksum(text)},${text}`;
}

/** Undefined if it is malformed, or its checksum is wrong. */
export function parseLayoutString(layout: string): Cell | undefined {
  let rest = layout.slice(5);
  if (layout.slice(0, 5) !== `${checksum(rest)},`) return undefined;
  const take = (pattern: RegExp): string[] | undefined => {
    const match = pattern.exec(rest);
    rest = rest.slice(match?.[0].length ?? 0);
    return match ?? undefined;
  };
  const readCell = (): Cell | undefined => {
    const numbers = take(/^(\d+)x(\d+),(\d+),(\d+)(?:,(\d+)(?![\dx]))?/)?.map(Number);
    if (!numbers) return undefined;
    const [, width = 0, height = 0, x = 0, y = 0, pane] = numbers;
    const opening = take(/^[[{]/)?.[0];
    if (!opening) return { x, y, width, height, pane: pane || 0 };
    const cells = [readCell()];
    while (take(/^,/)) cells.push(readCell());
    if (!take(opening === '{' ? /^\}/ : /^\]/) || cells.includes(undefined)) return undefined;
    return { x, y, width, height, axis: opening === '{' ? 'horizontal' : 'vertical', cells: cells as Cell[] };
  };
  const cell = readCell();
  return rest === '' ? cell : undefined;
}
