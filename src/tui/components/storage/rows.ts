import { basename } from 'node:path';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import type { CacheUse, SessionUse, WorktreeUse } from '../../../protocol/methods/storage.ts';
import { abbreviateHome } from '../../../protocol/paths.ts';
import { sizeOf, sizeText, totalSize } from '../../../protocol/wording/sizes.ts';

export type Item = WorktreeUse | CacheUse;

/** A line of the storage panel. */
export interface Row {
  kind: 'heading' | 'item' | 'folder' | 'note';
  name: string;
  /** Dim, after the name. */
  note?: string;
  size?: string;
  /** Under the list, while it is selected. */
  detail?: string;
  /** What its Clean button offers. */
  cleans?: Item[];
  /** Why it has no such button. */
  keptBecause?: string;
}

export const isCache = (item: Item): item is CacheUse => 'id' in item;
export const nameOf = (item: Item): string => (isCache(item) ? item.title : (item.branch ?? basename(item.path)));

/** Cleaning by hand has no grace period. */
export const isCleanable = ({ blocker }: Item): boolean => [null, 'too_new', 'ignored_files'].includes(blocker);

/** Someone else's worktree is cleaned only on its own, never with the rest. */
export const isOffered = (item: Item): boolean => isCleanable(item) || (item.blocker === 'external' && !isCache(item));

export const keptText = (item: Item): string => `${nameOf(item)} ${item.reason}, so it is kept.`;

function itemRow(item: Item, home?: string): Row {
  return {
    kind: 'item',
    name: nameOf(item),
    note: item.reason?.replace(/^(is|has|was) /, '') ?? (isCache(item) ? item.category : 'merged'),
    size: sizeOf(item),
    detail: abbreviateHome(item.path, home),
    ...(isOffered(item) ? { cleans: [item] } : { keptBecause: keptText(item) }),
  };
}

const note = (name: string): Row => ({ kind: 'note', name });

function section(name: string, items: Item[], home?: string): Row[] {
  const cleans = items.filter(isCleanable);
  const offer = cleans.length > 0 && {
    cleans,
    detail: 'Clean shows what would go, and asks first.',
    note: `${sizeText(totalSize(cleans))} can be cleaned`,
  };
  const size = items.length > 0 ? sizeText(totalSize(items)) : undefined;
  return [
    { kind: 'heading', name, size, ...offer },
    ...(items.length > 0 ? items.map((item) => itemRow(item, home)) : [note('None')]),
  ];
}

function sessionRows(session: SessionUse, home?: string): Row[] {
  const detail = abbreviateHome(session.path, home);
  return [
    { kind: 'item', name: session.title, note: detail, size: sizeOf(session), detail },
    ...session.folders.map(
      (folder): Row => ({
        kind: 'folder',
        name: folder.name,
        size: sizeOf(folder),
        detail: `${detail}/${folder.name}`,
      }),
    ),
  ];
}

export function storageRows(
  { worktrees, caches }: ResultOf<'client.storage'>,
  sessions: SessionUse[] = [],
  home?: string,
): Row[] {
  const live: Row[] = [
    note(''),
    { kind: 'heading', name: 'Live sessions' },
    ...sessions.flatMap((session) => sessionRows(session, home)),
  ];
  return [
    ...section('Worktrees', worktrees, home),
    note(''),
    ...section('Caches', caches, home),
    ...(sessions.length > 0 ? live : []),
  ];
}
