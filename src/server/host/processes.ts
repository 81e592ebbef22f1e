import { readStat } from '../../base/runtime/proc-files.ts';
import { errnoOf } from '../../protocol/errors.ts';
import { procBackEnd } from './proc.ts';
import type { ProcessBackEnd } from './process-table.ts';
import { psBackEnd } from './ps.ts';

export const processes: ProcessBackEnd = process.platform === 'linux' ? procBackEnd : psBackEnd;

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return errnoOf(error) === 'EPERM';
  }
  // One that has ended still answers signals.
  return !readStat(pid)?.isZombie;
}
