import { readFileSync } from 'node:fs';
import { setPriority } from 'node:os';
import { messageOf } from '../../../protocol/errors.ts';
import { copyParts } from './copy.ts';
import { measureTree, pruneTree, removeTree } from './walk.ts';

/* The process that measures, copies or removes one folder for the server, and prints the outcome as JSON. */

const MEASURE_LIMIT_MS = 30_000;
const BELOW_NORMAL = 10;

const readInput = <Input>(): Input => JSON.parse(readFileSync(0, 'utf8'));

const JOBS = {
  measure: (path: string) => measureTree(path, MEASURE_LIMIT_MS),
  measureParts: (path: string) => measureTree(path, MEASURE_LIMIT_MS, undefined, readInput()),
  remove: (path: string) => removeTree(path, false),
  empty: (path: string) => removeTree(path, true),
  copy(path: string) {
    const { target, names } = readInput<{ target: string; names: string[] }>();
    copyParts(path, target, names);
    return null;
  },
  prune(path: string) {
    const { names, since } = readInput<{ names: string[]; since: number }>();
    return pruneTree(path, names, since);
  },
};

export type WalkJob = keyof typeof JOBS;

const [job, path] = process.argv.slice(2) as [WalkJob, string];
try {
  setPriority(BELOW_NORMAL);
} catch {
  // It is lower already.
}
try {
  process.stdout.write(JSON.stringify(JOBS[job](path)));
} catch (error) {
  process.stderr.write(messageOf(error));
  process.exitCode = 1;
}
