import { closeSync, constants, fstatSync, openSync, writeSync } from 'node:fs';
import { packagePath } from '../base/paths.ts';

/* When servers keep failing, their standby holds the programs, and waits for two lines on a named pipe. */

export const wakePath = (socketPath: string): string => `${socketPath}.wake`;

/** False if no standby is waiting. */
function tellStandby(socketPath: string, lines: string): boolean {
  let fd: number;
  try {
    fd = openSync(wakePath(socketPath), constants.O_WRONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  } catch {
    return false;
  }
  try {
    const stats = fstatSync(fd);
    if (!stats.isFIFO() || stats.uid !== process.getuid?.()) return false;
    if (lines) writeSync(fd, lines);
    return true;
  } finally {
    closeSync(fd);
  }
}

export const hasHeldPrograms = (socketPath: string): boolean => tellStandby(socketPath, '');

/** Has the standby try again, with this installation. */
export const wakeStandby = (socketPath: string): boolean =>
  tellStandby(socketPath, `${process.execPath}\n${packagePath()}\n`);

/** Has the standby let go, which hangs the programs up. */
export const endHeldPrograms = (socketPath: string): boolean => tellStandby(socketPath, '\n\n');
