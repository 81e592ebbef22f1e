import { packagePath } from '../paths.ts';

/** Loads another bundle of the package. Only those who need one pay for Node's ES module loader. */
export function loadBundle<Exports>(
  name: 'tui-app' | 'tui-images' | 'mcp' | 'cli-help' | 'cli-completion' | 'setup',
): Promise<Exports> {
  const { pathToFileURL } = process.getBuiltinModule('node:url');
  const url = pathToFileURL(packagePath('dist', `${name}.js`)).href;
  return (globalThis.importModule?.(url) ?? import(url)) as Promise<Exports>;
}
