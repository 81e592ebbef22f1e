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

/** What `task.new` adds. */
export const details = z.object({
  /** The one that it was started on. */
  branch: z.string().optional(),
  prompt: z.string().optional(),
  agent: z.string().optional(),
  portBlock: z.int().optional(),
  /** A stranger's code: nothing of the repository's may run there, and it gets no copied files. */
  isUntrustedFork: z.boolean().optional(),
});
const format = z.object({
  schemaVersion: z.literal(1),
  id: z.string(),
  path: z.string(),
  repo: z.string(),
  task: details.optional(),
});

export type TaskDetails = z.infer<typeof details>;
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

async function write(record: WorktreeRecord): Promise<void> {
  const draft = join(folder(), `${randomUUID()}.tmp`);
  await mkdir(folder(), { recursive: true });
  await writeFile(draft, `${JSON.stringify(record)}\n`, { mode: 0o600 });
  await rename(draft, fileOf(record.path));
}

export async function addRecord(path: string, repo: string, gitDirectory: string, task?: TaskDetails): Promise<void> {
  const id = randomUUID();
  await writeFile(join(gitDirectory, ID_FILE), id);
  await write({ schemaVersion: 1, id, path, repo, task });
}

export async function updateTaskDetails(path: string, changes: TaskDetails): Promise<void> {
  const record = await read(fileOf(path));
  if (record) await write({ ...record, task: { ...record.task, ...changes } });
}

export const dropRecord = (path: string): Promise<void> => rm(fileOf(path), { force: true });

export async function allRecords(): Promise<WorktreeRecord[]> {
  const names = (await readdir(folder()).catch(() => [])).filter((name) => name.endsWith('.json'));
  return (await Promise.all(names.map((name) => read(join(folder(), name))))).flatMap((record) => record ?? []);
}

export async function recordOf(path: string, gitDirectory: string): Promise<WorktreeRecord | undefined> {
  const record = await read(fileOf(path));
  const id = await readFile(join(gitDirectory, ID_FILE), 'utf8').catch(() => null);
  return record?.path === path && record.id === id ? record : undefined;
}

export const isOurs = async (path: string, gitDirectory: string): Promise<boolean> =>
  (await recordOf(path, gitDirectory)) !== undefined;

export const taskDetails = async (path: string, gitDirectory: string): Promise<TaskDetails> =>
  (await recordOf(path, gitDirectory))?.task ?? {};

/** The time of a record's file is when a server last saw the worktree in use. */
export const noteUse = (path: string): Promise<void> => utimes(fileOf(path), new Date(), new Date()).catch(() => {});

/** In milliseconds. 0 without a record. */
export const lastUse = async (path: string): Promise<number> =>
  (await stat(fileOf(path)).catch(() => undefined))?.mtimeMs ?? 0;
