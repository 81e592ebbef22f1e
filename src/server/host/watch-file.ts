import { type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { resolveLinks } from '../../base/files/text-file.ts';

/** An editor's save is several events, and between them the file may be empty or absent. */
const SETTLE_MS = 80;
const MAX_WAIT_MS = 500;

/**
 * Calls `onChange` when what a path leads to may have changed. It watches folders, since a watch on a file is lost when
 * an editor renames another over it. The path need not exist, and may pass through symbolic links. Returns what stops it.
 */
export function watchFile(path: string, onChange: () => void, onError: (error: unknown) => void): () => void {
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;
  let firstChangeAt: number | undefined;
  const changed = (): void => {
    // A file that is written without a pause is still looked at now and then.
    firstChangeAt ??= performance.now();
    if (performance.now() - firstChangeAt > MAX_WAIT_MS) return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      firstChangeAt = undefined;
      start();
      onChange();
    }, SETTLE_MS).unref();
  };
  const watchEntry = (entry: string): FSWatcher[] => {
    const folder = dirname(entry);
    // macOS would report every change on the disk.
    if (folder === '/') return [];
    // A folder that is itself moved or deleted reports its own name.
    const names = [null, basename(entry), basename(folder)];
    try {
      return [
        watch(folder, { persistent: false }, (_, name) => names.includes(name) && changed()).on('error', changed),
      ];
    } catch (error) {
      onError(error);
      return [];
    }
  };
  const start = (): void => {
    for (const watcher of watchers) watcher.close();
    const { deciding } = resolveLinks(path);
    watchers = deciding.flatMap(watchEntry);
    // Something was made before its folder was being watched.
    if (String(resolveLinks(path).deciding) !== String(deciding)) changed();
  };
  start();
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
  };
}
