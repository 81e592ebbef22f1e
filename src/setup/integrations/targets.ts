import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { HookAgent } from '../../agents/index.ts';
import type { Content } from '../../agents/kit/agent.ts';
import { packagePath } from '../../base/paths.ts';
import { absolutePath } from '../../cli/params.ts';
import { hooksFileEditor } from './hooks-file.ts';
import type { Editor } from './receipts.ts';

export interface Target {
  path: string;
  editor: Editor;
  /** The file is named for us, so it goes when nothing is left in it. */
  isOwnFile?: boolean;
}

function pluginEditor({ id }: HookAgent, content: Content): Editor {
  const header = `// Written by \`programa integration install ${id}\``;
  const isPresent = (text: string): boolean => text.startsWith(header);
  return {
    isPresent,
    install(text) {
      if (text && !isPresent(text)) throw new Error('programa did not write it; move it away first');
      const bundle = (name: string): string => readFileSync(packagePath('dist', 'plugins', id, `${name}.js`), 'utf8');
      return `${header}, which replaces any edits.\n${typeof content === 'string' ? content : bundle(content.plugin)}`;
    },
    uninstall: (text) => (isPresent(text) ? '' : text),
  };
}

/** The files that connect an agent to programa. */
export function targetsOf(agent: HookAgent): Target[] {
  const env: NodeJS.ProcessEnv = { ...process.env, HOME: homedir() };
  const [folder = ''] = Object.entries(agent.hooks.folder).flatMap(([name, below]) =>
    env[name] ? [join(absolutePath(env[name]), below)] : [],
  );
  return agent.hooks.files().map((file) => ({
    path: join(folder, file.path),
    editor: 'entries' in file ? hooksFileEditor(file.entries, file.needsVersion) : pluginEditor(agent, file.content),
    isOwnFile: 'content' in file,
  }));
}
