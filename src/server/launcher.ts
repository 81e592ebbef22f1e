import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

/*
 * Runs the server's bundle from the bytecode that the build made, which takes about a third off a cold start.
 * V8 ignores bytecode from another version of itself, and compiles the source as usual.
 */

const filename = join(import.meta.dirname, 'server-main.cjs');
const bytecodePath = join(import.meta.dirname, 'server-main.bytecode');
const cachedData = existsSync(bytecodePath) ? readFileSync(bytecodePath) : undefined;

new Script(readFileSync(filename, 'utf8'), { filename, cachedData }).runInThisContext()(
  require,
  filename,
  import.meta.dirname,
);
