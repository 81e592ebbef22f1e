import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { dataFolder } from '../../../protocol/paths.ts';

/*
 * Which worktrees we created. Each has a file of its own, so that servers can share the folder without a lock. A record
 * counts only while the worktree's git directory holds its id: one that someone else makes at the same path is not ours.
 */

const ID_FILE = 'programa-id';
const format = z.object({ schemaVersion: z.literal(1), id: z.string(), path: z.string(), repo: z.string() });

export type WorktreeRecord = z.infer<typeof format>;

const folder = (): string => join(dataFolder(), 'worktree-records');
const fileOf = (path: string): string => join(folder(), `${createHash('sha256').update(path).digest('hex')}.json`);

/** Undefined for one that is damaged, or that a later release wrote. */
async function read(file: string): Promise<WorktreeRecord | undefined> {
  try {
    return format.parse(JSON.parse(await readFile(file, 'utf8')));
  } catch {
    return undefined;
  }
}

export async function addRecord(path: string, repo: string, gitDirectory: string): Promise<void> {
  const record: WorktreeRecord = { schemaVersion: 1, id: randomUUID(), path, repo };
  const draft = join(folder(), `${record.id}.tmp`);
  await writeFile(join(gitDirectory, ID_FILE), record.id);
  await mkdir(folder(), { recursive: true });
  await writeFile(draft, `${JSON.stringify(record)}\n`);
  await rename(draft, fileOf(path));
}

export const dropRecord = (path: string): Promise<void> => rm(fileOf(path), { force: true });

export async function allRecords(): Promise<WorktreeRecord[]> {
  const names = (await readdir(folder()).catch(() => [])).filter((name) => name.endsWith('.json'));
  return (await Promise.all(names.map((name) => read(join(folder(), name))))).flatMap((record) => record ?? []);
}

export async function isOurs(path: string, gitDirectory: string): Promise<boolean> {
  const record = await read(fileOf(path));
  return record?.path === path && record.id === (await readFile(join(gitDirectory, ID_FILE), 'utf8').catch(() => null));
}

/** The time of a record's file is when a server last saw the worktree in use. */
export const noteUse = (path: string): Promise<void> => utimes(fileOf(path), new Date(), new Date()).catch(() => {});

/** In milliseconds. 0 without a record. */
export const lastUse = async (path: string): Promise<number> =>
  (await stat(fileOf(path)).catch(() => undefined))?.mtimeMs ?? 0;
