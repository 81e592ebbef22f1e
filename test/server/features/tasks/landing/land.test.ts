import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkoutAt } from '../../../../support/repo-shapes.ts';
import { isRunning, needs } from '../../../../support/sandbox.ts';
import { failureOf, filesIn, project } from './support.ts';

test('each strategy gives the history that its name says, as the person, and leaves nothing behind', async (t) => {
  const { box, main, repo, task, expectGone } = await project(t);
  const tasks = [await task('squash'), await task('rebase'), await task('merge')];
  for (const each of tasks) {
    const { branch } = each;
    each.commit(`Begin ${branch}`, { [`${branch}-1.txt`]: '1\n' });
    each.write(`${branch}-2.txt`, '2\n');
    expect(await box.ok('task', 'land', branch, `--${branch}`, '--repo', repo, '-m', `#1 by ${branch}`)).toBe(
      `OK landed branch=${branch} base=main commit=${main.git('rev-parse', 'main')}\n`,
    );
    await expectGone(each);
  }
  expect(main.git('log', '--first-parent', '-4', '--format=%s, %cn').split('\n')).toEqual(
    ['#1 by merge', '#1 by rebase', 'Begin rebase', '#1 by squash'].map((subject) => `${subject}, Pat Person`),
  );
  expect(main.git('log', '-2', '--format=%s', 'main^2')).toBe('#1 by merge\nBegin merge');
  expect(Object.keys(filesIn(repo)).filter((name) => /-\d/.test(name))).toHaveLength(6);
  expect(main.git('status', '--porcelain')).toBe('');
});

test('a queue goes on past a conflict and a check that fails only on the merged result', async (t) => {
  const { box, main, repo, task, configure, listed } = await project(t);
  await configure({
    check: `pwd >> ~/places; test -f node_modules/dep && ! { test -f a && test -f c && echo "a and c" ; }`,
  });
  const needed = { 'node_modules/dep': '' };
  const a = await task('a', { ...needed, a: '', 'file.txt': 'from a\n' });
  const b = await task('b', { ...needed, 'file.txt': 'from b\n' });
  await task('c', { ...needed, c: '' });
  await task('d', { ...needed, other: '' });
  const { code, stdout, stderr } = await box.run('task', 'land', 'a', 'b', 'c', 'd', '--repo', repo, '--json');
  expect(code).toBe(1);
  expect(JSON.parse(stderr).error).toMatchObject({
    code: 'conflict',
    message: expect.stringMatching(/^b conflicts with main in file.txt\n.*check failed on c.*\na and c$/),
  });
  expect(JSON.parse(stdout)).toMatchObject({
    landed: [{ branch: 'a' }, { branch: 'd' }],
    failed: [
      { branch: 'b', code: 'conflict', files: ['file.txt'] },
      { branch: 'c', code: 'check_failed', output: 'a and c' },
    ],
  });
  expect(main.git('log', '-3', '--format=%s')).toBe('d\na\nSecond');
  expect(b.git('status', '--porcelain')).toBe('');
  expect(await listed('b')).toMatchObject({ conflicts_with: ['main'], check: null });
  expect(await listed('c')).toMatchObject({ conflicts_with: [], check: 'failed' });
  const places = readFileSync(join(box.home, 'places'), 'utf8').trim().split('\n');
  expect(places).toHaveLength(3);
  for (const place of places)
    expect([place === a.path, place === repo, existsSync(place)]).toEqual([false, false, false]);
});

test("work in the base's checkout is named if it is in the way, and otherwise stays as it is", async (t) => {
  const { main, repo, task, land } = await project(t);
  main.git('config', 'merge.autoStash', 'true');
  const own = await task('a', { 'file.txt': 'new\n', 'added.txt': 'new\n', 'd/inside.txt': 'new\n', '.env': 'new\n' });
  own.git('add', '--force', '.env');
  const before = main.git('rev-parse', 'main');
  const refused = async (...files: string[]) => {
    const there = filesIn(repo);
    expect(await failureOf(land(['a']))).toMatchObject({ code: 'worktree_dirty', data: { files } });
    expect([main.git('rev-parse', 'main'), main.git('stash', 'list'), filesIn(repo)]).toEqual([before, '', there]);
  };
  main.write('file.txt', 'mine\n');
  main.write('added.txt', 'mine\n');
  rmSync(join(repo, 'd/inside.txt'));
  await refused('d/inside.txt', 'file.txt', 'added.txt');
  main.git('checkout', '.');
  main.git('clean', '-f');
  main.write('.env', 'mine\n');
  await refused('.env');

  rmSync(join(repo, '.env'));
  main.write('e/outside.txt', 'mine\n');
  main.write('staged.txt', 'mine\n');
  main.git('add', 'staged.txt');
  await land(['a']);
  expect(main.git('status', '--porcelain')).toBe(' M e/outside.txt\nA  staged.txt');
  expect(filesIn(repo)).toMatchObject({ 'file.txt': 'new\n', 'e/outside.txt': 'mine\n' });
});

