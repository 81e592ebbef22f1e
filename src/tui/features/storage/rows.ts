import { basename } from 'node:path';
import { abbreviateHome } from '../../../base/paths.ts';
import { sizeOf, sizeText, totalSize } from '../../../base/wording/sizes.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import type { CacheUse, RemovedUse, SessionUse, WorktreeUse } from '../../../protocol/methods/storage.ts';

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

/** A worktree's ignored files stay on the disk for seven days. */
export const reclaimedBy = (items: Item[]): number =>
  items.reduce((sum, item) => sum + item.size_bytes - (isCache(item) ? 0 : item.ignored_bytes), 0);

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
    note: `${sizeText(reclaimedBy(cleans))} can be cleaned`,
  };
  const size = items.length > 0 ? sizeText(totalSize(items)) : undefined;
  return [
    { kind: 'heading', name, size, ...offer },
    ...(items.length > 0 ? items.map((item) => itemRow(item, home)) : [note('None')]),
  ];
}

function removedRows(removed: RemovedUse[], home?: string): Row[] {
  const rows = removed.map(
    (each): Row => ({
      kind: 'item',
      name: each.branch ?? basename(each.path),
      note: `until ${each.kept_until.slice(0, 10)}`,
      size: sizeOf(each),
      detail: abbreviateHome(each.kept_path, home),
      keptBecause: 'To delete it sooner, give its folder to programa storage clean --path.',
    }),
  );
  const heading: Row = { kind: 'heading', name: 'Kept from removed worktrees', size: sizeText(totalSize(removed)) };
  return rows.length > 0 ? [note(''), heading, ...rows] : [];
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
  { worktrees, caches, removed_worktrees }: ResultOf<'client.storage'>,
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
    ...removedRows(removed_worktrees, home),
    note(''),
    ...section('Caches', caches, home),
    ...(sessions.length > 0 ? live : []),
  ];
}
