import { existsSync, type FSWatcher, readlinkSync, realpathSync, watch } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

/** Editors save in steps, and between them the file is empty or gone. */
const QUIET_MS = 100;

/** The path, and where it leads if it is a link, as a dotfile manager leaves it. */
function withTargets(path: string): string[] {
  const paths = [path];
  try {
    paths.push(resolve(realpathSync(dirname(path)), readlinkSync(path)));
    paths.push(realpathSync(path));
  } catch {
    // No link, or one that leads nowhere yet.
  }
  return paths;
}

/** Watches the nearest folder that exists, since saving replaces the file and its folder may come later. */
function watchEntry(path: string, onEvent: () => void): FSWatcher {
  const folder = dirname(path);
  if (!existsSync(folder)) return watchEntry(folder, onEvent);
  const names = [basename(path), basename(folder), null];
  return watch(folder, { persistent: false }, (_event, name) => names.includes(name) && onEvent()).on('error', onEvent);
}

/** Calls `onChange` after the file is written, replaced, made or deleted, for as long as the process lives. */
export function watchFile(path: string, onChange: () => void, onError: (error: unknown) => void): void {
  const watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;

  const onEvent = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      watchAgain();
      onChange();
    }, QUIET_MS);
  };
  const watchAgain = (): void => {
    for (const watcher of watchers.splice(0)) watcher.close();
    try {
      for (const entry of new Set(withTargets(path))) watchers.push(watchEntry(entry, onEvent));
    } catch (error) {
      onError(error);
    }
  };
  watchAgain();
}
