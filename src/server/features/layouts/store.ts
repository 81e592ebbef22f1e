import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readTextFile, replaceFile } from '../../../base/files/text-file.ts';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import { configFolder } from '../../../protocol/paths.ts';
import { parseLayout, type SavedLayout, SCHEMA_VERSION } from './format.ts';

const EXTENSION = '.json';
/** A file name has 255, and the draft of an atomic write needs some. */
const MAX_NAME_BYTES = 200;

const layoutFolder = (): string => join(configFolder(), 'layouts');

function faultIn(name: string): string | false {
  return (
    (/^\.{0,2}$/.test(name) && 'must not be "." or ".."') ||
    (name.includes('/') && 'must not hold "/"') ||
    (/\p{Cc}/u.test(name) && 'must not hold control characters') ||
    (Buffer.byteLength(name) > MAX_NAME_BYTES && `must be at most ${MAX_NAME_BYTES} bytes`)
  );
}

function layoutPath(name: string): string {
  const fault = faultIn(name);
  if (fault) throw new ProgramaError('invalid_name', `a layout's name ${fault}`);
  return join(layoutFolder(), name + EXTENSION);
}

export function layoutNames(): string[] {
  const files = existsSync(layoutFolder()) ? readdirSync(layoutFolder()) : [];
  // The Finder and Emacs leave `._name` and `.#name` beside a file.
  const ours = files.filter((file) => file.endsWith(EXTENSION) && !/^\.[_#]/.test(file));
  return ours
    .map((file) => file.slice(0, -EXTENSION.length))
    .filter((name) => !faultIn(name))
    .sort();
}

export function readLayout(name: string): SavedLayout {
  const path = layoutPath(name);
  let saved: SavedLayout | undefined;
  try {
    const file = readTextFile(path);
    saved = file && parseLayout(file.text);
  } catch (error) {
    const code = error instanceof ProgramaError ? error.code : 'invalid_state';
    const cause = error instanceof RangeError ? 'it is nested too deeply' : messageOf(error);
    throw new ProgramaError(code, `${path}: ${cause}`, { path });
  }
  if (!saved) throw new ProgramaError('not_found', `no such layout: ${name} (looked for ${path})`, { name, path });
  return { ...saved, warnings: saved.warnings.map((warning) => `${path}: ${warning}`) };
}

/** Returns the file's path. */
export function writeLayout(name: string, content: Pick<SavedLayout, 'directory' | 'layout'>, force: boolean): string {
  const path = layoutPath(name);
  const savedAt = new Date().toISOString().replace(/\.\d+/, '');
  const text = JSON.stringify({ schemaVersion: SCHEMA_VERSION, name, savedAt, ...content }, null, 2);
  try {
    if (force || !lstatSync(path, { throwIfNoEntry: false })) {
      replaceFile(path, Buffer.from(`${text}\n`));
      return path;
    }
  } catch (error) {
    throw new ProgramaError('invalid_state', `${path} was not written: ${messageOf(error)}`, { path });
  }
  throw new ProgramaError('already_exists', `${path} exists: pass force to replace it`, { name, path });
}
