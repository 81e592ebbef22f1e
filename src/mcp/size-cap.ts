import { isJsonObject, type JsonObject } from '../base/files/json-value.ts';

export const MAX_LINES = 10_000;
/** Agents' clients cut a longer result themselves, or put it in a file. */
export const MAX_BYTES = 48_000;

/** Kept free for `truncated` and `nextOffset`. */
const MARKS_BYTES = 64;

interface Measure {
  of(value: unknown): number;
  /** What an item adds to its list. */
  ofItem(item: unknown): number;
}

const bytes: Measure = {
  of: (value) => Buffer.byteLength(JSON.stringify(value) ?? ''),
  ofItem: (item) => bytes.of(item) + 1,
};

/** Only text that has line breaks counts, so that a result's ids and titles are not lines. */
const lines: Measure = {
  of(value) {
    if (typeof value === 'string') return value.includes('\n') ? value.replace(/\n$/, '').split('\n').length : 0;
    if (Array.isArray(value)) return sum(value.map(lines.ofItem));
    return isJsonObject(value) ? sum(Object.values(value).map(lines.of)) : 0;
  },
  ofItem: (item) => Math.max(1, lines.of(item)),
};

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

/** The same value if it is within the limits. Else text keeps its end, which is newest, and a list its start. */
export function cutToSize<Value>(value: Value): Value {
  if (bytes.of(value) <= MAX_BYTES && lines.of(value) <= MAX_LINES) return value;
  return fit(fit(value, MAX_BYTES - MARKS_BYTES, bytes), MAX_LINES, lines) as Value;
}

/**
 * Cuts a result and marks it. `offset` is where it starts, if it is a page: the next page then starts at the cut. A list is
 * paged by items from its start, and `text` by characters from its end.
 */
export function capResult(result: JsonObject, offset?: number): JsonObject {
  const cut = cutToSize(result);
  if (cut === result) return result;
  const capped: JsonObject = { ...cut, truncated: true };
  if (offset === undefined) return capped;
  for (const [name, kept] of Object.entries(cut)) {
    const isPaged = Array.isArray(kept) || (name === 'text' && typeof kept === 'string');
    if (isPaged && kept.length < (result[name] as ArrayLike<unknown>).length) capped.nextOffset = offset + kept.length;
  }
  return capped;
}

function fit(value: unknown, room: number, measure: Measure): unknown {
  if (measure.of(value) <= room) return value;
  if (typeof value === 'string') return fitText(value, room, measure);
  if (Array.isArray(value)) return fitList(value, room, measure);
  return isJsonObject(value) ? fitObject(value, room, measure) : value;
}

function fitText(text: string, room: number, measure: Measure): string {
  let [low, high] = [Math.max(0, text.length - MAX_BYTES), text.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (measure.of(text.slice(middle)) <= room) high = middle;
    else low = middle + 1;
  }
  // Starts at a whole line, unless that would give up most of what fits.
  const lineStart = text.indexOf('\n', low - 1) + 1;
  const start = lineStart > 0 && lineStart - low < (text.length - low) / 2 ? lineStart : low;
  return text.slice(start).replace(/^[\udc00-\udfff]/, '');
}

function fitList(items: unknown[], room: number, measure: Measure): unknown[] {
  const roomForItems = room - measure.of([]);
  let used = 0;
  const firstOver = items.findIndex((item) => {
    used += measure.ofItem(item);
    return used > roomForItems;
  });
  // One item always stays, or paging would never get past it.
  return firstOver > 0 ? items.slice(0, firstOver) : [fit(items[0], roomForItems, measure)];
}

/** Small fields stay whole, and the large ones share what is left. */
function fitObject(object: JsonObject, room: number, measure: Measure): JsonObject {
  const fields = Object.entries(object).map(([name, value]) => ({ name, value, size: measure.of(value) }));
  const sizeOfNames = measure.of(object) - sum(fields.map(({ size }) => size));
  if (sizeOfNames > room / 2)
    return Object.fromEntries(fitList(Object.entries(object), room, measure) as [string, unknown][]);

  const fitted = { ...object };
  let left = room - sizeOfNames;
  for (const [index, { name, value }] of fields.sort((a, b) => a.size - b.size).entries()) {
    fitted[name] = fit(value, Math.floor(left / (fields.length - index)), measure);
    left -= measure.of(fitted[name]);
  }
  return fitted;
}
