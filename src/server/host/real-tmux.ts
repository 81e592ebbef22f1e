import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readSync } from 'node:fs';
import { findExecutable } from '../../base/files/executables.ts';
import { isShimFolder } from '../../protocol/tmux/shim.ts';

/** The releases whose clients speak the protocol that we answer. */
const KNOWN = /^tmux 3\.[3-6][a-z]?$/m;
const TIMEOUT_MS = 500;

const verdicts = new Map<string, boolean>();

/** A script is not asked: it may be one that runs the shim. */
function isKnown(file: string): boolean {
  try {
    const head = Buffer.alloc(2);
    const descriptor = openSync(file, 'r');
    readSync(descriptor, head);
    closeSync(descriptor);
    return (
      head.toString() !== '#!' && KNOWN.test(execFileSync(file, ['-V'], { encoding: 'utf8', timeout: TIMEOUT_MS }))
    );
  } catch {
    return false;
  }
}

/** The real tmux on this PATH, if the shim can use its client. */
export function findRealTmux(path: string): string | undefined {
  const folders = path.split(':').filter((folder) => folder.startsWith('/') && !isShimFolder(folder));
  const file = findExecutable('tmux', folders.join(':'), '/');
  if (file && !verdicts.has(file)) verdicts.set(file, isKnown(file));
  return file && verdicts.get(file) ? file : undefined;
}
