const BATCH_SIZE = 200;

/** Does the work for many items, a few at a time, so that keys and output are served in between. */
export async function inBatches<Item>(items: Iterable<Item>, work: (item: Item) => unknown): Promise<void> {
  let batch: unknown[] = [];
  for (const item of items) {
    if (batch.push(work(item)) < BATCH_SIZE) continue;
    await Promise.all([...batch, new Promise(setImmediate)]);
    batch = [];
  }
  await Promise.all(batch);
}