test('a base that cannot move keeps its files, and one that is not checked out moves alone', async (t) => {
  const { main, repo, task, land } = await project(t);
  await task('a', { 'file.txt': 'new\n' });
  const lock = main.write('.git/refs/heads/main.lock', '');
  expect((await failureOf(land(['a']))).message).toContain('main.lock');
  expect(main.git('status', '--porcelain')).toBe('');
  rmSync(lock);
  main.git('bisect', 'start', 'main', 'main^');
  expect((await failureOf(land(['a']))).message).toContain('under way');
  main.git('bisect', 'reset');
  main.git('switch', '-c', 'elsewhere');
  await land(['a']);
  expect([main.git('show', 'main:file.txt'), filesIn(repo)['file.txt']]).toEqual(['new', 'one\n']);
});

test("the person's hooks and signing apply, and a hook that refuses leaves the task as it was", async (t) => {
  needs(t, 'ssh-keygen');
  const { box, main, task, land, hook } = await project(t);
  const own = await task('a', { staged: '', unstaged: '', 'node_modules/lint': '' });
  own.git('add', 'staged');
  hook('pre-commit', 'echo "no tabs, please" >&2; exit 1');
  expect(await failureOf(land(['a']))).toMatchObject({
    code: 'git_command_failed',
    data: { output: 'no tabs, please' },
  });
  expect(own.git('status', '--porcelain')).toBe('A  staged\n?? unstaged');

  hook('pre-commit', 'test -f node_modules/lint && echo linted');
  hook('commit-msg', 'grep -q Hooked "$1" || printf "\\nHooked: yes\\n" >> "$1"');
  await box.exec('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', 'key']);
  const settings = { 'gpg.format': 'ssh', 'user.signingKey': join(box.home, 'key'), 'commit.gpgSign': 'true' };
  for (const setting of Object.entries(settings)) main.git('config', ...setting);
  expect((await land(['a'])).landed[0].output).toBe('linted\nlinted');
  expect(main.git('cat-file', 'commit', 'main')).toMatch(/BEGIN SSH SIGNATURE.*Hooked: yes/s);
});

test('a check can be watched and cancelled, with all that it started', async (t) => {
  const { box, main, task, land, configure, listed } = await project(t);
  await configure({ check: 'sleep 600 & echo "pid $!"; wait' });
  await task('a', { a: '' });
  await task('b', { b: '' });
  const before = main.git('rev-parse', 'main');
  const failure = failureOf(land(['a', 'b']));
  const jobs = async () => (await box.call('task.progress', {})).jobs;
  await expect
    .poll(jobs)
    .toMatchObject([{ step: 'Checking', output: expect.stringMatching(/pid \d/) }, { step: 'Queued' }]);
  expect(await listed('a')).toMatchObject({ check: 'running' });
  expect(await failureOf(land(['a']))).toMatchObject({ code: 'worktree_busy' });
  const pid = Number(/pid (\d+)/.exec((await jobs())[0].output)[1]);
  expect(await box.call('task.cancel', {})).toEqual({ cancelled: ['a', 'b'] });
  expect(await failure).toMatchObject({ code: 'cancelled' });
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect([main.git('rev-parse', 'main'), await jobs()]).toEqual([before, []]);
});

test('a base that moves during the check is checked again, and work that is added meanwhile keeps the task', async (t) => {
  const { box, main, repo, task, land, configure } = await project(t);
  const own = await task('a', { a: '' });
  const meddle = `git -C ${repo} commit -q --allow-empty -m Meanwhile; echo late > ${own.path}/late`;
  await configure({ check: `test -f ~/checks || { ${meddle}; }; echo >> ~/checks` });
  expect((await land(['a'])).landed[0].warning).toBe('a has landed, but is still there: it has uncommitted changes');
  expect(main.git('log', '-2', '--format=%s')).toBe('a\nMeanwhile');
  expect([readFileSync(join(box.home, 'checks'), 'utf8'), filesIn(own.path).late]).toEqual(['\n\n', 'late\n']);
});

test('a conflict and a failed check go to the agent, which must be at rest', async (t) => {
  const { box, main, repo, task, land, agentIn, configure, listed } = await project(t);
  await configure({ check: 'grep -q both file.txt || { echo "expected both"; exit 1; }' });
  const own = await task('a', { 'file.txt': 'task\n' });
  const fix = () => box.call('task.fix', { repo, branch: 'a' });
  expect((await failureOf(fix())).message).toBe('a has no conflict or failed check to hand over');
  main.commit('Base', { 'file.txt': 'base\n' });
  expect((await failureOf(fix())).message).toContain('has no agent');
  const agent = await agentIn(own);
  await agent.report('working');
  expect(await failureOf(land(['a']))).toMatchObject({ code: 'worktree_busy' });
  expect(own.git('status', '--porcelain')).toBe(' M file.txt');
  await agent.report('idle');

  await fix();
  await expect.poll(() => agent.submitted).toEqual([expect.stringContaining('conflicts in file.txt')]);
  expect(filesIn(own.path)['file.txt']).toMatch(/^<<<<<<< .*task.*base/s);
  expect(await listed('a')).toMatchObject({ conflicts_with: ['main'] });
  expect(await failureOf(land(['a']))).toMatchObject({ code: 'conflict', data: { files: ['file.txt'] } });

  own.write('file.txt', 'neither\n');
  expect(await listed('a')).toMatchObject({ conflicts_with: [] });
  expect(await failureOf(land(['a']))).toMatchObject({ code: 'check_failed' });
  await fix();
  await expect.poll(() => agent.submitted[1]).toContain('last lines were:\n\nexpected both');
  own.write('file.txt', 'both\n');
  await land(['a']);
  expect(main.git('show', 'main:file.txt')).toBe('both');
});

