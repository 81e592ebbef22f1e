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

export const MAX_SETTINGS_BYTES = 256 * 1024;
/** Years of saved permissions make a long file. */
export const MAX_AGENT_SETTINGS_BYTES = 4 * 1024 * 1024;
const MAX_LINKS = 40;

export interface TextFile {
  text: string;
  /** Other text, in the encoding and with the BOM that this came in. */
  encode(text: string): Buffer;
}

/** Text as editors save it: UTF-8 with or without a BOM, UTF-16 with one, or else a byte a character. */
export function decodeFile(bytes: Buffer): TextFile {
  const bom = /^(efbbbf|fffe|feff)?/.exec(bytes.toString('hex', 0, 3))?.[0] ?? '';
  const body = bytes.subarray(bom.length / 2);
  const encoding = bom.length === 4 ? 'utf16le' : isUtf8(body) ? 'utf8' : 'latin1';
  const ordered = (data: Buffer): Buffer =>
    bom === 'feff' ? Buffer.from(data.subarray(0, data.length & ~1)).swap16() : data;
  const encode = (text: string): Buffer => {
    const fitting = encoding === 'latin1' ? text.replace(/[\u0100-\uffff]/g, jsonEscape) : text;
    return Buffer.concat([Buffer.from(bom, 'hex'), ordered(Buffer.from(fitting, encoding))]);
  };
  return { text: ordered(body).toString(encoding), encode };
}

const jsonEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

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
