import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../../protocol/errors.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import type { SessionUse } from '../../../protocol/methods/storage.ts';
import type { App } from '../../core/app.ts';
import { removedAmong, reportOf, requestFor } from './cleaning.ts';
import { openPreview } from './preview.tsx';
import { type Item, isCleanable, isOffered, keptText } from './rows.ts';

export interface StoragePanelState {
  scan?: ResultOf<'client.storage'>;
  sessions?: SessionUse[];
  /** What is under way. */
  doing?: 'Scanning' | 'Checking' | 'Cleaning';
  message?: { text: string; tone: 'success' | 'danger' | 'warning' | 'muted' };
}

interface Controls {
  rescan(): void;
  /** Previews, asks, and then cleans. */
  clean(items: Item[]): void;
  cancel(): void;
  say(message: StoragePanelState['message']): void;
}

/** The panel does one thing at a time. A new one, or closing the panel, cancels the last. */
export function useStorage(app: App): StoragePanelState & Controls {
  const { server } = app.session;
  const [state, setState] = useState<StoragePanelState>({ doing: 'Scanning' });
  const running = useRef<AbortController>(undefined);
  const update = (change: StoragePanelState): void => setState((before) => ({ ...before, ...change }));

  function start(doing: StoragePanelState['doing'], work: (signal: AbortSignal) => Promise<void>): void {
    running.current?.abort();
    running.current = new AbortController();
    const { signal } = running.current;
    update({ doing, message: undefined });
    void work(signal)
      .catch((error: unknown) => signal.aborted || update({ message: { text: messageOf(error), tone: 'danger' } }))
      .then(() => signal.aborted || update({ doing: undefined }));
  }

  async function load(refresh: boolean, signal: AbortSignal): Promise<void> {
    update({ doing: 'Scanning' });
    update({ scan: await server.call('client.storage', { refresh }, { signal }) });
    update(await server.call('client.storage_sessions', { refresh }, { signal }));
  }

  const remove = (items: Item[]): void =>
    start('Cleaning', async (signal) => {
      const outcome = await server.call('storage.clean', requestFor(items), { signal });
      const tone = removedAmong(items, outcome).length === items.length ? 'success' : 'warning';
      update({ message: { text: reportOf(items, outcome), tone } });
      await load(false, signal);
    });

  const clean = (items: Item[]): void =>
    start('Checking', async (signal) => {
      // The list may be minutes old, and a preview must name the ignored files that are there now.
      const scan = await server.call('client.storage', { refresh: true }, { signal });
      update({ scan });
      const current = [...scan.worktrees, ...scan.caches].filter(({ path }) =>
        items.some((item) => item.path === path),
      );
      const going = current.filter((item) => isCleanable(item) || (items.length === 1 && isOffered(item)));
      if (going.length > 0) openPreview(app, going, remove);
      else update({ message: { text: current[0] ? keptText(current[0]) : 'It has gone already.', tone: 'warning' } });
    });

  useEffect(() => {
    start('Scanning', (signal) => load(false, signal));
    return () => running.current?.abort();
  }, []);

  return {
    ...state,
    clean,
    rescan: () => start('Scanning', (signal) => load(true, signal)),
    say: (message) => update({ message }),
    cancel(): void {
      running.current?.abort();
      update({ doing: undefined, message: { text: 'Stopped. Press r to scan again.', tone: 'muted' } });
    },
  };
}
