import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';

const MAX_FILE_BYTES = 512 * 1024;
const MAX_ENTRY_LENGTH = 4000;

/** Diagnostics, in a file and at most one older file. It never holds what was typed or printed. */
export class Log {
  constructor(readonly path: string) {}

  info(topic: string, message: string): void {
    const entry = `${new Date().toISOString()} ${topic}: ${message.slice(0, MAX_ENTRY_LENGTH)}\n`;
    try {
      const size = statSync(this.path, { throwIfNoEntry: false })?.size;
      if (size === undefined) mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      else if (size > MAX_FILE_BYTES) renameSync(this.path, `${this.path}.1`);
      appendFileSync(this.path, entry, { mode: 0o600 });
    } catch {
      // A full disk or a read-only home is no reason to stop.
    }
  }

  error(topic: string, error: unknown): void {
    this.info(topic, error instanceof Error ? (error.stack ?? error.message) : String(error));
  }
}