test('sync commits only what is in the way, and a rebase never loses what a merge commit holds', async (t) => {
  const { box, main, repo, task, land } = await project(t);
  const own = await task('a', { loose: '' });
  own.commit('Own', { own: '' });
  main.commit('Base', { base: '' });
  expect((await box.exec('programa', ['task', 'sync'], { cwd: join(own.path, 'd') })).stdout).toContain('commits=1');
  expect([own.git('status', '--porcelain'), own.git('rev-parse', 'HEAD^2')]).toEqual([
    '?? loose',
    main.git('rev-parse', 'main'),
  ]);
  expect(await box.call('task.sync', { repo, branch: 'a' })).toMatchObject({ commits: 0 });
  own.git('add', 'loose');
  own.git('commit', '--amend', '--no-edit');
  expect((await failureOf(land(['a'], { strategy: 'rebase' }))).message).toContain('a rebase could lose');
});

test('any linked worktree lands, and tasks that were stacked on it follow its base', async (t) => {
  const { box, main, task, land, listed } = await project(t);
  main.git('worktree', 'add', '--detach', '../loose');
  box.write('loose/from-loose', '');
  await land([join(box.home, 'loose')]);
  expect(main.git('ls-files', 'from-loose')).toBe('from-loose');

  main.git('branch', 'develop');
  (await task('lower', {}, { base: 'develop' })).commit('Lower', { lower: '' });
  await task('upper', { upper: '' }, { base: 'lower' });
  await land(['lower']);
  expect(await listed('upper')).toMatchObject({ base: 'develop', conflicts_with: [] });

  main.git('branch', '-m', 'develop', 'next');
  expect((await failureOf(land(['upper']))).message).toContain('has lost its base, develop');
  main.git('config', 'branch.upper.programaBase', 'refs/heads/next');
  expect((await land(['upper'])).landed).toMatchObject([{ base: 'next' }]);
});

test('bad requests say why, and change nothing', async (t) => {
  const { box, main, repo, task, land } = await project(t, 'behind origin');
  const own = await task('a');
  await task('ahead', { x: '' }, { base: 'origin/main' });
  await task('theirs-too', { x: '' }, { base: 'origin/theirs' });
  const before = main.git('for-each-ref');
  const why = async (...args: string[]) => (await box.run('task', 'land', '--repo', repo, ...args)).stderr;
  expect(await why()).toContain('is the main checkout');
  expect(await why('a', 'nope')).toContain('has no task nope');
  expect(await why('a')).toContain('nothing to land');
  expect(await why('a', '--merge', '--rebase')).toContain('only one of');
  expect(await why('ahead')).toContain('pull those first');
  expect(await why('theirs-too')).toContain('no local branch');
  own.git('init', 'inner');
  own.write('inner/file', '');
  expect(await why('a')).toContain('another repository in inner/');
  main.write('programa.json', '{ "tasks": { "check": "true" } }');
  expect(await failureOf(land(['a']))).toMatchObject({ code: 'untrusted' });
  expect(main.git('for-each-ref')).toBe(before);
  // A drop has no command to run, and so none to ask about.
  await box.ok('task', 'drop', 'ahead', '--repo', repo);
});

test('a task that takes the check away does not let the rest of its queue land unchecked', async (t) => {
  const { main, task, configure, land } = await project(t);
  await configure({ check: 'test ! -f bad' });
  main.git('add', '--force', 'programa.json');
  main.git('commit', '-m', 'Check');
  (await task('a')).git('rm', 'programa.json');
  await task('b', { bad: '' });
  const { data } = await failureOf(land(['a', 'b']));
  expect(data).toMatchObject({ landed: [{ branch: 'a' }], failed: [{ branch: 'b', code: 'check_failed' }] });
});

test('a task that has switched branches neither lands nor is dropped until that branch has a base', async (t) => {
  const { box, main, repo, land } = await project(t, 'plain', { settings: { 'agents.commands': { quiet: ['true'] } } });
  main.git('branch', 'develop');
  const { task } = await box.call('task.new', { repo, branch: 'a', base: 'develop', agent: 'quiet' });
  const own = checkoutAt(box, task.path);
  own.git('switch', '-c', 'other');
  own.write('work', '');
  const advice = 'switched to other: git config branch.other.programaBase refs/heads/develop';
  for (const call of [() => land(['other']), () => box.call('task.drop', { repo, branches: ['other'] })])
    expect((await failureOf(call())).message).toContain(advice);
  own.git('config', 'branch.other.programaBase', 'refs/heads/develop');
  expect(await land(['other'])).toMatchObject({ landed: [{ base: 'develop' }] });
});
