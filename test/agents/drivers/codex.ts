import { type Driver, KEY, QUESTION } from '../support/driver.ts';

export default {
  id: 'codex',
  npm: { name: '@openai/codex', version: '0.177.3', bin: 'bin/codex.js' },
  setUp({ url, repo, isTrusted, write }) {
    const settings = `
      model = "mock"
      model_provider = "mock"
      check_for_update_on_startup = false
      [model_providers.mock]
      name = "mock"
      base_url = "${url}/v1"
      env_key = "MOCK_KEY"
      wire_api = "responses"
      request_max_retries = 0
      stream_max_retries = 0
      [mcp_servers.programa]
      command = "programa-mcp"
      env_vars = ["PROGRAMA_SOCKET_PATH"]
      default_tools_approval_mode = "approve"
      ${isTrusted ? `[projects."${repo}"]\ntrust_level = "trusted"` : ''}`;
    write('.codex/config.toml', settings);
    return { MOCK_KEY: KEY };
  },
  flags: '--ask-for-approval on-request --sandbox workspace-write',
  trust: ['Enter'],
  shell: (cmd) => ({
    tool: 'exec_command',
    input: { cmd, sandbox_permissions: 'require_escalated', justification: 'It needs more than the sandbox allows.' },
  }),
  permission: { allow: ['Enter'], deny: ['Escape'] },
  question: {
    call: { tool: 'request_user_input', input: { questions: [{ id: 'colour', ...QUESTION }] } },
    answer: ['Enter'],
    // It asks only in plan mode.
    before: ['BTab'],
    after: ['BTab'],
  },
  interrupt: ['Escape'],
  menus: {
    model: [['/model'], 'Select Model'],
    permissions: [['/permissions'], /Permissions/],
    history: [['C-r'], 'reverse-i-search'],
    warnings: [['F2'], 'Warnings ·'],
    shell: [['!'], 'Shell mode'],
  },
  errors: [400, 529],
  mcp: (tool, input) => ({ tool, namespace: 'mcp__programa', input }),
} satisfies Driver;
