import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needs, PROMPT, sandbox, which } from '../../../support/sandbox.ts';
import { repository } from '../../host/git/support.ts';

const on = (branch, dirty = false) => ({ git_branch: { branch, dirty } });
const WITNESS_GH = `case $PWD in */witness*) echo >> .git/asked; echo 'no pull requests found' >&2; exit 1; esac`;

/** A server whose git notes each call, and whose gh is a script. */
async function scene(t, { gh = 'exit 1', shell = 'bash', settings = {} } = {}) {
  needs(t, 'git', shell);
  const box = sandbox(t, { shell: which(shell), settings, env: { PS1: PROMPT } });
  box.write(
    'bin/git',
    `#!/bin/sh\ncase $PWD in */witness*) ;; *) echo "git $1" >> ~/calls; esac\nexec ${which('git')} "$@"\n`,
    0o755,
  );
  box.write('bin/gh', `#!/bin/sh\n${WITNESS_GH}\necho "gh $1" >> ~/calls\n${gh}\n`, 0o755);
  box.write('calls', '');
  box.env.PATH = `${box.home}/bin:${box.env.PATH}`;
  const repo = repository(box, 'repo');
  await box.start();
  const calls = (start = 'g') =>
    readFileSync(join(box.home, 'calls'), 'utf8')
      .split('\n')
      .filter((line) => line.startsWith(start));
  const row = () => box.call('workspace.sidebar_state', {});
  const shows = (fields) => expect.poll(row).toMatchObject(fields);
  const type = (line) => box.call('surface.send_text', { text: `${line}\n` });
  let witnesses = 0;
  /** A later change in another repository takes the same rests and queues, so whatever was due here runs first. */
  const witnessChange = async (untilGh: boolean) => {
    const witness = repository(box, `witness${++witnesses}`);
    if (untilGh) witness.git('remote', 'add', 'origin', '../nowhere');
    const { workspace_id } = await box.call('workspace.create', { cwd: witness.path, argv: ['cat'] });
    const sees = (fields) =>
      expect.poll(() => box.call('workspace.sidebar_state', { workspace_id })).toMatchObject(fields);
    const asked = (count) =>
      expect.poll(() => readFileSync(join(witness.path, '.git/asked'), 'utf8')).toHaveLength(count);
    await sees(on('main'));
    witness.write('file.txt', 'changed');
    await sees(on('main', true));
    if (!untilGh) return;
    await asked(1);
    witness.git('switch', '-c', 'next');
    await asked(2);
  };
  /** Waits until neither program has anything left to do. */
  const untilQuiet = async ({ gh = false } = {}) => {
    const before = calls().length;
    await witnessChange(gh);
    if (calls().length > before) await untilQuiet();
  };
  return { box, repo, calls, row, shows, type, untilQuiet };
}

test.for(['bash', 'dash'])('the branch follows what is done in %s', async (shell, t) => {
  const { box, repo, shows, type } = await scene(t, { shell });
  repo.write('deep/.keep', '');
  repo.git('add', '.');
  repo.git('commit', '-m', 'Second');
  await type('cd repo/deep');
  await shows({ cwd: `${repo.path}/deep`, ...on('main') });
  await type('echo more > .keep');
  await shows(on('main', true));
  await type('git checkout -q . && git checkout -q --detach');
  await shows(on(repo.git('rev-parse', '--short=7', 'HEAD')));
  await type('mkdir ~/new && cd ~/new');
  await shows({ git_branch: null });
  await type('git init -q -b trunk');
  await shows(on('trunk'));
  expect((await box.call('workspace.list')).workspaces[0].branch).toBe('trunk');
});

test('changes made elsewhere show without a key being pressed, in a linked work tree too', async (t) => {
  const { repo, shows, type, untilQuiet } = await scene(t);
  repo.git('worktree', 'add', '../linked', '-b', 'side');
  await type('cd linked');
  await shows(on('side'));
  await untilQuiet();
  repo.git('-C', '../linked', 'switch', '-c', 'fix/login');
  await shows(on('fix/login'));
  repo.write('../linked/file.txt', 'changed');
  await shows(on('fix/login', true));
});

