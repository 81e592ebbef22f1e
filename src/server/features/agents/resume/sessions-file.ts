import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { parseJson, valueAt } from '../../../../base/files/json-value.ts';
import { readTextFile, replaceFile } from '../../../../base/files/text-file.ts';
import { errnoOf } from '../../../../protocol/errors.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER, setAside } from '../../../core/saving/replace.ts';
import type { Log } from '../../../host/log.ts';
import { nowInSeconds } from '../claims.ts';

const VERSION = 1;
const MAX_ENTRIES = 50;
const MAX_AGE_SECONDS = 7 * 86_400;
const MAX_FILE_BYTES = 4 * 1024 * 1024;
/** A write takes milliseconds, so a lock this old was left by a server that died. */
const STALE_LOCK_MS = 2000;
const LOCK_RETRY_MS = 10;

const maybe = z.string().nullish();
/** Loose, so that what another release adds to an entry stays. */
const entryShape = z.looseObject({
  provider: z.string(),
  sessionId: z.string(),
  endedAt: z.number(),
  cwd: maybe,
  workspaceId: maybe,
  surfaceId: maybe,
  transcriptPath: maybe,
  flags: z.array(z.string()).optional(),
});

export type EndedSession = z.infer<typeof entryShape>;

/** Newest first, and one for each pane and agent. */
function pruned(entries: EndedSession[]): EndedSession[] {
  const oldest = nowInSeconds() - MAX_AGE_SECONDS;
  const newest = new Map<string, EndedSession>();
  for (const entry of entries.toSorted((a, b) => b.endedAt - a.endedAt)) {
    const key = `${entry.provider} ${entry.surfaceId ?? entry.sessionId}`;
    if (entry.endedAt > oldest && !newest.has(key)) newest.set(key, entry);
  }
  return [...newest.values()].slice(0, MAX_ENTRIES);
}

/** The sessions that have ended, in a file that all of a user's servers share. */
export class SessionsFile {
  /** Not in the file yet. They stay here if it cannot be written. */
  private unsaved: EndedSession[] = [];
  private saving: Promise<void> | undefined;

  constructor(
    private readonly path: string,
    private readonly log: Log,
  ) {}

  list(): EndedSession[] {
    try {
      return pruned([...this.unsaved, ...this.read().entries]);
    } catch {
      return pruned(this.unsaved);
    }
  }

  add(entry: EndedSession): void {
    this.unsaved = pruned([entry, ...this.unsaved]);
    this.saving ??= this.save();
  }

  /** Settles once all that was added has been written, or has failed to be. */
  async saved(): Promise<void> {
    await this.saving;
  }

  /** `isWhole`: writing the entries back would lose nothing. Throws if the system refuses. */
  private read(): { entries: EndedSession[]; isWhole: boolean } {
    let content: unknown;
    try {
      const file = readTextFile(this.path, MAX_FILE_BYTES);
      if (!file) return { entries: [], isWhole: true };
      content = parseJson(file.text);
    } catch (error) {
      if (errnoOf(error)) throw error;
    }
    const sessions = valueAt(content, 'sessions');
    if (valueAt(content, 'version') !== VERSION || !Array.isArray(sessions)) return { entries: [], isWhole: false };
    const entries = sessions.flatMap((entry) => entryShape.safeParse(entry).data ?? []);
    return { entries, isWhole: entries.length === sessions.length };
  }

  private async save(): Promise<void> {
    const lock = `${this.path}.lock`;
    // Sessions that end together, as when a window closes, share one write.
    await sleep(0);
    try {
      mkdirSync(dirname(this.path), PRIVATE_FOLDER);
      while (!takeLock(lock)) await sleep(LOCK_RETRY_MS);
      try {
        this.write();
      } finally {
        rmSync(lock, { force: true });
      }
    } catch (error) {
      this.log.error('resume', error);
    }
    this.saving = undefined;
  }

  private write(): void {
    const { entries, isWhole } = this.read();
    if (!isWhole) {
      const aside = setAside(this.path);
      this.log.info('resume', `${this.path} is damaged, or from a newer release. It is kept as ${aside}`);
    }
    const sessions = pruned([...this.unsaved, ...entries]);
    replaceFile(this.path, Buffer.from(`${JSON.stringify({ version: VERSION, sessions }, null, 2)}\n`), PRIVATE_FILE);
    this.unsaved = [];
  }
}

function takeLock(path: string): boolean {
  try {
    writeFileSync(path, '', { flag: 'wx', mode: PRIVATE_FILE });
    return true;
  } catch (error) {
    if (errnoOf(error) !== 'EEXIST') throw error;
    const takenAt = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (takenAt !== undefined && Math.abs(Date.now() - takenAt) > STALE_LOCK_MS) rmSync(path, { force: true });
    return false;
  }
}
