// The numbers and letters that stand for named keys. The decoder and the encoder read the same tables.

function numbered(first: number, names: string[]): [string, number][] {
  return names.map((name, index) => [name, first + index]);
}

function series(prefix: string, from: number, to: number): string[] {
  return Array.from({ length: to - from + 1 }, (_, index) => `${prefix}${from + index}`);
}

export function inverted<K, V>(map: ReadonlyMap<K, V>): Map<V, K> {
  return new Map(Array.from(map, ([key, value]) => [value, key]));
}

function table<V>(rows: Record<string, V>): ReadonlyMap<string, V> {
  return new Map(Object.entries(rows));
}

/** Keys that are a control character. */
export const CONTROL_CODES = table({ Tab: 9, Enter: 13, Escape: 27, BSpace: 127 });

/** Keys sent as `CSI letter` or `SS3 letter`. */
export const LETTER_CODES = table({
  ...{ Up: 'A', Down: 'B', Right: 'C', Left: 'D', KPBegin: 'E', End: 'F', Home: 'H' },
  ...{ F1: 'P', F2: 'Q', F3: 'R', F4: 'S' },
});

/** Keys sent as `CSI number ~`. */
export const TILDE_CODES = table({
  ...{ IC: 2, DC: 3, PPage: 5, NPage: 6 },
  ...{ F5: 15, F6: 17, F7: 18, F8: 19, F9: 20, F10: 21, F11: 23, F12: 24 },
  ...{ F13: 25, F14: 26, F15: 28, F16: 29, F17: 31, F18: 32, F19: 33, F20: 34 },
});

/** Keys sent as `SS3 letter` in application keypad mode. */
export const KEYPAD_CODES = table({
  ...{ KPEnter: 'M', 'KP=': 'X', 'KP*': 'j', 'KP+': 'k', 'KP,': 'l', 'KP-': 'm', 'KP.': 'n', 'KP/': 'o' },
  ...{ KP0: 'p', KP1: 'q', KP2: 'r', KP3: 's', KP4: 't', KP5: 'u', KP6: 'v', KP7: 'w', KP8: 'x', KP9: 'y' },
});

const LOCK_KEYS = ['CapsLock', 'ScrollLock', 'NumLock'];
const HELD_KEYS = ['Left', 'Right']
  .flatMap((side) => ['Shift', 'Control', 'Alt', 'Super', 'Hyper', 'Meta'].map((name) => side + name))
  .concat('IsoLevel3Shift', 'IsoLevel5Shift');

export const MODIFIER_KEYS: ReadonlySet<string> = new Set([...LOCK_KEYS, ...HELD_KEYS]);

/** Keys that the kitty protocol numbers in the Private Use Area. */
export const KITTY_CODES: ReadonlyMap<string, number> = new Map([
  ...numbered(57358, [...LOCK_KEYS, 'PrintScreen', 'Pause', 'Menu']),
  ...numbered(57376, series('F', 13, 35)),
  ...numbered(57399, [...series('KP', 0, 9), 'KP.', 'KP/', 'KP*', 'KP-', 'KP+', 'KPEnter', 'KP=', 'KP,']),
  ...numbered(57417, ['KPLeft', 'KPRight', 'KPUp', 'KPDown', 'KPPPage', 'KPNPage', 'KPHome', 'KPEnd']),
  ...numbered(57425, ['KPIC', 'KPDC', 'KPBegin', 'MediaPlay', 'MediaPause', 'MediaPlayPause', 'MediaReverse']),
  ...numbered(57432, ['MediaStop', 'MediaFastForward', 'MediaRewind', 'MediaNext', 'MediaPrevious', 'MediaRecord']),
  ...numbered(57438, ['VolumeDown', 'VolumeUp', 'VolumeMute', ...HELD_KEYS]),
]);
