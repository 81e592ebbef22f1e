export const GB = 1e9;

const UNITS = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];

/** Like `1.4 GB` or `112 GB`, in powers of 1000. */
export function sizeText(bytes: number): string {
  let value = bytes;
  let unit = 0;
  for (; value >= 999.5 && unit < UNITS.length - 1; unit++) value /= 1000;
  return `${value.toFixed(unit > 0 && value < 9.95 ? 1 : 0)} ${UNITS[unit]}`;
}

interface Sized {
  size_bytes: number;
  size_partial?: boolean;
}

/** A `+` marks a size that is only a lower bound. */
export const sizeOf = ({ size_bytes, size_partial }: Sized): string => sizeText(size_bytes) + (size_partial ? '+' : '');

export const totalSize = (items: Sized[]): number => items.reduce((sum, { size_bytes }) => sum + size_bytes, 0);
