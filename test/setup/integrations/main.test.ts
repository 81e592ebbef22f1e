import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withoutRealAgents } from '../../cli/hooks/support.ts';
import { sandbox } from '../../support/sandbox.ts';

const open = (t, env = {}) => withoutRealAgents(sandbox(t, { env }));
const filesIn = (box) => readdirSync(box.home, { recursive: true }).filter((name) => !name.startsWith('.programa'));
const statuses = async (box) =>
  Object.fromEntries(
    JSON.parse(await box.ok('integration', 'list', '--json')).integrations.map(({ agent, status }) => [agent, status]),
  );

test.for([
  ['claude-code', '.claude/settings.json', 'CLAUDE_CONFIG_DIR', 'settings.json'],
  ['codex', '.codex/hooks.json', 'CODEX_HOME', 'hooks.json'],
  ['gemini', '.gemini/settings.json'],
  ['copilot', '.copilot/hooks/programa.json', 'COPILOT_HOME', 'hooks/programa.json'],
  ['cursor', '.cursor/hooks.json'],
  ['opencode', '.config/opencode/plugins/programa.js', 'OPENCODE_CONFIG_DIR', 'plugins/programa/tui.ts'],
])('%s installs in %s, once, and uninstalls without a trace', async ([agent, file, variable, moved], t) => {
  const box = open(t);
  const before = filesIn(box);
  expect(await box.ok('integration', 'install', agent, '--yes')).toContain(`+++ ${box.home}/${file}\n`);
  expect(await box.ok('integration', 'install', agent)).toMatch(/^OK .* already installed\n$/);
  expect(await box.ok('integration', 'uninstall', agent, '-y')).toContain(`--- ${box.home}/${file}\n`);
  expect(filesIn(box)).toEqual(before);
  expect(readdirSync(join(box.home, '.programa/integrations'))).toEqual([]);
  if (!variable) return;
  box.env[variable] = join(box.home, 'some where');
  await box.ok('integration', 'install', agent, '--yes');
  expect([join('some where', moved), file].map((path) => existsSync(join(box.home, path)))).toEqual([true, false]);
});

test('a linked private file with a BOM, CRLF and comments stays all that, and comes back to the byte', async (t) => {
  const box = open(t);
  const bytes = Buffer.from('\uFEFF// mine\r\n{\r\n    "env": {"KEY": "s3cret é"},\r\n    "hooks": {},\r\n}');
  const real = box.write('dotfiles/gemini.json', bytes, 0o600);
  box.write('.gemini/oauth_creds.json', 'token');
  const link = join(box.home, '.gemini/settings.json');
  symlinkSync('../dotfiles/gemini.json', link);

  await box.ok('integration', 'install', 'gemini', '--yes');
  expect(readFileSync(real, 'utf8')).toMatch(/^\uFEFF\/\/ mine\r\n.*s3cret é.*"timeout": 10000\r\n/s);
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o600]);
  const receipts = join(box.home, '.programa/integrations');
  expect(readFileSync(join(receipts, readdirSync(receipts)[0]), 'utf8')).not.toContain('s3cret');

  await box.ok('integration', 'uninstall', 'gemini', '--yes');
  expect(readFileSync(link)).toEqual(bytes);
  expect(readdirSync(join(box.home, 'dotfiles'))).toEqual(['gemini.json']);
  expect(await box.ok('integration', 'uninstall', 'gemini')).toContain('not installed');
});

test('it writes only after a yes, and not over a file that changed while it asked', async (t) => {
  const box = open(t);
  const path = box.write('.codex/hooks.json', '{}');
  const refused = await box.run('integration', 'install', 'codex');
  expect(refused).toMatchObject({ code: 1, stdout: expect.stringContaining('+  "hooks"') });
  expect(refused.stderr).toContain('pass --yes');

  const answer = async (keys, wanted, meanwhile = () => {}) => {
    const host = box.spawnInPty('programa', ['integration', 'install', 'codex']);
    await host.waitForText('[y/N]');
    meanwhile();
    host.type(keys);
    await host.waitForText(wanted);
    return readFileSync(path, 'utf8');
  };
  expect(await answer('\r', 'nothing was changed')).toBe('{}');
  expect(await answer('\x04', 'nothing was changed')).toBe('{}');
  expect(await answer('y\r', 'changed meanwhile', () => box.write('.codex/hooks.json', '{ }'))).toBe('{ }');
  expect(await answer('y\r', 'trust the new hooks')).toContain('hook codex Stop');
});

test("a broken file and a plugin of the user's are refused and left alone", async (t) => {
  const box = open(t);
  const cases = [
    ['cursor', '.cursor/hooks.json', '{\n  "version": 1\n  "hooks": {}\n}', 'line 3: comma expected'],
    [
      'opencode',
      '.config/opencode/plugins/programa/tui.ts',
      '// mine',
      'programa did not write it; move it away first',
    ],
  ];
  for (const [agent, name, text, fault] of cases) {
    const path = box.write(name, text);
    const before = filesIn(box);
    const result = await box.run('integration', 'install', agent, '--yes');
    expect(result).toEqual({ code: 1, stdout: '', stderr: `Error: ${path}: ${fault}\n` });
    await box.run('integration', 'uninstall', agent, '--yes');
    expect([readFileSync(path, 'utf8'), filesIn(box)]).toEqual([text, before]);
  }
  expect((await box.run('integration', 'install', 'aider')).stderr).toContain("no integration for 'aider'");
});

test('the list tells each state apart', async (t) => {
  const box = open(t);
  for (const agent of ['codex', 'gemini']) await box.ok('integration', 'install', agent, '--yes');
  box.write('.codex/hooks.json', readFileSync(join(box.home, '.codex/hooks.json'), 'utf8').replace('"Stop"', '"Gone"'));
  box.write('.cursor/hooks.json', '{');
  const rest = { codex: 'outdated', gemini: 'installed', cline: 'not_installed', cursor: 'unreadable' };
  const wrapped = (status) =>
    Object.fromEntries(['claude', 'opencode', 'copilot', 'qwen', 'pi', 'kilo'].map((id) => [id, status]));
  expect(await statuses(box)).toEqual({ ...wrapped('automatic'), ...rest });
  expect(await box.ok('integration', 'list')).toContain(`gemini    installed      ${box.home}/.gemini/settings.json\n`);
  box.write('.config/programa/settings.json', '{"automation": {"claudeCodeIntegration": false}}');
  expect(await statuses(box)).toMatchObject({ claude: 'not_installed', pi: 'automatic' });
  box.write('.config/programa/settings.json', '{"automation": {"agentIntegration": false}}');
  expect(await statuses(box)).toMatchObject(wrapped('not_installed'));
});

test("Gemini's hooks have a short name to show, and an install gives it to those that lack it", async (t) => {
  const box = open(t);
  await box.ok('integration', 'install', 'gemini', '--yes');
  const settings = () => readFileSync(join(box.home, '.gemini/settings.json'), 'utf8');
  const names = () => Object.values(JSON.parse(settings()).hooks).map(([{ hooks }]) => hooks.map(({ name }) => name));
  expect(names()).toEqual(Array(6).fill(['programa']));
  box.write('.gemini/settings.json', settings().replaceAll('"name": "programa",', ''));
  expect((await statuses(box)).gemini).toBe('outdated');
  await box.ok('integration', 'install', 'gemini', '--yes');
  expect(names()).toEqual(Array(6).fill(['programa']));
});
