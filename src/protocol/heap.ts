/*
 * How the long-lived processes keep V8's heap small. Flags are set here rather than on Node's command line, where they
 * would void the compiled code that Node ships for its own modules, and slow the start.
 */

/** Our garbage dies young, so a nursery that grows to V8's usual 32 MB only wastes memory. */
export function keepNurserySmall(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--semi-space-growth-factor=1');
}

let collect: ((options: { type: 'minor' }) => void) | undefined;

/** Frees the buffers that were just thrown away. It takes well under a millisecond. */
export function collectYoungGarbage(): void {
  if (!collect) {
    process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc');
    collect = process.getBuiltinModule('node:vm').runInNewContext('gc');
  }
  collect?.({ type: 'minor' });
}
