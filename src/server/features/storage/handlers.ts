import { totalSize } from '../../../base/wording/sizes.ts';
import { pageOf } from '../../../protocol/paging.ts';
import type { Handlers } from '../../core/socket/context.ts';
import { cleanStorage } from './clean.ts';
import type { Storage } from './storage.ts';

export const storageHandlers = (storage: Storage) =>
  ({
    'storage.scan': async ({ signal }, params) => {
      // Later pages come from the scan that made the first.
      const { worktrees, ...others } = await storage.scan(params.offset === 0, signal);
      const { items, nextOffset } = pageOf(worktrees, params);
      const all = [...worktrees, ...others.caches];
      const reclaimable_bytes = totalSize(all.filter(({ blocker }) => blocker === null));
      const { volume } = storage.view;
      const total_bytes = totalSize([...all, ...others.removed_worktrees]);
      return { worktrees: items, ...others, total_bytes, reclaimable_bytes, volume, nextOffset };
    },

    'storage.clean': ({ core, signal }, params) =>
      storage.run(signal, (job) => {
        if (!params.dry_run) storage.forget();
        return cleanStorage(core, params, job);
      }),

    'client.storage': ({ signal }, { refresh }) => storage.scan(refresh, signal),

    'client.storage_sessions': async ({ signal }, { refresh }) => ({
      sessions: await storage.run(signal, (job) => storage.sessions.list(refresh, job)),
    }),
  }) satisfies Handlers;