test('git never runs outside a repository or at rest, and once for many panes', async (t) => {
  const { box, repo, calls, shows, type, untilQuiet } = await scene(t);
  await type('echo $((6 * 7))');
  await box.waitForText({}, '42');
  await untilQuiet();
  expect(calls()).toEqual([]);

  for (let tab = 0; tab < 6; tab++) await box.call('surface.create', { cwd: repo.path, argv: ['cat'] });
  await shows(on('main'));
  await untilQuiet();
  const before = calls('git status').length;
  repo.git('symbolic-ref', 'HEAD', 'refs/heads/unborn');
  await shows(on('unborn', true));
  await untilQuiet();
  expect(calls('git status').length - before).toBe(1);
  expect(calls('gh')).toEqual([]);
});

test("entering a directory runs none of its configuration's programs", async (t) => {
  const { box, repo, shows, type } = await scene(t);
  const program = box.write('program', '#!/bin/sh\ntouch ~/marker\n', 0o755);
  repo.git('config', 'core.fsmonitor', program);
  repo.git('config', 'filter.odd.clean', program);
  repo.write('.git/info/attributes', '* filter=odd\n');
  repo.write('file.txt', 'two\n');
  await type('cd repo');
  await shows(on('main', true));
  expect(existsSync(join(box.home, 'marker'))).toBe(false);
});

test('a report wins over what was found, until the branch changes', async (t) => {
  const { box, repo, row, shows, type } = await scene(t);
  await type('cd repo');
  await shows(on('main'));
  await box.call('surface.report_git_branch', { surface_id: 'surface:1', branch: 'told' });
  await box.call('surface.report_pr', { surface_id: 'surface:1', number: 1, url: 'https://example.com/1' });
  expect(await row()).toMatchObject(on('told'));
  repo.git('switch', '-c', 'next');
  await shows({ ...on('next'), pull_request: null });
});

const ANSWER = {
  number: 412,
  url: 'https://example.com/pull/412',
  state: 'OPEN',
  headRefName: 'main',
  statusCheckRollup: [{ conclusion: 'SUCCESS' }, { conclusion: '' }, { state: 'SUCCESS' }],
};
const GH = `grep -q main .git/HEAD && echo '${JSON.stringify(ANSWER)}' || { echo 'no pull requests found' >&2; exit 1; }`;

test('a pull request comes from gh, which is asked again only for another branch', async (t) => {
  const { repo, calls, shows, type, untilQuiet } = await scene(t, { gh: GH });
  repo.git('remote', 'add', 'origin', '../nowhere');
  await type('cd repo');
  await shows({ pull_request: { number: 412, url: ANSWER.url, state: 'open', branch: 'main', checks: 'pending' } });
  await type('touch new');
  await shows(on('main', true));
  await untilQuiet({ gh: true });
  expect(calls('gh')).toHaveLength(1);
  await type('git switch -c next');
  await shows({ ...on('next', true), pull_request: null });
  await expect.poll(() => calls('gh')).toHaveLength(2);
  await type('git switch main');
  await shows({ pull_request: { number: 412 } });
});

test.for([
  ['fails', { gh: 'echo "not signed in" >&2; exit 4' }, 1],
  ['prints nonsense', { gh: 'echo "{"' }, 1],
  ['is turned off', { gh: GH, settings: { automation: { pullRequestLookup: false } } }, 0],
])('a gh that %s is left alone', async ([, options, count], t) => {
  const { box, repo, calls, row, shows, type, untilQuiet } = await scene(t, options);
  repo.git('remote', 'add', 'origin', '../nowhere');
  await type('cd repo');
  await shows(on('main'));
  await untilQuiet();
  await type('git switch -c next');
  await shows(on('next'));
  await untilQuiet({ gh: count > 0 });
  expect(calls('gh')).toHaveLength(count);
  expect((await row()).pull_request).toBeNull();
  expect((await box.call('notification.list')).notifications).toEqual([]);
});
