import { type Driver, KEY, QUESTION } from '../support/driver.ts';

export default {
  id: 'claude',
  npm: { name: '@anthropic-ai/claude-code', version: '2.1.358', bin: 'bin/claude.exe' },
  setUp({ url, repo, isTrusted, write }) {
    write('.claude.json', {
      ...{ hasCompletedOnboarding: true, theme: 'dark', customApiKeyResponses: { approved: [KEY.slice(-20)] } },
      projects: { [repo]: { hasTrustDialogAccepted: isTrusted } },
      mcpServers: { programa: { command: 'programa-mcp' } },
    });
    write('.claude/settings.json', { permissions: { allow: ['mcp__programa'] } });
    return {
      ...{ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_MAX_RETRIES: '1' },
      ...{ CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1' },
    };
  },
  flags: '--model sonnet --permission-mode default',
  trust: ['Down', 'Enter'],
  shell: (command) => ({ tool: 'Bash', input: { command, description: 'Run a command' } }),
  permission: { allow: ['Enter'], deny: ['Escape'] },
  question: {
    call: { tool: 'AskUserQuestion', input: { questions: [{ ...QUESTION, multiSelect: false }] } },
    answer: ['Enter'],
  },
  interrupt: ['Escape'],
  restoresPrompt: true,
  menus: {
    model: [['/model'], 'Select model'],
    settings: [['/status'], 'Session ID'],
    history: [['C-r'], 'Filter history'],
    transcript: [['C-o'], 'detailed transcript', ['C-o']],
    shell: [['!'], 'for shell mode', ['BSpace']],
  },
  errors: [400, 529],
  mcp: (tool, input) => ({ tool: `mcp__programa__${tool}`, input }),
} satisfies Driver;
