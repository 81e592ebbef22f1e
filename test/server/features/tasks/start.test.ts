import { existsSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needs, PROMPT, which } from '../../../support/sandbox.ts';
import { repository } from '../../host/git/support.ts';
import { filesIn } from '../worktrees/support.ts';
import { asked, scene } from './start-support.ts';

const HOSTILE = '--help "it\'s" $(touch made) `id` !! \\n $& {prompt};\n\tnext 日本';

test('a task is a branch, a worktree and an agent in the background, and a shell is left', async (t) => {
  const { box, repo, run, start, list } = await scene(t);
  const { task } = JSON.parse((await run('task', 'new', '--json', 'Fix the flaky login test')).stdout);
  const path = join(box.home, '.programa/worktrees/repo/fix-flaky-login-test');
  expect(task).toMatchObject({ branch: 'fix-flaky-login-test', base: 'main', path, agent: 'claude' });
  expect(await asked(path)).toBe('claude|--|Fix the flaky login test|');
  expect((await box.call('workspace.current')).workspace_ref).toBe('workspace:1');
  await box.call('surface.send_text', { surface_id: task.surface_id, text: '\n' });
  await box.waitForText(task, new RegExp(`agent runs.*\n+${PROMPT}`));
  expect((await box.call('surface.run', { surface_id: task.surface_id, command: 'pwd' })).output.trim()).toBe(path);

  repo.git('branch', 'develop');
  repo.git('worktree', 'add', '../theirs');
  expect(await start('fix flaky login test', { base: 'develop' })).toMatchObject({ branch: 'fix-flaky-login-test-2' });
  expect(await list()).toMatchObject([
    { branch: task.branch, prompt: 'Fix the flaky login test', workspace_id: task.workspace_id, ahead: 0 },
    { branch: 'fix-flaky-login-test-2', base: 'develop' },
    { branch: 'theirs', base: 'main', prompt: null, workspace_id: null },
  ]);
  expect((await box.run('task', 'list')).stdout).toMatch(/^theirs +closed +\+0 -0$/m);
  expect((await run('__complete', 'fish', 'task', 'setup', 'th')).stdout).toBe('theirs\n');
  expect((await box.run('__complete', 'fish', 'task', 'setup', '--repo', repo.path, 'th')).stdout).toBe('theirs\n');
});

test.for(['bash', 'zsh', 'fish', 'dash', 'cat'])('the prompt reaches the agent as text, in %s', async (name, t) => {
  needs(t, name);
  const commands = { plan: ['claude', '--mode', "it's", '{prompt}'], own: ['~/agents/codex', '--ask={prompt}!', ''] };
  const { box, start } = await scene(t, { shell: which(name), settings: { agents: { commands } } });
  box.write('.zshrc', 'cd /');
  box.write('.bashrc', 'cd /');
  const tasks = await Promise.all(['codex', 'plan', 'own'].map((agent) => start(HOSTILE, { agent })));
  expect(await Promise.all(tasks.map(({ path }) => asked(path)))).toEqual([
    `codex|--|${HOSTILE}|`,
    `claude|--mode|it's| ${HOSTILE}|`,
    `codex|--ask=${HOSTILE}!||`,
  ]);
  expect(tasks.flatMap(({ path }) => filesIn(path))).not.toContain('made');
});

test('every terminal of a task has its variables and ports, after a closing and a restore too', async (t) => {
  const { box, repo, run, start } = await scene(t);
  const { tasks } = JSON.parse((await run('task', 'new', '--n', '2', '--json', 'Serve')).stdout);
  const variables = async (target) => {
    const { surface_id } = await box.call('surface.create', { workspace_id: target.workspace_id, cwd: '/' });
    const command = 'echo $PROGRAMA_TASK $PROGRAMA_PORT $PROGRAMA_MAIN_CHECKOUT';
    return (await box.call('surface.run', { surface_id, command })).output.trim();
  };
  expect(await variables(tasks[0])).toBe(`serve-1 10100 ${repo.path}`);
  await box.waitForText(tasks[1], 'agent runs with serve-2');
  await box.call('workspace.close', { workspace_id: tasks[0].workspace_id });
  expect(await variables(await start('Third'))).toBe(`third 10120 ${repo.path}`);
  const reopened = await box.call('worktree.open', { repo: repo.path, branch: 'serve-1' });
  expect(await variables(reopened)).toBe(`serve-1 10100 ${repo.path}`);

  await box.ok('kill-server');
  await box.ok('snapshot', 'restore');
  const command = 'echo $PROGRAMA_TASK $PROGRAMA_PORT';
  expect((await box.call('surface.run', { surface_id: tasks[1].surface_id, command })).output).toMatch('serve-2 10110');
});

