import { errnoOf } from '../../protocol/errors.ts';
import { readStat } from './proc-files.ts';

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return errnoOf(error) === 'EPERM';
  }
  // One that has ended still answers signals.
  return !readStat(pid)?.isZombie;
}
