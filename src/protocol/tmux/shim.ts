import { packagePath } from '../../base/paths.ts';
import { numberOf } from './snapshot.ts';

export const TMUX_VERSION = '3.6a';

export const shimFolder = (): string => packagePath('bin', 'tmux-shim');

/** Of this or another install of programa. */
export const isShimFolder = (folder: string): boolean => folder.endsWith('/bin/tmux-shim');

/** The value of `TMUX`, by which programs know that they run in it. */
export const tmuxVariable = (socketPath: string, pid: number, session?: { ref: string }): string =>
  `${socketPath},${pid},${session ? numberOf(session) : -1}`;

/** Some scripts cut off the last fields. */
export const socketInTmuxVariable = (): string => (process.env.TMUX ?? '').replace(/(,-?\d*){1,2}$/, '');
