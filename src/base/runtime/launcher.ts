import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

/*
 * The entry point of the server, the command line and the client's core. It runs their bundle from the bytecode that the build made,
 * since compiling would be a large part of their start. V8 ignores bytecode from another version of itself.
 */

declare global {
  /** `import()`, for code that runs from bytecode, which cannot use it. */
  var importModule: ((url: string) => Promise<unknown>) | undefined;
}

globalThis.importModule = (url) => import(url);

const stem = import.meta.url.replace(/\.cjs$/, '-main');
const filename = `${stem}.cjs`;
const cachedData = existsSync(`${stem}.bytecode`) ? readFileSync(`${stem}.bytecode`) : undefined;
const run = new Script(readFileSync(filename, 'utf8'), { filename, cachedData }).runInThisContext();
run(module, require, filename, import.meta.dirname);
