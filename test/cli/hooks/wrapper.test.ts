import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellBox } from '../../server/core/shell/support.ts';
import { ROOT, sandbox } from '../../support/sandbox.ts';
import { WRAPPERS, withoutRealAgents } from './support.ts';

/** Prints each argument in brackets. */
const ECHO = `#!/bin/sh\nprintf '[%s]' "$@"; echo; exit 7\n`;
const OURS = /^\[--plugin-dir=[^\]]*\/dist\/wrappers\/claude\/plugin\](\[--settings=[^\]]*\])?/;

function open(t) {
  const box = withoutRealAgents(sandbox(t));
  box.write('agents/claude', ECHO, 0o755);
  const inPane = { PROGRAMA_SURFACE_ID: 'x', PROGRAMA_BUNDLED_CLI_PATH: join(ROOT, 'bin/programa') };
  const claude = async (args, env = {}, folders = [WRAPPERS]) => {
    const PATH = [...folders, box.env.PATH].join(':');
    const result = await box.exec(join(folders[0], 'claude'), args, { env: { ...inPane, PATH, ...env } });
    expect(result).toMatchObject({ code: 7, stderr: '' });
    return result.stdout.trimEnd();
  };
  return { box, claude };
}

test("any arguments follow ours unchanged, the user's own --settings and plugins among them", async (t) => {
  const { claude } = open(t);
  const args = ['--settings', '{"a": "b c"}', '--plugin-dir', 'p', '', '*', `it's "$(x)" \`y\` \\\n`, '--', 'mcp'];
  const plugin = `--plugin-dir=${join(ROOT, 'dist/wrappers/claude/plugin')}`;
  expect(await claude(args)).toBe([plugin, ...args].map((arg) => `[${arg}]`).join(''));
});

test("the status line that it sets runs the user's own", async (t) => {
  const { box, claude } = open(t);
  box.write('.claude/settings.json', '{"statusLine": {"type": "command", "command": "echo mine"}}');
  const { statusLine } = JSON.parse(readFileSync(/\[--settings=(.*)\]$/.exec(await claude([]))[1], 'utf8'));
  const env = { PROGRAMA_BUNDLED_CLI_PATH: join(ROOT, 'bin/programa') };
  expect((await box.exec('sh', ['-c', statusLine.command], { env, input: '{}' })).stdout).toBe('mine\n');
  expect(await claude(['--setting-sources=user'])).not.toContain('status-line');
  expect(await claude([], { PROGRAMA_CLAUDE_STATUSLINE_DISABLED: '1' })).not.toContain('status-line');
});

test('it adds nothing outside a pane, for a subcommand, or with the setting off', async (t) => {
  const { claude } = open(t);
  expect(await claude(['hi'], { PROGRAMA_SURFACE_ID: undefined })).toBe('[hi]');
  expect(await claude(['hi'], { PROGRAMA_UNWRAPPED: 'codex claude' })).toBe('[hi]');
  for (const word of ['mcp', 'auth', 'update', 'remote-control', '--version']) {
    expect(await claude([word, 'x'])).toBe(`[${word}][x]`);
  }
  expect(await claude(['update the docs'])).toMatch(OURS);
});

test("a second install, a link to the wrapper and another tool's wrapper do not make it loop", async (t) => {
  const { box, claude } = open(t);
  const other = join(box.home, `it's "another" $one`);
  cpSync(WRAPPERS, join(other, 'dist/wrappers/claude'), { recursive: true });
  symlinkSync(join(WRAPPERS, 'claude'), join(other, 'claude'));
  const env = { PROGRAMA_BUNDLED_CLI_PATH: join(other, 'bin/programa') };
  const printed = await claude(['hi'], env, [join(other, 'dist/wrappers/claude'), other, WRAPPERS]);
  expect(printed).toContain(`[--plugin-dir=${other}/dist/wrappers/claude/plugin]`);
  expect(printed.replace(OURS, '')).toBe('[hi]');

  // It runs the first claude on PATH that is not itself.
  const search =
    'IFS=:; for d in $PATH; do [ -x "$d/claude" ] && ! [ "$d/claude" -ef "$0" ] && exec "$d/claude" "$@"; done';
  box.write('shim/claude', `#!/bin/sh\n${search}\n`, 0o755);
  expect((await claude(['hi'], {}, [WRAPPERS, join(box.home, 'shim')])).replace(OURS, 'ours')).toBe('ours[hi]');
});

test('with no real claude it fails as a missing command does', async (t) => {
  const box = withoutRealAgents(sandbox(t));
  const result = await box.exec(join(WRAPPERS, 'claude'), [], { env: { PATH: `${WRAPPERS}:${box.env.PATH}` } });
  expect(result).toMatchObject({ code: 127, stderr: expect.stringContaining('claude: command not found') });
});

test.for(['bash', 'zsh', 'fish'])(
  'in %s it is found only once there is a claude, and always first',
  async (shell, t) => {
    const prepend = (name) => (shell === 'fish' ? `set -gx PATH ~/${name} $PATH` : `PATH=~/${name}:$PATH`);
    const box = withoutRealAgents(shellBox(t, shell, { rc: prepend('from-rc') }));
    await box.start();
    const outputOf = async (command) => (await box.call('surface.run', { command })).output.trim();
    expect(await outputOf('command -v claude || echo none')).toBe('none');

    for (const folder of ['from-rc', 'later']) {
      box.write(`${folder}/claude`, ECHO.replace('echo', `echo ${folder}`), 0o755);
      await outputOf(prepend('later'));
      expect((await outputOf('claude hi')).replace(OURS, 'ours')).toBe(`ours[hi]${folder}`);
    }
    expect((await outputOf(`sh -c 'echo "$PATH"'`)).split(WRAPPERS)).toHaveLength(2);

    const { surface_id } = await box.call('window.create', {});
    const first = await box.call('surface.run', { surface_id, command: 'claude hi' });
    expect(first.output.trim().replace(OURS, 'ours')).toBe('ours[hi]from-rc');
  },
);

test('a pane that starts claude with no shell gets the hooks too, until the setting is turned off', async (t) => {
  const { box } = open(t);
  await box.start();
  const printed = async () => {
    const { surface_id } = await box.call('window.create', { argv: ['claude', 'hi'], remain_on_exit: true });
    return (await box.waitForText({ surface_id }, '[hi]')).trimStart();
  };
  expect(await printed()).toMatch(/^\[--plugin-dir=/);
  box.write('.config/programa/settings.json', '{"automation": {"claudeCodeIntegration": false}}');
  await box.call('app.reload_config', {});
  expect(await printed()).toMatch(/^\[hi\]/);
});
