/*
 * How the long-lived processes keep V8's heap small. Flags are set here rather than on Node's command line, where they
 * would void the compiled code that Node ships for its own modules, and slow the start.
 */

const setFlag = (flag: string): void => process.getBuiltinModule('node:v8').setFlagsFromString(flag);

export function tuneHeap(): void {
  // Our garbage dies young, so a nursery that grows to V8's usual 32 MB only wastes memory.
  setFlag('--semi-space-growth-factor=1');
  // Else V8 compacts the heap a few times some seconds after the start, whether or not a person is typing by then.
  setFlag('--no-memory-reducer-for-small-heaps');
}

let collect: ((options?: { type: 'minor' }) => void) | undefined;

/** `young` frees what was just thrown away, in well under a millisecond. `all` takes tens of milliseconds. */
export function collectGarbage(which: 'young' | 'all'): void {
  if (!collect) {
    setFlag('--expose-gc');
    collect = process.getBuiltinModule('node:vm').runInNewContext('gc');
  }
  if (which === 'young') collect?.({ type: 'minor' });
  else collect?.();
}
