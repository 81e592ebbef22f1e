import { lstatSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { ProgramaError } from './errors.ts';

/** `sun_path` holds 104 bytes on macOS and 108 on Linux, and Node cuts a longer path without a word. */
const MAX_SOCKET_PATH_BYTES = 103;

export interface SocketChoice {
  path: string;
  source: 'flag' | 'PROGRAMA_SOCKET_PATH' | 'PROGRAMA_SOCKET' | 'default';
}

export function defaultSocketFolder(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env.PROGRAMA_TMPDIR || '/tmp', `programa-${process.getuid?.()}`);
}

/** `--socket`, else `-L`, else the variables, else the default. */
export function chooseSocket(
  flags: { socket?: string; name?: string } = {},
  env: NodeJS.ProcessEnv = process.env,
): SocketChoice {
  if (flags.socket) return { path: resolve(flags.socket), source: 'flag' };
  if (flags.name !== undefined) {
    if (!/^[^/\0]+$/.test(flags.name)) {
      throw new ProgramaError('invalid_params', `-L takes a name without "/", not "${flags.name}"`);
    }
    return { path: join(defaultSocketFolder(env), `${flags.name}.sock`), source: 'flag' };
  }
  for (const source of ['PROGRAMA_SOCKET_PATH', 'PROGRAMA_SOCKET'] as const) {
    const path = env[source];
    if (path) return { path: resolve(path), source };
  }
  return { path: join(defaultSocketFolder(env), 'default.sock'), source: 'default' };
}

/** Refuses a path that cannot work, or a shared folder where another user could plant a socket. */
export function checkSocketPath(path: string): void {
  if (Buffer.byteLength(path) > MAX_SOCKET_PATH_BYTES) {
    throw new ProgramaError('transport_error', `socket path is over ${MAX_SOCKET_PATH_BYTES} bytes: ${path}`);
  }
  const folder = dirname(path);
  if (folder !== defaultSocketFolder()) return;
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (!stats) return;
  const fault =
    (stats.isSymbolicLink() && 'is a link') ||
    (!stats.isDirectory() && 'is not a folder') ||
    (stats.uid !== process.getuid?.() && 'belongs to another user') ||
    ((stats.mode & 0o022) !== 0 && 'can be written by other users');
  if (fault) throw new ProgramaError('transport_error', `refusing to use ${folder}: it ${fault}`);
}

export function makeSocketFolder(path: string): void {
  checkSocketPath(path);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Again, in case someone else made it first.
  checkSocketPath(path);
}

export const configFolder = (): string => join(homedir(), '.config', 'programa');
export const settingsPath = (): string => join(configFolder(), 'settings.json');
export const tmuxConfigPath = (): string => join(configFolder(), 'tmux.conf');
export const manifestFolder = (): string => join(configFolder(), 'agent-detection');
export const dataFolder = (): string => join(homedir(), '.programa');
export const claudeFolder = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');
export const codexFolder = (): string => process.env.CODEX_HOME || join(homedir(), '.codex');

/** Each server has its own log, named after its socket. */
export function logPath(socketPath: string): string {
  return join(dataFolder(), 'logs', `${socketPath.slice(1).replace(/[^\w.-]/g, '_')}.log`);
}
