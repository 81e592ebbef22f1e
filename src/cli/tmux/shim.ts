import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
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

/** Scripts get a server of their own by changing `TMUX_TMPDIR`, and may well end all of its sessions. */
function socketInOwnFolder(): string | undefined {
  const { TMUX_TMPDIR, PROGRAMA_TMUX_TMPDIR, PROGRAMA_SOCKET_PATH } = process.env;
  // A caller who names our socket, and was not started with a known folder, has changed nothing.
  const usual = PROGRAMA_TMUX_TMPDIR ?? (PROGRAMA_SOCKET_PATH && TMUX_TMPDIR);
  if (!TMUX_TMPDIR || TMUX_TMPDIR === usual) return undefined;
  const folder = resolve(TMUX_TMPDIR, `tmux-${process.getuid?.()}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return join(folder, 'default');
}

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
  const socket = flags.get('S')?.at(-1) ?? (socketInTmuxVariable() || socketInOwnFolder());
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
