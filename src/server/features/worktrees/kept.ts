import { mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../../base/files/json-value.ts';
import { errnoOf } from '../../../protocol/errors.ts';
import { dataFolder } from '../../../protocol/paths.ts';
import { isMissing, measure, removeFolder } from '../../host/disk/disk.ts';
import type { Measure } from '../../host/disk/walk.ts';
import { details } from './records.ts';

/* The folders that hold what git cannot bring back of removed worktrees. docs/reference/compatibility.md has their format. */

const KEPT_MS = 7 * 24 * 3_600_000;
const RECORD_FILE = 'record.json';
const MAX_NAME_LENGTH = 50;

export const STAGED_PATCH = 'staged.patch';
export const LOOSE_BUNDLE = 'commits.bundle';
export const BRANCH_BUNDLE = 'branch.bundle';

/** What a drop adds, so that it can be undone. */
const dropped = z.object({
  landed: z.boolean(),
  /** Of its git directory. */
  gitName: z.string(),
  /** The branch's section of git's configuration. */
  settings: z.array(z.tuple([z.string(), z.string()])),
  /** Present if we had made the worktree. */
  task: details.optional(),
});

export type Dropped = z.infer<typeof dropped>;

const format = z.object({
  schemaVersion: z.literal(1),
  path: z.string(),
  repo: z.string(),
  commonDirectory: z.string(),
  branch: z.string().nullable(),
  head: z.string().nullable(),
  base: z.string().nullable(),
  deleted: z.array(z.string()),
  dropped: dropped.optional(),
  removedAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
});

export type KeptRecord = z.infer<typeof format>;
type Origin = Omit<KeptRecord, 'schemaVersion' | 'removedAt' | 'expiresAt'>;

/** The worktree's folder, and its git directory. */
export type Part = 'files' | 'git';

const top = (): string => join(dataFolder(), 'removed');

export class KeptFolder {
  private constructor(
    readonly path: string,
    readonly record: KeptRecord,
  ) {}

  static async create(origin: Origin): Promise<KeptFolder> {
    const dateIn = (ms: number): string => new Date(Date.now() + ms).toISOString();
    const record: KeptRecord = { schemaVersion: 1, ...origin, removedAt: dateIn(0), expiresAt: dateIn(KEPT_MS) };
    await mkdir(top(), { recursive: true, mode: 0o700 });
    const path = await mkdtemp(join(await realpath(top()), `${basename(origin.path).slice(0, MAX_NAME_LENGTH)}-`));
    await writeFile(join(path, RECORD_FILE), `${JSON.stringify(record, null, 2)}\n`).catch(async (error) => {
      await rm(path, { recursive: true });
      throw error;
    });
    return new KeptFolder(path, record);
  }

  /** Without those whose record is damaged, or was written by a later release. */
  static async all(): Promise<KeptFolder[]> {
    const folder = await realpath(top()).catch(top);
    const found: KeptFolder[] = [];
    for (const name of await readdir(folder).catch(() => [])) {
      const text = await readFile(join(folder, name, RECORD_FILE), 'utf8').catch(() => '');
      const { data } = format.safeParse(parseJson(text));
      if (data) found.push(new KeptFolder(join(folder, name), data));
    }
    return found;
  }

  /** As results have it. */
  get fields(): { kept_path: string; kept_until: string } {
    return { kept_path: this.path, kept_until: this.record.expiresAt };
  }

  get hasExpired(): boolean {
    return Date.now() >= Date.parse(this.record.expiresAt);
  }

  /** Where a part goes if it is on another volume. A copy could fail halfway, or take secrets off an encrypted disk. */
  private nearby(part: Part): string {
    const { path, commonDirectory } = this.record;
    return join(part === 'files' ? dirname(path) : commonDirectory, `.programa-removed-${basename(this.path)}`);
  }

  /** Moves a folder in, whole or not at all, and returns where it really is. */
  take(part: Part, from: string): string {
    const inside = join(this.path, part);
    try {
      renameSync(from, inside);
      return inside;
    } catch (error) {
      if (errnoOf(error) !== 'EXDEV') throw error;
    }
    const outside = join(this.nearby(part), part);
    mkdirSync(dirname(outside), { recursive: true, mode: 0o700 });
    // It may lie in another checkout, which must not commit it.
    writeFileSync(join(dirname(outside), '.gitignore'), '*\n');
    symlinkSync(outside, inside);
    renameSync(from, outside);
    return outside;
  }

  /** The folders on the disk that make it up, its own last. */
  private async places(): Promise<string[]> {
    const found: string[] = [];
    for (const path of new Set([this.nearby('files'), this.nearby('git'), this.path])) {
      if (!(await isMissing(path))) found.push(path);
    }
    return found;
  }

  async measure(signal?: AbortSignal): Promise<Pick<Measure, 'bytes' | 'isPartial'>> {
    const sizes = await Promise.all((await this.places()).map((place) => measure(place, signal)));
    return { bytes: sizes.reduce((sum, { bytes }) => sum + bytes, 0), isPartial: sizes.some((size) => size.isPartial) };
  }

  /** Deletes it for good, and returns the bytes freed. */
  async discard(): Promise<number> {
    let freed = 0;
    for (const path of await this.places()) freed += await removeFolder(path);
    return freed;
  }
}
