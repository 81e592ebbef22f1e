import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keyLabel } from '../src/tui/core/components/key-hints.tsx';
import { allActions } from '../src/tui/features.ts';
import { checkCommandLine } from './cli/support.ts';
import { repository } from './server/host/git/support.ts';
import { needs, PROMPT, ROOT, type Sandbox, sandbox } from './support/sandbox.ts';
import { twoMachines } from './support/sshd.ts';

const GUIDES = readdirSync(join(ROOT, 'docs/guides')).map((name) => `docs/guides/${name}`);
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const blocksOf = (page: string, language: string) =>
  [...read(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)].flatMap(([, tag, code]) => (tag === language ? code : []));

/** What a person presses when a command waits for them. */
const ANSWERS = [
  [/C-b \?/, ['C-b', 'd']],
  [/^ Inbox /, ['Escape']],
  [/\[y\/N\] *\s*$/, ['y', 'Enter']],
] as const;

/** Runs each command at a terminal, and expects it to succeed and to print what the comments under it promise. */
async function run(box: Sandbox, script: string, cwd: string): Promise<void> {
  const host = box.spawnInPty('bash', ['-ec', `cd "$0"\n${script}`, cwd]);
  let code: number | undefined;
  void host.exitCode.then((given) => {
    code = given;
  });
  const waiting = () => ANSWERS.find(([shown]) => shown.test(host.screen));
  while (code === undefined) {
    await expect.poll(() => code ?? waiting() ?? host.screen, { timeout: 80_000 }).not.toBeTypeOf('string');
    const [shown, keys] = (code === undefined && waiting()) || [];
    if (!keys) continue;
    host.press(...keys);
    await host.waitFor('the answer to be taken', (screen) => !shown.test(screen));
  }
  expect(code, host.screen).toBe(0);
  for (const [, promised] of script.matchAll(/^# (.*)/gm)) expect(host.rows).toContain(promised);
}

test.for(GUIDES.filter((page) => blocksOf(page, 'sh').length > 0))('the commands of %s work', async (page, t) => {
  const script = blocksOf(page, 'sh').join('');
  if (script.includes('npm ')) needs(t, 'npm');
  const { here: box, there } = script.includes('devbox') ? await twoMachines(t) : { here: sandbox(t), there: null };
  await there?.start();
  box.env.PATH = `${box.home}/bin:${box.env.PATH}`;
  // Each task has some work from its first moment. The real agents follow the first guide in `agents/demo.test.ts`.
  box.write('bin/claude', '#!/bin/sh\n', 0o755);
  box.write('.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
  box.write('.tmux.conf', 'set -g prefix C-b\nbind | split-window -h\n');
  const repo = repository(box, 'shop');
  repo.write('.git/hooks/post-checkout', '#!/bin/sh\ngit branch --show-current > work.txt\n', 0o755);
  await box.ok('new', '-d', '-s', 'shop', '-c', repo.path);
  await box.waitForText({}, PROMPT);
  await run(box, script, repo.path);

  for (const settings of blocksOf(page, 'jsonc')) {
    box.write('.config/programa/settings.json', settings);
    expect(await box.call('app.reload_config', {})).toMatchObject({ warnings: [] });
  }
});

test("the README's commands install programa, and open it", { timeout: 240_000 }, async (t) => {
  needs(t, 'npm');
  const box = sandbox(t);
  const npmSetting = (name: string) => execFileSync('npm', ['config', 'get', name], { encoding: 'utf8' }).trim();
  const [, ...others] = box.env.PATH.split(':');
  Object.assign(box.env, {
    PATH: [join(box.home, 'global/bin'), ...others].join(':'),
    npm_config_prefix: join(box.home, 'global'),
    // The dependencies come from wherever this checkout got its own.
    ...Object.fromEntries(['cache', 'registry', 'userconfig'].map((name) => [`npm_config_${name}`, npmSetting(name)])),
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => /_proxy$|^NODE_EXTRA_CA_CERTS$/i.test(name))),
    ...{ npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_update_notifier: 'false' },
  });
  const clone = join(box.home, 'clone');
  await box.exec('sh', ['-ec', 'mkdir "$0"; cp -pR bin dist docs scripts shell skills src *.json *.md "$0"', clone], {
    cwd: ROOT,
  });
  await box.exec('ln', ['-s', join(ROOT, 'node_modules'), clone]);
  await run(box, blocksOf('README.md', 'sh').join(''), clone);
  expect(JSON.parse(await box.ok('--json', '-v')).path).toContain('global/lib/node_modules/programa');
  expect(await box.ok('ls')).toMatch(/: 1 workspace\n$/);
});

test.for(['README.md', ...GUIDES])('the commands and keys in the sentences of %s exist', (page) => {
  const keys = allActions().flatMap((action) => action.keys.map((key) => `C-b ${keyLabel(key, true)}`));
  const prose = read(page).replace(/```.*?```/gs, '');
  const spans = [...prose.matchAll(/`(.*?)`/gs)].map(([, span]) => span);
  expect(spans.filter((span) => span.startsWith('C-b ') && !keys.includes(span))).toEqual([]);
  for (const span of spans) if (/^programa (?!help)\w+ ./.test(span)) checkCommandLine(span.slice('programa '.length));
  const titles = allActions().flatMap(({ title }) => title);
  for (const [, title] of prose.matchAll(/choose\s+"(.*?)"/gs))
    expect(titles.join('\n')).toContain(title.replace(/\s+/g, ' '));
});

test('the guides together are under 8,000 words', () => {
  expect(GUIDES.map(read).join(' ').split(/\s+/).length).toBeLessThan(8000);
});
