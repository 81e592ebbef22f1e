import { readFileSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { exactText } from '../../../../base/files/exact-text.ts';
import { decodeFile } from '../../../../base/files/text-file.ts';
import { MAX_PASTE_BYTES, pasteTooLongError } from '../../../../protocol/request-limits.ts';
import { fileError } from '../../../../protocol/tmux/files.ts';
import type { AttachedClient } from '../../../core/clients/attached-client.ts';
import type { Control, TmuxServer } from './server.ts';

/** Whoever has given commands: a command line, a key, a control client or the server itself. */
export interface Caller {
  cwd: string;
  path?: string;
  /** The pane that it runs in. */
  surfaceId?: string;
  /** The session that `--window` names. */
  windowId?: string;
  /** A size of 0 is unknown. */
  terminal?: { cols: number; rows: number };
  /** It runs in one of our panes, with `TMUX` set. */
  isNested?: boolean;
  /** A person has typed the commands. */
  isTyped?: boolean;
  client?: AttachedClient;
  control?: Control;
  mouse?: { surface_id: string; x: number; y: number };
  /** Aborts when it has gone. */
  signal?: AbortSignal;
  print(text: string): void;
  printError(line: string): void;
  /** The path is absolute, or `-` for stdin. */
  read(path: string, isScript: boolean): Promise<string>;
  write(path: string, text: string, append: boolean): Promise<unknown>;
  /** Around what one command prints. */
  beginBlock?(isHook: boolean): void;
  endBlock?(hasFailed: boolean): void;
}

export const decode = (bytes: Buffer, isScript: boolean): string =>
  isScript ? decodeFile(bytes).text : exactText(bytes);

/** For a caller with no process of its own to open files. */
export const serverFiles: Pick<Caller, 'read' | 'write'> = {
  async read(path, isScript) {
    try {
      const stats = path === '-' ? undefined : statSync(path);
      // Reading a pipe would stop the server.
      if (!stats?.isFile() && path !== '/dev/null') throw new Error(`not a file: ${path}`);
      if (stats && stats.size > MAX_PASTE_BYTES) throw pasteTooLongError();
      return decode(readFileSync(path), isScript);
    } catch (error) {
      throw fileError(error, path);
    }
  },
  write: (path, text, append) =>
    writeFile(path, text, { flag: append ? 'a' : 'w' }).catch((error: unknown) =>
      Promise.reject(fileError(error, path)),
    ),
};

/** For hooks and for `-b`: nobody waits for the output, so it is shown to a person. */
export function backgroundCaller(server: TmuxServer, from: Partial<Caller> = {}): Caller {
  const { cwd = homedir(), path, surfaceId, client, mouse } = from;
  return {
    ...{ cwd, path, surfaceId, client, mouse },
    ...serverFiles,
    print: (text) => server.tell(text, false, client),
    printError(line) {
      server.core.log.info('tmux', line);
      server.tell(line, true, client);
    },
  };
}
