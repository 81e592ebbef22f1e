import type { Attrs, Core, ExtendedAttrs, Params, Pen, PlainExtended, SavedCursor } from './internals.ts';

export const plainExtended = ({ _ext, _urlId }: ExtendedAttrs): PlainExtended => [_ext, _urlId];

export function extendedFrom([bits, link]: PlainExtended, template: ExtendedAttrs): ExtendedAttrs {
  const extended = template.clone();
  extended._ext = bits;
  extended._urlId = link;
  return extended;
}

const penOf = ({ fg, bg, extended }: Attrs): Pen => ({ fg, bg, extended: plainExtended(extended) });

export function readCursorState({ _inputHandler, _charsetService: charsets, coreService }: Core): SavedCursor {
  const { origin, wraparound } = coreService.decPrivateModes;
  const slots = [0, 1, 2, 3].map((slot) => charsets._charsets[slot] ?? null);
  return { pen: penOf(_inputHandler._curAttrData), charsets: { slots, active: charsets.glevel }, origin, wraparound };
}

export function applyCursorState(core: Core, { pen, charsets, origin, wraparound }: SavedCursor): void {
  const attrs = core._inputHandler._curAttrData;
  attrs.fg = pen.fg;
  attrs.bg = pen.bg;
  attrs.extended = extendedFrom(pen.extended, attrs.extended);
  core._charsetService._charsets = charsets.slots.map((charset) => charset ?? undefined);
  core._charsetService.setgLevel(charsets.active);
  core.coreService.decPrivateModes.origin = origin;
  core.coreService.decPrivateModes.wraparound = wraparound;
}

const NOTHING_SAVED: Omit<SavedCursor, 'wraparound'> = {
  pen: { fg: 0, bg: 0, extended: [0, 0] },
  charsets: { slots: [], active: 0 },
  origin: false,
};

/** xterm.js adds the top margin twice to a move in origin mode, and its DECSC keeps only part of the state. */
export function mendCursor(core: Core): void {
  const { _inputHandler: handler, _bufferService: size, coreService } = core;
  const { softReset } = handler;

  handler._moveCursor = (columns, rows) => {
    handler._restrictCursor();
    handler._activeBuffer.x += columns;
    handler._activeBuffer.y += rows;
    handler._restrictCursor();
  };

  handler.cursorCharAbsolute = handler.charPosAbsolute = ({ params }: Params): boolean => {
    handler._activeBuffer.x = (params[0] || 1) - 1;
    handler._restrictCursor();
    return true;
  };

  handler.saveCursor = () => {
    const buffer = handler._activeBuffer;
    buffer.savedX = buffer.x;
    buffer.savedY = buffer.y;
    buffer.savedCursor = readCursorState(core);
    return true;
  };

  handler.restoreCursor = () => {
    const buffer = handler._activeBuffer;
    const { wraparound } = coreService.decPrivateModes;
    applyCursorState(core, buffer.savedCursor ?? { ...NOTHING_SAVED, wraparound });
    buffer.x = buffer.savedX;
    buffer.y = buffer.savedY;
    // A pending wrap comes back too.
    handler._restrictCursor(size.cols);
    return true;
  };

  handler.softReset = (params) => {
    handler._activeBuffer.savedCursor = undefined;
    // These are not DEC's, and DECSTR leaves them alone.
    const { bracketedPasteMode, sendFocus, synchronizedOutput } = coreService.decPrivateModes;
    softReset.call(handler, params);
    Object.assign(coreService.decPrivateModes, { bracketedPasteMode, sendFocus, synchronizedOutput });
    return true;
  };
}
