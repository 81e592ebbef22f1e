import type { Size } from '../../../base/geometry.ts';
import { isRealCell } from '../../../vt/host.ts';

const TIOCGWINSZ = process.platform === 'darwin' ? 0x40087468 : 0x5413;
const SCRIPT =
  'open T, "</dev/tty"; $size = "\\0" x 8; ioctl T, $ARGV[0] + 0, $size; print join " ", unpack "S4", $size';

/**
 * The size of a cell in pixels, for a terminal that tells only the kernel, as Debian's xterm does. Node has no way to
 * ask the kernel for it, but Perl has, and nearly every system has Perl.
 */
export function cellFromKernel(): Promise<Size | undefined> {
  const { execFile } = process.getBuiltinModule('node:child_process');
  return new Promise((resolve) => {
    execFile('perl', ['-e', SCRIPT, String(TIOCGWINSZ)], { timeout: 5000 }, (_, output) => {
      const [rows = 0, cols = 0, width = 0, height = 0] = output.split(' ').map(Number);
      const cell = { width: Math.floor(width / cols), height: Math.floor(height / rows) };
      resolve(isRealCell(cell) ? cell : undefined);
    });
  });
}
