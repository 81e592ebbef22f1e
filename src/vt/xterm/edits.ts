import { hasJoined } from '../width.ts';
import type { Core, Params } from './internals.ts';

/** xterm repeats a step as often as it is told, up to 2^31 times. Past these limits, a count changes nothing more. */
export function limitCounts({ _inputHandler: handler, _bufferService: size, coreService }: Core): void {
  const parser = handler._parser;
  const limit = (finals: string, most: () => number): void => {
    const clamp = ({ params }: Params): boolean => {
      params[0] = Math.min(params[0] as number, most());
      return false;
    };
    for (const final of finals) parser.registerCsiHandler({ final }, clamp);
  };
  limit('LMT', () => size.rows);
  limit('IZ', () => size.cols);
  // REP is the exception: it stops at a screenful, or at a row where each cell takes many steps.
  const isSlow = (): boolean => hasJoined(parser.precedingJoinState) || coreService.modes.insertMode;
  limit('b', () => size.cols * (isSlow() ? 1 : size.rows));
}

/** Where xterm.js edits the screen differently from the xterm that our TERM names. */
export function mendEdits({ _inputHandler: handler, _bufferService: size }: Core): void {
  const { deleteLines, screenAlignmentPattern } = handler;

  // SD is IL at the top margin, which fills with the background colour.
  handler.scrollDown = (params) => {
    const buffer = handler._activeBuffer;
    const { x, y } = buffer;
    buffer.y = buffer.scrollTop;
    handler.insertLines(params);
    buffer.x = x;
    buffer.y = y;
    return true;
  };

  handler.deleteLines = (params) => {
    deleteLines.call(handler, params);
    const { lines, y, scrollTop, scrollBottom } = handler._activeBuffer;
    // The row that moved up no longer carries on from the one above it.
    if (y >= scrollTop && y <= scrollBottom) lines.get(y).isWrapped = false;
    return true;
  };

  handler.screenAlignmentPattern = () => {
    handler._activeBuffer.scrollTop = 0;
    handler._activeBuffer.scrollBottom = size.rows - 1;
    return screenAlignmentPattern.call(handler);
  };
}
