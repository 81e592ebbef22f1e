import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { errnoOf } from '../../protocol/errors.ts';
import { dataFolder } from '../../protocol/paths.ts';
import { PRIVATE_FOLDER } from './replace.ts';
import { readState } from './state-file.ts';

/** Of each kind, so that a day of closing workspaces does not push out the last reboot. */
const MAX_SNAPSHOTS = 10;
const MAX_BYTES = 512 * 1024 * 1024;
/** How long the snapshots of a socket that was closed, and never used again, are kept. */
const ABANDONED_MS = 30 * 86_400_000;
const CLOSED_SUFFIX = '-closed';
const ID = /^\d+(-closed)?$/;

export type SnapshotKind = 'whole' | 'closed';

/** It holds all of a server's work, and not just workspaces that were closed while the rest went on. */
export const isWhole = (id: string): boolean => !id.endsWith(CLOSED_SUFFIX);

/** Newest first. */
function idsIn(folder: string): string[] {
  try {
    const ids = readdirSync(folder).filter((name) => ID.test(name));
    return ids.sort((a, b) => Number.parseInt(b, 10) - Number.parseInt(a, 10));
  } catch {
    return [];
  }
}

async function sizeOf(folder: string): Promise<number> {
  const sizes = (await readdir(folder)).map(async (name) => (await stat(join(folder, name))).size);
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}

/** The saved states of one socket, a folder each. A server and those that take over from it write to one alone. */
export class Snapshots {
  private readonly root: string;

  constructor(socketPath: string) {
    const digest = createHash('sha256').update(socketPath).digest('hex').slice(0, 12);
    this.root = join(dataFolder(), 'saved', `${basename(socketPath, '.sock')}-${digest}`);
  }

  ids(): string[] {
    return idsIn(this.root);
  }

  folderOf(id: string): string {
    return join(this.root, id);
  }

  /** Makes an empty folder, and returns its id. Ids count up, since a clock can go back. */
  create(kind: SnapshotKind): string {
    mkdirSync(this.root, PRIVATE_FOLDER);
    for (let number = Number.parseInt(this.ids()[0] ?? '0', 10) + 1; ; number++) {
      const id = `${number}${kind === 'closed' ? CLOSED_SUFFIX : ''}`;
      try {
        mkdirSync(this.folderOf(id), { mode: PRIVATE_FOLDER.mode });
        return id;
      } catch (error) {
        if (errnoOf(error) !== 'EEXIST') throw error;
      }
    }
  }

  /** Deletes the oldest past the limits. The newest stays, however large. */
  async prune(kind: SnapshotKind, ownId: string | undefined): Promise<void> {
    const ids = this.ids().filter((id) => id !== ownId && isWhole(id) === (kind === 'whole'));
    let bytes = 0;
    for (const [index, id] of ids.entries()) {
      bytes += await sizeOf(this.folderOf(id)).catch(() => 0);
      const isOver = index >= MAX_SNAPSHOTS || (index > 0 && bytes > MAX_BYTES);
      if (isOver) await rm(this.folderOf(id), { recursive: true, force: true });
    }
  }

  /** Without this, each scratch socket would leave a folder for good. */
  async pruneOtherSockets(): Promise<void> {
    for (const name of await readdir(dirname(this.root))) {
      const root = join(dirname(this.root), name);
      const last = root === this.root ? undefined : idsIn(root).find(isWhole);
      if (!last || Date.now() - (await stat(join(root, last))).mtimeMs < ABANDONED_MS) continue;
      if (readState(join(root, last)).saved?.ending === 'closed') await rm(root, { recursive: true, force: true });
    }
  }
}
