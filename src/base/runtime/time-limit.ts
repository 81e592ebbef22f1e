import { createContext, Script } from 'node:vm';

let guarded: { work?: () => void } | undefined;
const runWork = new Script('work()');

/** False if it had to be stopped, which works even in the middle of a regular expression's match. */
export function finishesWithin(timeout: number, work: () => void): boolean {
  guarded ??= createContext({});
  guarded.work = work;
  try {
    runWork.runInContext(guarded, { timeout });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    throw error;
  } finally {
    guarded.work = undefined;
  }
}
