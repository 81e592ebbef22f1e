import { type Driver, KEY, QUESTION } from '../support/driver.ts';

const colour = { type: 'string', title: QUESTION.header, enum: QUESTION.options.map(({ label }) => label) };

export default {
  id: 'copilot',
  npm: { name: '@github/copilot', version: '1.0.102', bin: 'npm-loader.js' },
  setUp({ url, repo, isTrusted, write }) {
    write('.copilot/config.json', { trusted_folders: isTrusted ? [repo] : [] });
    write('.copilot/mcp-config.json', {
      mcpServers: { programa: { type: 'local', command: 'programa-mcp', args: [], tools: ['*'] } },
    });
    return {
      ...{ COPILOT_OFFLINE: 'true', COPILOT_AUTO_UPDATE: 'false', COPILOT_MODEL: 'mock' },
      ...{ COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_PROVIDER_API_KEY: KEY },
    };
  },
  flags: '--allow-tool=programa --model mock',
  trust: ['2'],
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run a command' } }),
  permission: { allow: ['Enter'], deny: ['Escape'] },
  question: {
    call: {
      tool: 'ask_user',
      input: { message: QUESTION.question, requestedSchema: { type: 'object', properties: { colour } } },
    },
    answer: ['Enter'],
  },
  interrupt: ['Escape Escape'],
  restoresPrompt: true,
  menus: {
    model: [['/model'], 'Search models'],
    history: [['C-r'], 'reverse-i-search'],
    shell: [['!'], 'exit shell mode'],
  },
  errors: [400, 529],
  mcp: (tool, input) => ({ tool: `programa-${tool}`, input }),
} satisfies Driver;
