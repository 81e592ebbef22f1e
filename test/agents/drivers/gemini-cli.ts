import { type Driver, KEY, QUESTION } from '../support/driver.ts';

export default {
  id: 'gemini',
  npm: { name: '@google/gemini-cli', version: '0.72.0', bin: 'bundle/gemini.js' },
  setUp({ url, repo, isTrusted, write }) {
    write('.gemini/settings.json', {
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      mcpServers: { programa: { command: 'programa-mcp', trust: true } },
    });
    if (isTrusted) write('.gemini/trustedFolders.json', { [repo]: 'TRUST_FOLDER' });
    return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_MODEL: 'gemini-2.5-pro' };
  },
  flags: '--model gemini-2.5-pro',
  needsInstall: true,
  trust: ['Enter'],
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  permission: { allow: ['Enter'], deny: ['Escape'] },
  question: { call: { tool: 'ask_user', input: { questions: [{ type: 'choice', ...QUESTION }] } }, answer: ['Enter'] },
  interrupt: ['Escape'],
  menus: {
    theme: [['/theme'], 'Select Theme'],
    settings: [['/settings'], 'Search to filter'],
    history: [['C-r'], '(r:)'],
    shell: [['!'], 'shell mode enabled'],
  },
  errors: [400],
  mcp: (tool, input) => ({ tool: `mcp_programa_${tool}`, input }),
} satisfies Driver;
