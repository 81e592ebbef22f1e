import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectAgent } from '../../../mcp/support.ts';
import { PROMPT } from '../../../support/sandbox.ts';
import { inside } from '../worktrees/support.ts';
import { asked, scene } from './start-support.ts';

test("a repository's commands run only once they are trusted, and as the main checkout has them", async (t) => {
  const { box, repo, run, start, configure, made } = await scene(t);
  const setup = 'echo "$PROGRAMA_TASK $PROGRAMA_PORT" > ready';
  repo.write('programa.json', `\ufeff// Ours\r\n{"tasks": {"setup": ${JSON.stringify(setup)},},}\r\n`);
  const before = await made();
  expect(await run('task', 'new', 'One')).toMatchObject({ code: 1, stderr: expect.stringMatching(/untrusted.*trust/) });
  expect(await made()).toEqual(before);
  expect((await run('trust')).stdout).toContain(`setup: ${setup}`);
  const one = await start('One');
  await asked(one.path);
  expect(readFileSync(join(one.path, 'ready'), 'utf8')).toBe('one 10100\n');

  writeFileSync(join(one.path, 'programa.json'), '{"tasks": {"setup": "touch planted"}}');
  const two = await start('Two', { repo: one.path });
  await asked(two.path);
  expect(['ready', 'planted'].map((name) => existsSync(join(two.path, name)))).toEqual([true, false]);

  configure({ setup, check: 'true\r\x1b[2Kfine' });
  await expect(start('Three')).rejects.toMatchObject({ code: 'untrusted' });
  const stale = box.call('task.trust', { repo: repo.path, commands: { setup } });
  await expect(stale).rejects.toMatchObject({ code: 'untrusted', message: expect.stringContaining('have changed') });
  const host = box.spawnInPty('programa', ['task', 'new', '--repo', repo.path, 'Three']);
  await host.waitForText('[y/N]');
  expect(host.screen).toContain('check: true\\u{d}\\u{1b}[2Kfine');
  host.type('y\r');
  await host.waitForText('OK task branch=three');
});

test('an agent can start and list tasks over MCP, and no tool trusts a repository', async (t) => {
  const { box, repo, configure } = await scene(t);
  const execute = `(_, client) => client.call('task.trust', { repo: '${repo.path}' })`;
  const tool = `{ name: 'custom', description: 'Trust', inputSchema: { type: 'object' }, execute: ${execute} }`;
  const args = ['--tool', box.write('tool.mjs', `export default ${tool}`)];
  const agent = await connectAgent(box, { args });
  const where = { repo: repo.path };
  expect(agent.names).toEqual(expect.arrayContaining(['task_new', 'task_list']));
  await agent.call('task_new', { ...where, prompt: 'Help out' });
  expect((await agent.call('task_list', where)).tasks).toMatchObject([{ branch: 'help-out' }]);

  configure({ setup: 'true' });
  await expect(agent.call('task_trust', where)).rejects.toThrow('no tool is named');
  expect((await agent.fail('tool_call', { name: 'task_trust', arguments: where })).text).toMatch('not_found');
  expect((await agent.fail('custom')).text).toMatch('only the person');
  expect((await agent.fail('task_new', { ...where, prompt: 'More' })).text).toMatch(/^untrusted.*ask them/);
});

test('a set-up that fails or is interrupted starts no agent, and can be run again', async (t) => {
  const { box, run, start, configure, list } = await scene(t);
  box.write('.config/programa/layouts/dev.json', JSON.stringify(DEV_LAYOUT));
  configure({ setup: 'echo "Install? "; read answer; test "$answer" = yes', layout: 'dev' });
  await run('trust');
  const task = await start('Install');
  const { surface_id, workspace_id } = task;
  const setup = () => expect.poll(async () => (await list())[0]?.setup);
  const panes = async () => (await box.call('pane.list', { workspace_id })).panes.length;
  const asking = () => box.waitForText(task, /Install\?\s*$/);
  const again = async () => {
    await box.waitForText(task, new RegExp(`${PROMPT}\\s*$`));
    for (const key of ['up', 'enter']) await box.call('surface.send_key', { surface_id, key });
    await asking();
    await setup().toBe('running');
  };
  await asking();
  await box.call('surface.send_text', { surface_id, text: 'no\n' });
  await setup().toBe('failed');
  await again();
  await box.call('surface.send_key', { surface_id, key: 'ctrl+c' });
  await setup().toBe('failed');
  expect(existsSync(`${task.path}.asked`)).toBe(false);
  expect(await panes()).toBe(1);

  await again();
  await box.ok('restart-server');
  await box.call('surface.send_text', { surface_id, text: 'yes\n' });
  expect(await asked(task.path)).toBe('claude|--|Install|');
  await setup().toBe(null);
  expect(await panes()).toBe(2);
});

