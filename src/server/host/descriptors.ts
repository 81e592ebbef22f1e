import { openSync } from 'node:fs';

/** The descriptors that a child process would inherit: PTY masters, which cannot be marked to close. */
export const inheritable = new Set<number>();

let opened: number | undefined;

export function nullDescriptor(): number {
  opened ??= openSync('/dev/null', 'r+');
  return opened;
}

/** A child's `stdio`, lengthened so that /dev/null covers every master. An inherited one would keep a closed pane alive. */
export function withMastersCovered<Entry>(stdio: readonly Entry[]): (Entry | number)[] {
  const count = Math.max(0, Math.max(...inheritable) + 1 - stdio.length);
  return [...stdio, ...new Array<number>(count).fill(nullDescriptor())];
}
