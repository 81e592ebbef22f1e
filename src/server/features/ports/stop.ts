import { setTimeout as sleep } from 'node:timers/promises';
import { errnoOf, ProgramaError } from '../../../protocol/errors.ts';
import type { ProcessRow } from '../../host/process-table.ts';
import type { ProcessBackEnd } from '../../host/processes.ts';

const GRACE_MS = 3000;

/** False if the process has ended, whether or not another has its pid by now. */
export async function signalIfSame(machine: ProcessBackEnd, row: ProcessRow, signal: NodeJS.Signals): Promise<boolean> {
  if (!(await machine.table()).find(row)) return false;
  try {
    return process.kill(row.pid, signal);
  } catch (error) {
    if (errnoOf(error) === 'ESRCH') return false;
    throw new ProgramaError('unavailable', `cannot signal pid ${row.pid}: it is another user's process`);
  }
}

export async function killAfterGrace(machine: ProcessBackEnd, row: ProcessRow): Promise<boolean> {
  await sleep(GRACE_MS);
  return signalIfSame(machine, row, 'SIGKILL');
}
