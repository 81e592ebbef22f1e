import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { HookAgent } from '../../cli/hooks/agents.ts';
import { absolutePath } from '../../cli/params.ts';
import { claudeFolder, codexFolder, packagePath } from '../../protocol/paths.ts';
import { hooksFileEditor } from './hooks-file.ts';
import type { Receipt } from './receipts.ts';

/** Changes the text of one file. A missing file's text is empty. Each method throws if it cannot make sense of it. */
export interface Editor {
  isPresent(text: string): boolean;
  /** Notes in the receipt what `uninstall` will need. */
  install(text: string, receipt: Receipt): string;
  uninstall(text: string, receipt: Receipt): string;
}

export interface Target {
  path: string;
  editor: Editor;
  /** The file is named for us, so it goes when nothing is left in it. */
  isOwnFile?: boolean;
}

const PLUGIN_HEADER = '// Written by `programa integration install opencode`';

function pluginEditor(bundle: string): Editor {
  const isPresent = (text: string): boolean => text.startsWith(PLUGIN_HEADER);
  return {
    isPresent,
    install(text) {
      if (text && !isPresent(text)) throw new Error('programa did not write it; move it away first');
      return `${PLUGIN_HEADER}, which replaces any edits.\n${readFileSync(packagePath('dist', bundle), 'utf8')}`;
    },
    uninstall: (text) => (isPresent(text) ? '' : text),
  };
}

function folderFrom(variable: string, fallback: string): string {
  return absolutePath(process.env[variable] || fallback);
}

function pathOf(agent: Exclude<HookAgent, 'opencode'>): string {
  return {
    claude: join(absolutePath(claudeFolder()), 'settings.json'),
    codex: join(absolutePath(codexFolder()), 'hooks.json'),
    gemini: join(homedir(), '.gemini', 'settings.json'),
    copilot: join(folderFrom('COPILOT_HOME', '~/.copilot'), 'hooks', 'programa.json'),
    cursor: join(homedir(), '.cursor', 'hooks.json'),
  }[agent];
}

/** The files that connect an agent to programa. */
export function targetsOf(agent: HookAgent): Target[] {
  if (agent !== 'opencode') return [{ path: pathOf(agent), editor: hooksFileEditor(agent) }];
  const folder = folderFrom('OPENCODE_CONFIG_DIR', join(folderFrom('XDG_CONFIG_HOME', '~/.config'), 'opencode'));
  // Each version looks in its own place, so both are written and an upgrade needs nothing.
  return [
    { path: join(folder, 'plugins', 'programa.js'), editor: pluginEditor('opencode-1.js'), isOwnFile: true },
    { path: join(folder, 'plugins', 'programa', 'tui.ts'), editor: pluginEditor('opencode-2.js'), isOwnFile: true },
  ];
}
