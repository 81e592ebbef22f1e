const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];
export const BASIC_COLORS = [
  0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00,
  0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
];

/** 0xRRGGBB in xterm's 256-colour palette. */
export function rgbOfIndex(index: number): number {
  if (index < 16) return BASIC_COLORS[index] as number;
  if (index >= 232) return (8 + (index - 232) * 10) * 0x010101;
  const level = (divisor: number): number => CUBE_LEVELS[Math.floor((index - 16) / divisor) % 6] as number;
  return (level(36) << 16) | (level(6) << 8) | level(1);
}
