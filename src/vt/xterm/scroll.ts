import type { History } from '../history.ts';
import { type Attrs, COLOR_BITS, type Core, type Params, type ScreenBuffer } from './internals.ts';
import { packRow, usedLength, wrapsInto } from './pack-row.ts';
import { blankRow } from './write-row.ts';

/** The number of rows down to the last one that has anything in it. */
export function usedRowCount({ lines }: ScreenBuffer): number {
  let count = lines.length;
  while (count > 0 && usedLength(lines.get(count - 1)) === 0) count--;
  return count;
}

/** Sends the rows that leave the top of the normal screen to history, however they leave it. */
export function scrollIntoHistory(core: Core, history: History): void {
  const { _inputHandler: handler, _bufferService: service } = core;
  const onNormalScreen = (): boolean => handler._activeBuffer === service.buffers.normal;

  function keepRow({ lines }: ScreenBuffer, y: number, lastY: number, lastContinues = false): void {
    const line = lines.get(y);
    const continues = y < lastY ? wrapsInto(line, lines.get(y + 1)) : lastContinues;
    packRow(line, history.beginRow(line.isWrapped), continues);
    history.endRow(continues);
  }

  service.scroll = (erase: Attrs, isWrapped = false): void => {
    const buffer = handler._activeBuffer;
    const { lines, scrollTop, scrollBottom } = buffer;
    if (scrollTop === 0 && onNormalScreen()) keepRow(buffer, 0, scrollBottom, isWrapped);
    const recycled = lines.get(scrollTop);
    if (scrollBottom - scrollTop + 1 === lines.length) {
      lines._startIndex = (lines._startIndex + 1) % lines.length;
    } else {
      for (let y = scrollTop; y < scrollBottom; y++) lines.set(y, lines.get(y + 1));
      lines.set(scrollBottom, recycled);
    }
    blankRow(recycled, 0, erase.bg & COLOR_BITS);
    recycled.isWrapped = isWrapped;
    handler._dirtyRowTracker.markRangeDirty(scrollTop, scrollBottom);
  };

  handler._parser.registerCsiHandler({ final: 'S' }, ({ params }: Params): boolean => {
    const { scrollTop, scrollBottom } = handler._activeBuffer;
    const count = Math.min(params[0] || 1, scrollBottom - scrollTop + 1);
    for (let step = 0; step < count; step++) service.scroll(handler._eraseAttrData());
    return true;
  });

  handler._parser.registerCsiHandler({ final: 'J' }, ({ params }: Params): boolean => {
    if (!onNormalScreen()) return false;
    if (params[0] === 3) history.clear();
    if (params[0] === 2) {
      const count = usedRowCount(handler._activeBuffer);
      for (let y = 0; y < count; y++) keepRow(handler._activeBuffer, y, count - 1);
    }
    return false;
  });
}
