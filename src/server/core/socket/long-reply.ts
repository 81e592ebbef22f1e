import type { RequestId } from '../../../protocol/frames.ts';

/* Encoding megabytes of JSON in one go would hold up every terminal for tens of milliseconds. */

const PIECE_CHARACTERS = 128 * 1024;
const PIECE_ITEMS = 250;

const pieceLength = (value: string | unknown[]): number => (typeof value === 'string' ? PIECE_CHARACTERS : PIECE_ITEMS);

function isLong(value: unknown): value is string | unknown[] {
  return (typeof value === 'string' || Array.isArray(value)) && value.length > pieceLength(value);
}

export const hasLongField = (result: unknown): result is object => Object.values(result ?? {}).some(isLong);

/** A string may be cut inside a surrogate pair: each half is then escaped, and a reader joins them. */
function* piecesOf(value: string | unknown[]): Generator<string> {
  const [open, separator, close] = typeof value === 'string' ? ['"', '', '"'] : ['[', ',', ']'];
  const step = pieceLength(value);
  for (let at = 0; at < value.length; at += step) {
    yield (at === 0 ? open : separator) + JSON.stringify(value.slice(at, at + step)).slice(1, -1);
  }
  yield close;
}

/** The frame of a success, in pieces that are each quick to make. */
export function* replyPieces(id: RequestId, result: object): Generator<Buffer> {
  let lead = `{"id":${JSON.stringify(id)},"ok":true,"result":{`;
  for (const [key, value] of Object.entries(result)) {
    if (value === undefined) continue;
    yield Buffer.from(`${lead}${JSON.stringify(key)}:`);
    for (const piece of isLong(value) ? piecesOf(value) : [JSON.stringify(value)]) yield Buffer.from(piece);
    lead = ',';
  }
  yield Buffer.from('}}\n');
}
