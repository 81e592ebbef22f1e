import { type Driver, KEY, QUESTION, type Setting } from '../support/driver.ts';

/** For OpenCode, or a fork of it that has other names. */
export function setUpAs(name: string, pluginPackage: string, { url, write }: Setting): Record<string, string> {
  const mock = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${url}/v1`, apiKey: KEY },
    models: { mock: {} },
  };
  write(`.config/${name}/${name}.json`, {
    ...{ provider: { mock }, model: 'mock/mock', permission: { bash: 'ask', 'programa_*': 'allow' } },
    // On a busy machine, Kilo asks whether to go on with its own snapshots.
    snapshot: false,
    mcp: { programa: { type: 'local', command: ['programa-mcp'] } },
  });
  // Without these it tries to fetch its plugins' library.
  const dependencies = { [pluginPackage]: '*' };
  write(`.config/${name}/package.json`, { dependencies });
  write(`.config/${name}/package-lock.json`, { packages: { '': { dependencies } } });
  write(`.config/${name}/node_modules/.keep`, '');
  const off = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'];
  return Object.fromEntries(off.map((what) => [`${name.toUpperCase()}_DISABLE_${what}`, '1']));
}

export default {
  id: 'opencode',
  npm: { name: 'opencode-ai', version: '1.19.5', bin: 'bin/opencode.exe' },
  setUp: (setting) => setUpAs('opencode', '@opencode-ai/plugin', setting),
  flags: '--model mock/mock',
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run a command' } }),
  permission: { allow: ['Enter'], deny: ['Escape'] },
  question: { call: { tool: 'question', input: { questions: [QUESTION] } }, answer: ['Enter'] },
  interrupt: ['Escape', 'Escape'],
  menus: {
    model: [['/models'], 'Select model'],
    commands: [['C-p'], 'Commands'],
    help: [['/help'], 'available actions'],
    shell: [['!'], 'exit shell mode'],
  },
  errors: [400],
  mcp: (tool, input) => ({ tool: `programa_${tool}`, input }),
} satisfies Driver;
