const UNITS = [
  ['y', 365 * 86_400],
  ['w', 100 * 86_400, 7 * 86_400],
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
] as const;

/** How long ago a Unix time was, in at most three cells: `now`, `3m`, `2h`, `4d`. */
export function elapsedSince(time: number, now = Date.now() / 1000): string {
  for (const [unit, from, length = from] of UNITS)
    if (now - time >= from) return `${Math.floor((now - time) / length)}${unit}`;
  return 'now';
}