test('bad input names its cause, and nothing is made', async (t) => {
  const { box, repo, made } = await scene(t, { settings: { agents: { commands: { gone: ['no-such-tool'] } } } });
  repo.git('branch', 'taken');
  repo.git('init', '../empty');
  const before = await made();
  async function refused(params: object, code: string, message: string | RegExp) {
    const call = box.call('task.new', { repo: repo.path, prompt: 'Go', ...params });
    await expect(call).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
    expect(await made()).toEqual(before);
  }
  await refused({ repo: box.home }, 'not_a_git_repo', 'not in a git repository');
  await refused({ repo: join(box.home, 'empty') }, 'git_command_failed', 'no commit');
  await refused({ prompt: ' \n' }, 'invalid_params', 'needs a prompt');
  await refused({ prompt: 'x'.repeat(200_000) }, 'invalid_params', '127 KiB');
  await refused({ branch: 'taken' }, 'already_exists', 'taken exists');
  await refused({ branch: '--force' }, 'invalid_params', 'not a valid branch');
  await refused({ base: 'nowhere' }, 'git_command_failed', '"nowhere" names no commit');
  await refused(
    { agent: 'constructor' },
    'invalid_params',
    'no such agent: constructor. There are: claude, codex, gone',
  );
  await refused({ agent: 'gemini' }, 'unavailable', 'no such program: gemini');
  await refused({ agent: 'gone' }, 'unavailable', 'no such program: no-such-tool');
  for (const [text, message] of [
    ['{\n"tasks": {', 'programa.json: line 2'],
    ['{"tasks": {\n\n"chek": "x"}}', 'line 3: tasks.chek: unknown'],
    ['{"tasks": {"setup": ["a"]}}', 'tasks.setup'],
  ] as const) {
    repo.write('programa.json', text);
    await refused({}, 'invalid_state', message);
  }
  repo.write('programa.json', '{"tasks": {"layout": "absent"}}');
  await refused({}, 'layout_not_found', 'absent');
  rmSync(join(repo.path, 'programa.json'));
  repo.write('.git/hooks/post-checkout', '#!/bin/sh\necho no network >&2; exit 3', 0o755);
  await refused({}, 'git_command_failed', 'post-checkout hook failed: no network');
});

test('ignored files that .worktreeinclude names are copied, and nothing else', async (t) => {
  const { box, repo, start } = await scene(t);
  repo.git('branch', 'old');
  repo.write('.gitignore', '.env*\nlocal/\n*.log\n:odd\n');
  repo.git('add', '.');
  repo.git('commit', '-m', 'Ignore');
  for (const name of ['.env', 'web/.env', '.env.prod', 'local/deep/é y', 'run.log', 'notes.txt', ':odd'])
    repo.write(name, name, 0o600);
  symlinkSync('deep', join(repo.path, 'local/link'));
  const patterns = '# Secrets\r\n.env*\r\n!.env.prod\r\nlocal/\r\nnotes.txt\r\n:odd';
  for (const encoding of ['utf8', 'utf16le'] as const) {
    repo.write('.worktreeinclude', Buffer.from(`\ufeff${patterns}`, encoding));
    const { path } = await start('Copy');
    const own = ['.git', '.gitignore', 'file.txt'];
    const names = filesIn(path).filter((name) => !own.includes(name) && !name.startsWith('local/link/'));
    expect(names).toEqual(['.env', ':odd', 'local/deep/é y', 'local/link', 'web/.env']);
    expect(statSync(join(path, '.env')).mode & 0o777).toBe(0o600);
    expect(readlinkSync(join(path, 'local/link'))).toBe('deep');
  }
  const { task, warning } = await box.call('task.new', { repo: repo.path, prompt: 'Old', base: 'old' });
  expect(warning).toMatch('does not ignore');
  expect(filesIn(task.path)).toEqual(['.git', 'file.txt']);
});

test('submodules arrive as in the main checkout, with no need of their remotes', async (t) => {
  const { box, repo, start } = await scene(t);
  const [inner, library] = [repository(box, 'inner'), repository(box, 'library')];
  const submodule = (of: typeof repo, ...args: string[]) =>
    of.git('-c', 'protocol.file.allow=always', 'submodule', ...args);
  submodule(library, 'add', inner.path, 'inner');
  library.git('commit', '-m', 'Add inner');
  for (const folder of ['lib/used', 'unused']) submodule(repo, 'add', '--name', `a=${folder}`, library.path, folder);
  repo.git('commit', '-m', 'Add libraries');
  submodule(repo, 'update', '--init', '--recursive');
  submodule(repo, 'deinit', 'unused');
  for (const { path } of [inner, library]) rmSync(path, { recursive: true });

  const { path } = await start('Use them');
  expect(filesIn(path)).toEqual(
    filesIn(repo.path)
      .filter((name) => !name.startsWith('.git/'))
      .concat('.git')
      .sort(),
  );
  expect(existsSync(join(path, 'lib/used/inner/file.txt'))).toBe(true);
  expect(repo.git('-C', path, 'status', '--short')).toBe('');
  expect(repo.git('-C', join(path, 'lib/used'), 'remote', 'get-url', 'origin')).toBe(library.path);
  expect(await box.call('worktree.remove', { repo: path, path })).toMatchObject({ removed: true });
});

test('LFS files arrive whole', async (t) => {
  needs(t, 'git-lfs');
  const { repo, start } = await scene(t);
  repo.git('lfs', 'install');
  repo.git('lfs', 'track', '*.bin');
  repo.write('large.bin', 'the real content');
  repo.git('add', '.');
  repo.git('commit', '-m', 'Add a large file');
  expect(repo.git('show', 'HEAD:large.bin')).toMatch('oid sha256');
  expect(readFileSync(join((await start('Read it')).path, 'large.bin'), 'utf8')).toBe('the real content');
});