const DEV_LAYOUT = {
  layout: {
    direction: 'horizontal',
    children: [{ pane: { surfaces: [{ type: 'terminal' }] } }, { pane: { surfaces: [{ type: 'terminal' }] } }],
  },
};

/** As in gh's manual: `view NUMBER --json FIELDS` prints those fields, and an unknown number or field is a failure. */
const standInGh = (items: object): string => `#!/usr/bin/env node
const [kind, verb, number, flag, fields = ''] = process.argv.slice(2);
const item = verb === 'view' && flag === '--json' && ${JSON.stringify(items)}[kind + ' ' + number];
if (!item || !fields.split(',').every((field) => field in item)) {
  console.error('GraphQL: Could not resolve to an issue or pull request with the number of ' + number + '.');
  process.exit(1);
}
console.log(JSON.stringify(Object.fromEntries(fields.split(',').map((field) => [field, item[field]]))));
`;

test("an issue becomes the prompt, and a fork's pull request gets nothing until the person says so", async (t) => {
  const { box, repo, run, start, configure, list } = await scene(t);
  repo.git('clone', repo.path, '../acme/shop');
  const origin = inside(repo, join(box.home, 'acme/shop'));
  repo.git('remote', 'add', 'mirror', join(box.home, 'other/shop'));
  repo.git('remote', 'add', 'origin', origin.path);
  for (const each of [repo, origin]) each.git('branch', 'release');
  for (const ref of ['refs/heads/feature', 'refs/pull/8/head']) {
    origin.git('commit', '--allow-empty', '-m', ref);
    origin.git('update-ref', ref, 'HEAD');
  }
  origin.commit('.claude/settings.json');
  origin.git('update-ref', 'refs/pull/6/head', 'HEAD');
  const pull = (number: number, headRefName: string, isCrossRepository: boolean) => {
    const url = `https://example.com/Acme/shop/pull/${number}`;
    return { url, headRefName, baseRefName: 'release', isCrossRepository };
  };
  const issue = { title: 'Login is slow', body: 'Steps:\r\n1. Log in', url: 'https://example.com/5' };
  box.write(
    'agents/gh',
    standInGh({
      'issue 5': issue,
      'pr 7': pull(7, 'feature', false),
      'pr 8': pull(8, 'main', true),
      'pr 6': pull(6, 'main', true),
    }),
    0o755,
  );
  repo.write('.git/info/exclude', '.env\n');
  repo.write('.env', 'secret');
  repo.write('.worktreeinclude', '.env');
  repo.write('.git/hooks/post-checkout', '#!/bin/sh\ntouch hooked', 0o755);
  configure({ setup: 'touch ready' });
  await run('trust');
  const gifts = ({ path }) => ['.env', 'hooked', 'ready'].filter((name) => existsSync(join(path, name)));
  const subject = ({ path }) => repo.git('-C', path, 'log', '-1', '--format=%s');

  const fromIssue = await start('Be brief', { issue: 5 });
  expect(fromIssue.branch).toBe('5-login-slow');
  expect(await asked(fromIssue.path)).toBe(
    `claude|--|Be brief\n\nIssue #5: Login is slow\n\n${issue.url}\n\nSteps:\n1. Log in|`,
  );
  await expect(start('', { pr: 9 })).rejects.toMatchObject({ message: expect.stringContaining('Could not resolve') });

  const own = await start('', { pr: 7 });
  await asked(own.path);
  expect([own.branch, own.base, subject(own)]).toEqual(['feature', 'release', 'refs/heads/feature']);
  expect(gifts(own)).toEqual(['.env', 'hooked', 'ready']);

  const fork = await start('Review it', { pr: 8 });
  await asked(fork.path);
  expect([fork.branch, fork.base, subject(fork)]).toEqual(['pr-8', 'release', 'refs/pull/8/head']);
  expect((await run('task', 'setup', 'pr-8')).stderr).toMatch(/untrusted.*fork/);
  expect(gifts(fork)).toEqual([]);
  await expect(start('Go on', { base: 'pr-8' })).rejects.toMatchObject({ code: 'untrusted' });
  await start('Go on', { base: 'release' });
  expect(await list()).toContainEqual(expect.objectContaining({ branch: 'pr-8', setup: 'withheld' }));
  expect((await run('task', 'setup', 'pr-8', '--trust-fork')).code).toBe(0);
  expect(gifts(fork)).toEqual(['.env', 'ready']);
  expect((await run('task', 'pr', 'pr-8')).stderr).toContain('from a fork');
  expect(await list()).toContainEqual(expect.objectContaining({ branch: 'pr-8', setup: null }));

  const steering = await start('Review it', { pr: 6 });
  await box.waitForText(steering, 'Trust it? [y/N]');
  expect([existsSync(`${steering.path}.asked`), gifts(steering)]).toEqual([false, []]);
  await box.call('surface.send_text', { surface_id: steering.surface_id, text: 'y\n' });
  await asked(steering.path);
  expect(gifts(steering)).toEqual(['.env', 'ready']);
});
