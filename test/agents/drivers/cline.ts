import { type Driver, KEY, QUESTION } from '../support/driver.ts';

export default {
  id: 'cline',
  npm: { name: 'cline', version: '3.0.76', bin: 'bin/cline' },
  setUp({ url, write }) {
    const provider = 'openai-compatible';
    const settings = { provider, apiKey: KEY, model: 'mock', baseUrl: `${url}/v1` };
    write('.cline/data/settings/providers.json', {
      ...{ version: 1, lastUsedProvider: provider },
      providers: { [provider]: { settings, updatedAt: new Date().toISOString(), tokenSource: 'manual' } },
    });
    write('.cline/data/settings/cline_mcp_settings.json', { mcpServers: { programa: { command: 'programa-mcp' } } });
    return { CLINE_NO_AUTO_UPDATE: '1', CLINE_TELEMETRY_DISABLED: '1', CLINE_DISABLE_CLINE_PASS_NOTICE: '1' };
  },
  flags: '--auto-approve false',
  needsInstall: true,
  shell: (command) => ({ tool: 'run_commands', input: { commands: [command] } }),
  permission: { allow: ['y'], deny: ['n'], goesOnAfterDenial: true },
  question: {
    call: {
      tool: 'ask_question',
      input: { question: QUESTION.question, options: QUESTION.options.map(({ label }) => label) },
    },
    answer: ['Enter'],
  },
  interrupt: ['Escape'],
  menus: {
    commands: [['C-p'], 'Command Palette'],
    settings: [['/settings'], 'Settings'],
  },
  errors: [400],
  mcp: (tool, input) => ({ tool: `programa__${tool}`, input }),
  asksBeforeMcp: true,
} satisfies Driver;
