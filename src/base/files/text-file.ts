import { isUtf8 } from 'node:buffer';
import {
  accessSync,
  chmodSync,
  constants,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

export const MAX_SETTINGS_BYTES = 256 * 1024;
/** Years of saved permissions make a long file. */
export const MAX_AGENT_SETTINGS_BYTES = 4 * 1024 * 1024;
const MAX_LINKS = 40;

export interface TextFile {
  text: string;
  /** Other text, in the encoding and with the BOM that this came in. */
  encode(text: string): Buffer;
}

/** UTF-8, or UTF-16 with a BOM. Throws, with the line, for any other encoding: a guess could garble a command. */
export function decodeFile(bytes: Buffer): TextFile {
  const text = legacyHookDecode(bytes);
  const fault = text.indexOf('\ufffd');
  if (fault >= 0 && !isUtf8(bytes)) throw new Error(`line ${lineAt(text, fault)}: not UTF-8. Save the file as UTF-8`);
  const encode = (other: string): Buffer => {
    const encoding = getBOMEncoding(bytes);
    const encoded = Buffer.from(
      encoding ? `\ufeff${other}` : other,
      encoding?.startsWith('utf-16') ? 'utf16le' : 'utf8',
    );
    return encoding === 'utf-16be' ? encoded.swap16() : encoded;
  };
  return { text, encode };
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n|\r|\n/).length;

/** Undefined if there is no such file. */
export function readTextFile(path: string, maxBytes = MAX_SETTINGS_BYTES): TextFile | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  // Reading a pipe would stop the server.
  if (!stats.isFile()) throw new Error('it is not a file');
  if (stats.size > maxBytes) throw new Error(`it is over ${maxBytes / 1024} KiB`);
  return decodeFile(readFileSync(path));
}

export interface Resolved {
  /** With every symbolic link followed. It need not exist. */
  target: string;
  /** What decides which file that is: each link on the way, then the file itself or the first thing missing. */
  deciding: string[];
}

export function resolveLinks(path: string): Resolved {
  const deciding: string[] = [];
  const names = path.split('/').filter(Boolean);
  let current = '/';
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    current = join(current, name);
    let link: string;
    try {
      if (!lstatSync(current).isSymbolicLink() || deciding.length >= MAX_LINKS) continue;
      link = readlinkSync(current);
    } catch {
      break;
    }
    deciding.push(current);
    names.unshift(...link.split('/').filter(Boolean));
    current = isAbsolute(link) ? '/' : dirname(current);
  }
  return { target: join(current, ...names), deciding: [...deciding, current] };
}

/** All or nothing. A symbolic link stays one, the mode stays, and a read-only file is refused. */
export function replaceFile(path: string, bytes: Buffer, modeIfNew?: number): void {
  const { target } = resolveLinks(path);
  const before = statSync(target, { throwIfNoEntry: false });
  if (before) accessSync(target, constants.W_OK);
  mkdirSync(dirname(target), { recursive: true });
  const draft = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, bytes, { flush: true, mode: before?.mode ?? modeIfNew });
    if (before) chmodSync(draft, before.mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
