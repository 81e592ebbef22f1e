import { basename } from 'node:path';

/** A program's name from its `argv[0]`, which a login shell starts with a dash, and some programs fill with words. */
export function commandName(argv0: string): string {
  return basename(argv0.split(' ')[0] ?? '').replace(/^-|:$/g, '');
}
