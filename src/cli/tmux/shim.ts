import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { findExecutable } from '../../base/files/executables.ts';
import { chooseSocket, logPath } from '../../protocol/paths.ts';
import { isShimFolder, socketInTmuxVariable } from '../../protocol/tmux/shim.ts';
import { realPath } from '../context.ts';
import { text, toggle } from '../params.ts';
import { scanFlags } from './parse.ts';

/** Every flag of real tmux, since it may be the one to read them. */
const FLAGS = Object.fromEntries([
  ...[...'2CDdhlNqUuVv'].map((letter) => [letter, toggle('')]),
  ...[...'cfLST'].map((letter) => [letter, text('value', '')]),
]);

/** The flags that name a server other than ours. As in tmux, `-S` wins over `-L`, and that over `TMUX`. */
function foreignServer(argv: string[]): string[] | undefined {
  let flags = new Map<string, string[]>();
  try {
    ({ flags } = scanFlags(FLAGS, argv, () => new Error()));
  } catch {
    // The dialect says what is wrong with them.
  }
  const name = flags.get('L')?.at(-1);
  if (name !== undefined && !flags.has('S')) return [];
  const socket = flags.get('S')?.at(-1) ?? socketInTmuxVariable();
  return socket && realPath(socket) !== realPath(chooseSocket().path) ? ['-S', socket] : undefined;
}

/**
 * A call that is meant for another server goes to real tmux, and does not return. That covers the panes of a tmux that
 * runs in one of ours. If there is no real tmux, it gives the flags that keep the dialect away from this server.
 */
export function handOverIfForeign(argv: string[]): string[] {
  const flags = foreignServer(argv);
  // A socket of ours has a log, and real tmux could not attach there.
  if (flags?.[1] && existsSync(logPath(resolve(flags[1])))) return flags;
  const folders = (process.env.PATH ?? '').split(':').filter((folder) => !isShimFolder(folder));
  const real = flags && findExecutable('tmux', folders.join(':'), '/');
  if (!real || realPath(real).endsWith('/bin/tmux-shim/tmux')) return flags ?? [];
  // Its panes, too, should find real tmux.
  const env = { ...process.env, PATH: folders.join(':') };
  return process.exit(spawnSync(real, [...flags, ...argv], { stdio: 'inherit', env }).status ?? 1);
}
