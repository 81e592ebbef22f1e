import pLimit from 'p-limit';
import { asInput, WorkTree } from '../../host/git/work-tree.ts';
import { deleteCheckpoints, keyOf, listCheckpoints } from './format.ts';
import { Store } from './store.ts';

/** Linked work trees share the old refs, so one moves them for all. */
const queue = pLimit(1);

async function moveAll(here: Store): Promise<void> {
  const { tree } = here;
  const old = await listCheckpoints(tree);
  const roots = (await tree.run('worktree list', [], { encoding: 'utf8' })).match(/(?<=^worktree ).*/gm) ?? [];
  for (const key of new Set(old.map(({ treeKey }) => treeKey))) {
    const root = roots.find((each) => keyOf(each) === key) ?? tree.root;
    // Those of a work tree that has gone wait here until they expire.
    const store = await WorkTree.open(root)
      .then(Store.open)
      .catch(() => here);
    const moving = old.filter(({ treeKey }) => treeKey === key);
    await store.create();
    await store.copyCommits(moving.map(({ commit }) => commit));
    const input = asInput(moving.map(({ ref, commit }) => `update ${ref} ${commit}`));
    await store.own.run('update-ref', ['--stdin'], { input });
    await deleteCheckpoints(tree, moving);
  }
}

/** Release 0.2.0 kept checkpoints among the repository's own refs, where `git push --mirror` finds them. */
export async function migrateCheckpoints(store: Store): Promise<void> {
  if ((await listCheckpoints(store.tree)).length > 0) await queue(() => moveAll(store));
}
