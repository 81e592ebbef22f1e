/*
 * How the long-lived processes keep V8's heap small. Flags are set here rather than on Node's command line, where they
 * would void the compiled code that Node ships for its own modules, and slow the start.
 */

const setFlag = (flag: string): void => process.getBuiltinModule('node:v8').setFlagsFromString(flag);

/** Our garbage dies young, so a nursery that grows to V8's usual 32 MB only wastes memory. */
export function keepNurserySmall(): void {
  setFlag('--semi-space-growth-factor=1');
}

/**
 * V8 compacts a heap that seems idle three times over, and a person who is typing seems idle. It needs incremental
 * marking for that. A heap as small as a client's is quickly collected in one step, when it is really full.
 */
export function collectOnlyWhenFull(): void {
  setFlag('--no-incremental-marking');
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
