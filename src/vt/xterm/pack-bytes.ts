import type { ByteSink } from '../byte-sink.ts';
import { JOIN, WIDE_OFF, WIDE_ON } from '../packed.ts';
import { hasJoined, nextState, overflowsCell, widthOfState } from '../width.ts';
import { setCommonStyle } from './fast-csi.ts';
import { COLOR_BITS, type Core, type InputHandler } from './internals.ts';
import { MAX_SGR_BYTES, put, sequenceFor } from './pack-row.ts';

const CR = 0x0d;
const LF = 0x0a;
const ESC = 0x1b;
const CSI_OPENER = 0x5b;
const SEMICOLON = 0x3b;
const SET_STYLE = 0x6d;
const ERASE_TO_END = 0x4b;
const BYTE_ORDER_MARK = 0xfeff;
/** A longer line takes the ordinary way, where history may cut it. */
const MAX_LINE_BYTES = 8192;
/** Room for such a line, and the last cell that it took. */
const ROOM = MAX_LINE_BYTES + 2 * MAX_SGR_BYTES;
const MAX_PARAM = 255;

/** Four bytes at once: one below 0x20 gets its top bit set by the subtraction, and one above 0x7e by either sum. */
const arePrintable = (word: number): boolean => (((word - 0x20202020) | (word + 0x01010101)) & 0x80808080) === 0;

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Carries out the sequence at `start`, if it only sets the pen or erases what is blank. Returns its end, or else 0. */
function readSequence(handler: InputHandler, bytes: Uint8Array, start: number): number {
  if (bytes[start + 1] !== CSI_OPENER) return 0;
  const params = handler._parser._params;
  params.reset();
  for (let at = start + 2, value = 0; at < bytes.length && value <= MAX_PARAM; at++) {
    const byte = bytes[at] as number;
    if (byte >= 0x30 && byte <= 0x39) {
      value = value * 10 + byte - 0x30;
      continue;
    }
    params.addParam(value);
    value = 0;
    if (byte === SEMICOLON) continue;
    const pen = handler._curAttrData;
    if (byte === ERASE_TO_END) return params.params[0] === 0 && !(pen.bg & COLOR_BITS) ? at + 1 : 0;
    if (byte !== SET_STYLE) return 0;
    if (!setCommonStyle(pen, params)) handler.charAttributes(params);
    return pen.extended._ext === 0 ? at + 1 : 0;
  }
  return 0;
}

/**
 * Turns lines of valid UTF-8 straight into packed lines, each ending in a newline, as they would come out of the cells.
 * It stops at the first that needs the emulator: one that moves the cursor, has a tab, an underline or a link, or
 * leaves a style set. Returns where each line ends in the bytes and in the sink. The pen is plain before and after.
 */
export function packBytes(core: Core, bytes: Uint8Array, sink: ByteSink): { ends: number[]; packedEnds: number[] } {
  const handler = core._inputHandler;
  const pen = handler._curAttrData;
  const { extended } = pen;
  const words = viewOf(bytes);
  const [ends, packedEnds]: [number[], number[]] = [[], []];
  let packed = sink.bytes;
  let packedWords = viewOf(packed);

  lines: for (let at = 0; at < bytes.length; ) {
    sink.reserve(ROOM);
    if (packed !== sink.bytes) {
      packed = sink.bytes;
      packedWords = viewOf(packed);
    }
    const start = at;
    const limit = sink.length + MAX_LINE_BYTES;
    let out = sink.length;
    let fg = 0;
    let bg = 0;
    let inWide = false;
    let hasBackground = false;
    let state = 0;

    for (let byte = bytes[at] ?? 0; byte !== CR; byte = bytes[at] ?? 0) {
      if (byte === ESC) {
        at = readSequence(handler, bytes, at);
        if (at === 0) break lines;
        state = 0;
        continue;
      }
      if (byte < 0x20 || byte === 0x7f || out > limit) break lines;
      if ((pen.fg | 0) !== fg || (pen.bg | 0) !== bg) {
        fg = pen.fg | 0;
        bg = pen.bg | 0;
        hasBackground ||= (bg & COLOR_BITS) !== 0;
        out = put(sequenceFor(fg, bg), packed, out);
      }

      if (byte < 0x7f) {
        if (inWide) packed[out++] = WIDE_OFF;
        inWide = false;
        for (; at + 4 <= bytes.length && out < limit; at += 4, out += 4) {
          const word = words.getInt32(at, true);
          if (!arePrintable(word)) break;
          packedWords.setInt32(out, word, true);
        }
        for (let next = bytes[at] ?? 0; next >= 0x20 && next < 0x7f && out <= limit; next = bytes[++at] ?? 0) {
          packed[out++] = next;
        }
        // Worked out only if a mark follows.
        state = -1;
        continue;
      }

      const length = byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
      let codePoint = byte & (0x7f >> length);
      for (let index = 1; index < length; index++)
        codePoint = (codePoint << 6) | ((bytes[at + index] as number) & 0x3f);
      if (codePoint < 0xa0 || codePoint === BYTE_ORDER_MARK) break lines;
      const before = state < 0 ? nextState(bytes[at - 1] as number, 0) : state;
      state = nextState(codePoint, before);
      const width = widthOfState(state);
      if (hasJoined(state)) {
        if (width !== widthOfState(before) || overflowsCell(state)) break lines;
        packed[out++] = JOIN;
      } else if (width === 0) {
        break lines;
      } else if (inWide !== (width === 2)) {
        inWide = !inWide;
        packed[out++] = inWide ? WIDE_ON : WIDE_OFF;
      }
      for (let index = 0; index < length; index++) packed[out++] = bytes[at++] as number;
    }

    // A row that a line wraps into is filled with the pen's background.
    const mayBeFilled = hasBackground && at - start > core._bufferService.cols;
    if (bytes[at + 1] !== LF || (pen.fg | pen.bg) !== 0 || mayBeFilled) break;
    if (inWide) packed[out++] = WIDE_OFF;
    if (fg | bg) out = put(sequenceFor(0, 0), packed, out);
    packed[out++] = LF;
    at += 2;
    sink.length = out;
    ends.push(at);
    packedEnds.push(out);
  }
  pen.fg = pen.bg = 0;
  pen.extended = extended;
  return { ends, packedEnds };
}
