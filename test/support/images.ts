import sharp from 'sharp';
import type { HostTerminal } from './host-terminal.ts';

export const [RED, BLUE] = [0xff0000, 0x0000ff];

/** RGB pixels: red in the top half, and blue below. */
export const flagPixels = (width: number, height: number): Buffer =>
  Buffer.concat(
    [RED, BLUE].map((rgb) => Buffer.alloc((width * height * 3) / 2, rgb.toString(16).padStart(6, '0'), 'hex')),
  );

export const flagPng = (width: number, height: number): Promise<Buffer> =>
  sharp(flagPixels(width, height), { raw: { width, height, channels: 3 } })
    .png()
    .toBuffer();

/** The height must be a multiple of 12. */
export function flagSixel(width: number, height: number): string {
  const half = (color: number): string[] => new Array(height / 12).fill(`#${color}!${width}~`);
  return `\x1bPq"1;1;${width};${height}#1;2;100;0;0#2;2;0;0;100${[...half(1), ...half(2)].join('-')}\x1b\\`;
}

export const kitty = (keys: string, data: Buffer | string = ''): string =>
  `\x1b_G${keys};${Buffer.from(data).toString('base64')}\x1b\\`;

export const iterm = (options: string, data: Buffer): string =>
  `\x1b]1337;File=${options}:${data.toString('base64')}\x07`;

export const PLACEHOLDER = '\u{10eeee}';
/** The marks for 0, 1 and 2. */
export const MARKS = ['\u0305', '\u030d', '\u030e'];

/** A PNG whose header claims another size. */
export function claiming(png: Buffer, width: number, height: number): Buffer {
  const copy = Buffer.from(png);
  copy.writeUInt32BE(width, 16);
  copy.writeUInt32BE(height, 20);
  return copy;
}

/** How many of the host's cells have nearly this background. */
export function cellsIn(host: HostTerminal, rgb: number): number {
  let count = 0;
  for (let y = 0; y < host.emulator.rows; y++) {
    for (let x = 0; x < host.emulator.cols; x++) {
      const cell = host.cell({ x, y });
      const gap = (shift: number) => Math.abs(((cell.getBgColor() >> shift) & 0xff) - ((rgb >> shift) & 0xff));
      if (cell.isBgRGB() && [0, 8, 16].every((shift) => gap(shift) < 64)) count++;
    }
  }
  return count;
}

export const waitForFlag = (host: HostTerminal, red: number, blue: number): Promise<void> =>
  host.waitFor(`${red} red and ${blue} blue cells`, () => cellsIn(host, RED) === red && cellsIn(host, BLUE) === blue);
