import { type Driver, KEY, QUESTION } from '../support/driver.ts';

export default {
  id: 'qwen',
  npm: { name: '@qwen-code/qwen-code', version: '0.24.4', bin: 'cli-entry.js' },
  setUp({ url, isTrusted, write }) {
    write('.qwen/settings.json', {
      security: { auth: { selectedType: 'openai' }, folderTrust: { enabled: !isTrusted } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      // These would ask the model on their own, with the conversation and its tools.
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      ui: { enableFollowupSuggestions: false },
      tools: { useRipgrep: false },
      mcpServers: { programa: { command: 'programa-mcp', trust: true, alwaysLoadTools: true } },
    });
    return { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: 'mock' };
  },
  flags: '--approval-mode default',
  trust: ['Enter'],
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  permission: { allow: ['Enter'], deny: ['Escape'] },
  question: {
    call: { tool: 'ask_user_question', input: { questions: [{ ...QUESTION, multiSelect: false }] } },
    answer: ['Enter'],
  },
  interrupt: ['Escape'],
  restoresPrompt: true,
  menus: {
    model: [['/model'], 'Select Model'],
    theme: [['/theme'], 'Select Theme'],
    history: [['C-r'], '(r:)'],
    shell: [['!'], 'shell mode enabled'],
  },
  errors: [400],
  mcp: (tool, input) => ({ tool: `mcp__programa__${tool}`, input }),
} satisfies Driver;
