import { lstat } from 'node:fs/promises';
import { packagePath } from '../../../base/paths.ts';
import { errnoOf, ProgramaError } from '../../../protocol/errors.ts';
import { type RunOptions, runProgram } from '../run.ts';
import type { Measure, Pruned } from './walk.ts';
import type { WalkJob } from './walker.ts';

/* The server's end of the walker. Paths have no links in them. */

const TIMEOUT_MS = { measuring: 60_000, changing: 3_600_000 };

async function walk<Outcome>(job: WalkJob, path: string, more?: RunOptions): Promise<Outcome> {
  const args = [packagePath('dist', 'walker.cjs'), job, path];
  const options = {
    cwd: '/',
    timeout: job.startsWith('measure') ? TIMEOUT_MS.measuring : TIMEOUT_MS.changing,
    ...more,
  };
  const { exitCode, stdout, stderr } = await runProgram(process.execPath, args, options);
  if (exitCode === 0) return JSON.parse(stdout);
  throw new ProgramaError('unavailable', `cannot ${job} ${path}: ${stderr || 'it took too long'}`, { path });
}

const given = (input: object): RunOptions => ({ input: Buffer.from(JSON.stringify(input)) });

export const isMissing = (path: string): Promise<boolean> =>
  lstat(path).then(
    () => false,
    (error) => errnoOf(error) === 'ENOENT',
  );

export const UNMEASURED: Measure = { bytes: 0, isPartial: true, hasMount: false, changedAt: 0, buildFolders: {} };

/** A folder that cannot be measured counts as just changed. */
export const measure = (path: string, signal?: AbortSignal): Promise<Measure> =>
  walk<Measure>('measure', path, { cancelSignal: signal }).catch(() => ({ ...UNMEASURED, changedAt: Date.now() }));

/** The bytes of some files and folders below a folder. */
export async function measureParts(path: string, parts: string[]): Promise<number> {
  return parts.length === 0
    ? 0
    : (await walk<Measure>('measureParts', path, given(parts)).catch(() => UNMEASURED)).bytes;
}

/** Copies some files and folders below a folder into another. It overwrites nothing. */
export async function copyFolderParts(
  path: string,
  target: string,
  names: string[],
  signal: AbortSignal,
): Promise<void> {
  if (names.length === 0) return;
  await walk('copy', path, { ...given({ target, names }), cancelSignal: signal }).finally(() =>
    signal.throwIfAborted(),
  );
}

export const sizeFields = ({
  bytes,
  isPartial,
}: Pick<Measure, 'bytes' | 'isPartial'>): { size_bytes: number; size_partial: boolean } => ({
  size_bytes: bytes,
  size_partial: isPartial,
});

/* These return the bytes freed. They cannot be cancelled, which would leave half a folder. */
export const removeFolder = (path: string): Promise<number> => walk('remove', path);
export const emptyFolder = (path: string): Promise<number> => walk('empty', path);
export const pruneFolder = (path: string, names: string[], since: number): Promise<Pruned> =>
  walk('prune', path, given({ names, since }));
