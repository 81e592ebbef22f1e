import { existsSync } from 'node:fs';
import { basename } from 'node:path';

/** A program's name from its `argv[0]`, which a login shell starts with a dash, and some programs fill with words. */
export function commandName(argv0: string): string {
  const [firstWord = ''] = argv0.split(' ');
  const isOnePath = firstWord === argv0 || (argv0.startsWith('/') && existsSync(argv0));
  return basename(isOnePath ? argv0 : firstWord).replace(/^-|:$/g, '');
}
