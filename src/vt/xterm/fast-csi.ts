import { COLOR_16, COLOR_256 } from '../style.ts';
import { type Attrs, CELL_WORDS, COLOR_BITS, type Core, HAS_EXTENDED, type Params, WIDE } from './internals.ts';
import { blankRow } from './write-row.ts';

/** False if the SGR sequence is not one of the commonest three. */
export function setCommonStyle(attrs: Attrs, params: Params): boolean {
  const code = params.params[0] as number;
  if (params.length === 1 && code === 0 && !(attrs.bg & HAS_EXTENDED) && attrs.extended._ext === 0) {
    attrs.fg = attrs.bg = 0;
  } else if (params.length === 1 && code >= 30 && code <= 37) {
    attrs.fg = (attrs.fg & ~COLOR_BITS) | COLOR_16 | (code - 30);
  } else if (params.length === 3 && code === 38 && params.params[1] === 5 && !params.hasSubParams(0)) {
    attrs.fg = (attrs.fg & ~COLOR_BITS) | COLOR_256 | ((params.params[2] as number) & 0xff);
  } else {
    return false;
  }
  return true;
}

/** The sequences that fill most coloured and full-screen output, without the objects that xterm makes for each. */
export function installFastCsi({ _inputHandler: handler }: Core): void {
  handler._parser.registerCsiHandler({ final: 'm' }, (params) => setCommonStyle(handler._curAttrData, params));

  handler._parser.registerCsiHandler({ final: 'K' }, (params: Params): boolean => {
    const { lines, x, y } = handler._activeBuffer;
    const line = lines.get(y);
    const cutsWide = x > 0 && (line._data[(x - 1) * CELL_WORDS] as number) & WIDE;
    if (params.params[0] !== 0 || cutsWide) return false;
    blankRow(line, x, handler._curAttrData.bg & COLOR_BITS);
    if (x === 0) line.isWrapped = false;
    handler._dirtyRowTracker.markDirty(y);
    return true;
  });
}
