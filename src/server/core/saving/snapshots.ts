import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../../../base/runtime/proc-files.ts';
import { errnoOf } from '../../../protocol/errors.ts';
import { dataFolder } from '../../../protocol/paths.ts';
import { PRIVATE_FOLDER } from './replace.ts';
import { readState } from './state-file.ts';

/** Each kind is counted alone, so that a day of closing tabs does not push out the last reboot. */
const MAX_SNAPSHOTS = { whole: 10, closed: 10, tab: 30 };
const MAX_BYTES = 512 * 1024 * 1024;
/** How long the snapshots of a socket that was closed, and never used again, are kept. */
const ABANDONED_MS = 30 * 86_400_000;
const ID = /^\d+(?:-(closed|tab))?$/;
/** With their drafts, and the copies that were set aside. */
const HOLDS_TEXT = /\.(journal|output)\b/;
const IS_SET_ASIDE = /\.journal.*\.unreadable-/;

/** All of a server's work; workspaces that were closed while the rest went on; or single tabs and panes that were. */
export type SnapshotKind = keyof typeof MAX_SNAPSHOTS;

export const kindOf = (id: string): SnapshotKind => (ID.exec(id)?.[1] ?? 'whole') as SnapshotKind;
export const isWhole = (id: string): boolean => kindOf(id) === 'whole';

const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];

/** Newest first. */
function idsIn(folder: string): string[] {
  const ids = namesIn(folder).filter((name) => ID.test(name));
  return ids.sort((a, b) => Number.parseInt(b, 10) - Number.parseInt(a, 10));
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
      const id = kind === 'whole' ? `${number}` : `${number}-${kind}`;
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
    const ids = this.ids().filter((id) => id !== ownId && kindOf(id) === kind);
    let bytes = 0;
    for (const [index, id] of ids.entries()) {
      bytes += await sizeOf(this.folderOf(id)).catch(() => 0);
      const isOver = index >= MAX_SNAPSHOTS[kind] || (index > 0 && bytes > MAX_BYTES);
      if (isOver) await rm(this.folderOf(id), { recursive: true, force: true });
    }
  }

  /** Deletes the text in the snapshots of every socket, since they share the setting. Returns what went wrong. */
  eraseText(ownId: string | undefined): unknown[] {
    const failures: unknown[] = [];
    const roots = namesIn(dirname(this.root)).map((name) => join(dirname(this.root), name));
    for (const folder of roots.flatMap((root) => idsIn(root).map((id) => join(root, id)))) {
      // A running server needs its journals, and takes the text out of them itself.
      const mayBeInUse =
        dirname(folder) === this.root ? basename(folder) === ownId : readState(folder).saved?.content.withoutText;
      for (const name of namesIn(folder).filter((each) => (mayBeInUse ? IS_SET_ASIDE : HOLDS_TEXT).test(each))) {
        try {
          rmSync(join(folder, name), { force: true });
        } catch (error) {
          failures.push(error);
        }
      }
    }
    return failures;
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
