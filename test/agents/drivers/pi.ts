import { type Driver, KEY } from '../support/driver.ts';

/** It never asks for permission, and has no tool for questions. */
export default {
  id: 'pi',
  npm: { name: '@earendil-works/pi-coding-agent', version: '1.11.0', bin: 'dist/bundle/cli.js' },
  setUp({ url, isTrusted, write }) {
    const mock = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: KEY, models: [{ id: 'mock' }] };
    write('.pi/agent/models.json', { providers: { mock } });
    write('.pi/agent/settings.json', { defaultProvider: 'mock', defaultModel: 'mock', retry: { enabled: false } });
    write('.pi/agent/mcp.json', { mcpServers: { programa: { command: 'programa-mcp', exposure: 'direct' } } });
    // It asks only about a folder with settings of its own.
    if (!isTrusted) write('repo/.pi/settings.json', {});
    return { PI_OFFLINE: '1' };
  },
  flags: '--thinking off',
  trust: ['Enter'],
  shell: (command) => ({ tool: 'bash', input: { command } }),
  interrupt: ['Escape'],
  menus: {
    model: [['/model'], 'Model Name'],
    settings: [['/settings'], 'Auto-compact'],
    tree: [['/tree'], 'Session Tree'],
  },
  errors: [400, 529],
  mcp: (tool, input) => ({ tool: `mcp__programa__${tool}`, input }),
} satisfies Driver;
