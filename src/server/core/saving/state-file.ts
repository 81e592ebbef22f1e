import { readFileSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { parseJson, valueAt } from '../../../base/files/json-value.ts';
import { decodeFile } from '../../../base/files/text-file.ts';
import type { ClientPreferences } from '../../../protocol/client-events.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { Host } from '../../../vt/host.ts';
import type { State } from '../../model/state.ts';
import { draftOf, PRIVATE_FILE, wholeVersionOf, writeNow } from './replace.ts';

const VERSION = 1;

/** `stopped`: by a signal, as in a shutdown. `closed`: on purpose. Null: it runs, or it was killed. */
export type Ending = 'stopped' | 'closed' | null;

export interface Header {
  release: string;
  /** In Unix milliseconds, as is `savedAt`. */
  createdAt: number;
  savedAt: number;
  ending: Ending;
}

export interface Content {
  state: State;
  preferences?: ClientPreferences;
  host?: Host;
  sshAgent?: string;
  /** Its journals hold only modes, as `terminal.saveScrollback` is off. */
  withoutText?: true;
  /** What features keep: see `Saver.keep`. */
  [key: string]: unknown;
}

export interface SavedState extends Header {
  content: Content;
}

export interface Unreadable {
  path: string;
  isNewer: boolean;
  /** Completes "The file …". */
  reason: string;
}

export const statePath = (folder: string): string => join(folder, 'state.json');
const backupPath = (folder: string): string => join(folder, 'backup.json');

/** `content` is JSON already, since the saver has compared it with the last. */
export function stateText(header: Header, content: string): string {
  const saved = `${JSON.stringify(header).slice(0, -1)},"content":${content}}`;
  return `{"version":${VERSION},"checksum":${crc32(saved)},"saved":${saved}}\n`;
}

export const writeState = (folder: string, text: string): void => writeNow(statePath(folder), text);

/** The same text once more, forced to the disk. */
export async function writeBackup(folder: string, text: string): Promise<void> {
  const path = backupPath(folder);
  try {
    await writeFile(draftOf(path), text, { mode: PRIVATE_FILE, flush: true });
  } catch (error) {
    await rm(draftOf(path), { force: true });
    throw error;
  }
  await rename(draftOf(path), path);
}

function readOne(path: string): SavedState | Unreadable {
  let file: unknown;
  try {
    file = parseJson(decodeFile(readFileSync(path)).text);
  } catch (error) {
    return { path, isNewer: false, reason: `cannot be read (${messageOf(error)})` };
  }
  const [version, checksum, saved] = ['version', 'checksum', 'saved'].map((key) => valueAt(file, key));
  if (typeof version === 'number' && version > VERSION) {
    return { path, isNewer: true, reason: `is in format ${version}, from a newer release` };
  }
  if (version === VERSION && saved && crc32(JSON.stringify(saved)) === checksum) return saved as SavedState;
  return { path, isNewer: false, reason: 'is cut short or damaged' };
}

/** The state in a folder, else its backup; and the files that were tried in vain. */
export function readState(folder: string): { saved: SavedState | undefined; unreadable: Unreadable[] } {
  const unreadable: Unreadable[] = [];
  const paths = [wholeVersionOf(statePath(folder)), wholeVersionOf(backupPath(folder))];
  for (const path of paths.filter((each) => each !== undefined)) {
    const read = readOne(path);
    if ('content' in read) return { saved: read, unreadable };
    // A draft that was never finished is no fault.
    if (path.endsWith('.json')) unreadable.push(read);
  }
  return { saved: undefined, unreadable };
}
