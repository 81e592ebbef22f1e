import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isJsonObject } from '../base/files/json-value.ts';
import { expandHome } from '../base/paths.ts';
import { errnoOf, messageOf } from '../protocol/errors.ts';
import { configFolder } from '../protocol/paths.ts';
import { log } from './failures.ts';

/** Clients give up on a server that does not answer within about ten seconds. */
const LOAD_TIMEOUT_MS = 5000;

/** Registers the tools of the named files, and those in the config folder that ask for it. Faults are only reported. */
export async function loadToolModules(files: string[], register: (tool: unknown) => void): Promise<void> {
  const named = new Set(files.map((file) => resolve(expandHome(file))));
  const paths = [...new Set([...named, ...modulesIn(join(configFolder(), 'tools'))])];
  const modules = await Promise.all(paths.map(async (path) => ({ path, tools: await importTools(path) })));
  for (const { path, tools } of modules) {
    for (const tool of tools) {
      if (!named.has(path) && isJsonObject(tool) && tool.autoRegister !== true) continue;
      try {
        register(tool);
      } catch (error) {
        log(`skipped a tool in ${path}: ${messageOf(error)}`);
      }
    }
  }
}

function modulesIn(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter(
      (name) => /^[^.].*\.[cm]?[jt]s$/.test(name) && !/\.d\.[cm]?ts$/.test(name),
    );
    return names.sort().map((name) => join(folder, name));
  } catch (error) {
    if (errnoOf(error) !== 'ENOENT') log(`skipped ${folder}: ${messageOf(error)}`);
    return [];
  }
}

async function importTools(path: string): Promise<unknown[]> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`it did not load in ${LOAD_TIMEOUT_MS / 1000} s`)), LOAD_TIMEOUT_MS);
  });
  try {
    const module: { default?: unknown } = await Promise.race([import(pathToFileURL(path).href), timeout]);
    if (module.default === undefined) throw new Error('it has no default export');
    return [module.default].flat();
  } catch (error) {
    log(`skipped ${path}: ${messageOf(error)}`);
    return [];
  } finally {
    clearTimeout(timer);
  }
}
