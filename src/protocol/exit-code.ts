/** Only its parent learns how a process ends, so that of a program which an earlier server started is `unknown`. */
export type ExitCode = number | 'unknown';

/** For results, which give a number or null. */
export const knownCode = (code: ExitCode | null): number | null => (code === 'unknown' ? null : code);
