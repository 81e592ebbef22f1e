import { setPriority } from 'node:os';
import { messageOf } from '../../protocol/errors.ts';
import { measureTree, removeTree } from './walk.ts';

/* The process that measures or removes one folder for the server, and prints the outcome as JSON. */

export type WalkJob = 'measure' | 'remove' | 'empty';

const MEASURE_LIMIT_MS = 30_000;
const BELOW_NORMAL = 10;

const [job, path] = process.argv.slice(2) as [WalkJob, string];
try {
  setPriority(BELOW_NORMAL);
} catch {
  // It is lower already.
}
try {
  const outcome = job === 'measure' ? measureTree(path, MEASURE_LIMIT_MS) : removeTree(path, job === 'empty');
  process.stdout.write(JSON.stringify(outcome));
} catch (error) {
  process.stderr.write(messageOf(error));
  process.exitCode = 1;
}
