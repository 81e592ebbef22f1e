import { join } from 'node:path';
import { isWithin, look, withScratch } from '../../host/disk/files.ts';
import { withDisabledFilter } from '../../host/git/filters.ts';
import { type RawPath, rawPath, readablePath } from '../../host/git/work-tree.ts';
import type { Stored } from './format.ts';
import type { Store } from './store.ts';

const TREE_ENTRY = /^(\d+) \w+ (\w+)\t(.+)$/s;
const PERMISSIONS: Record<string, number> = { '100644': 0o644, '100755': 0o755 };

/** Stores a committed file as git would check it out. */
function storeCheckout(store: Store, oid: string, path: RawPath): Promise<string> {
  return withScratch(async (scratch) => {
    const outputFile = join(scratch, 'file');
    await store.tree.run('cat-file', ['--filters', `--path=${readablePath(path)}`, oid], { outputFile });
    const [stored = ''] = await store.hash([rawPath(outputFile)], { write: true });
    await store.complete([stored]);
    return stored;
  });
}

/**
 * A file that a sparse checkout has brought in since a checkpoint is not new: it belongs to the checkpoint as it was
 * committed. This adds those files to `target`, and returns the changed ones that cannot be put back.
 */
export async function addSparseFiles(store: Store, target: Stored): Promise<RawPath[]> {
  const { tree } = store;
  const { sparse, head, leftAlone, files } = target;
  if (!sparse) {
    // Format 1 does not say what was missing, so any tracked file may have been.
    const isSparse = tree.git.setting('core.sparsecheckout') === 'true';
    for (const path of isSparse ? await tree.records('ls-files', []) : []) leftAlone.add(path);
    return [];
  }
  const arrived = new Set<RawPath>();
  await Promise.all(sparse.map(async (path) => (await look(tree, path)) && arrived.add(path)));
  if (!head || arrived.size === 0) return [];
  const [entries, differing] = await Promise.all([
    tree.records('ls-tree', ['-r', head]),
    tree.records('diff', ['--name-only', '--no-renames', head, '--']),
  ]).catch(() => []);
  if (!entries || !differing) {
    // The commit has been rewritten, and collected.
    for (const path of arrived) leftAlone.add(path);
    return [...arrived];
  }
  const changed = new Set(differing.filter((path) => isWithin(arrived, path)));
  const filtered = await withDisabledFilter(tree.git, [...changed].map(readablePath));
  const skipped: RawPath[] = [];
  for (const entry of entries) {
    const [, gitMode = '', oid = '', path = ''] = TREE_ENTRY.exec(entry) ?? [];
    if (!isWithin(arrived, path)) continue;
    leftAlone.add(path);
    if (!changed.has(path)) continue;
    const mode = filtered.has(readablePath(path)) ? undefined : PERMISSIONS[gitMode];
    const stored = mode && (await storeCheckout(store, oid, path).catch(() => undefined));
    if (mode && stored) files.set(path, { oid: stored, mode });
    else skipped.push(path);
  }
  return skipped;
}
