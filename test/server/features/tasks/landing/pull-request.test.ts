import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shapedRepo } from '../../../../support/repo-shapes.ts';
import { sandbox, which } from '../../../../support/sandbox.ts';
import { failureOf, project } from './support.ts';

const URL = 'https://github.com/pat/project/pull/7';

/** A stand-in that answers `pr view` and `pr create` as gh's manual describes. It reaches no network. */
const GH = `#!/bin/sh
case "$1 $2" in
  "pr view")
    [ -f ~/created ] || { echo 'no pull requests found for branch "a"' >&2; exit 1; }
    echo '{"number":7,"url":"${URL}","state":"OPEN"}' ;;
  "pr create")
    [ -f ~/signed-in ] || { echo 'To get started with GitHub CLI, please run:  gh auth login' >&2; exit 4; }
    printf '%s|' "$@" > ~/created
    echo ${URL} ;;
esac
`;

test("it commits, pushes only the task's branch, and opens one pull request", async (t) => {
  const { box, main, repo, task } = await project(t, 'clone');
  box.write('bin/gh', GH, 0o755);
  const own = await task('a', { work: '' }, { base: 'origin/main' });
  const theirs = main.origin.git('rev-parse', 'main');
  const open = () => box.call('task.pr', { repo, branch: 'a', message: '--Add work\n\nBecause $(it) helps' });
  expect((await failureOf(open())).message).toMatch(/was pushed to origin.*gh auth login/s);
  box.write('signed-in', '');
  expect(await open()).toMatchObject({ url: URL, created: true });
  expect(readFileSync(join(box.home, 'created'), 'utf8')).toBe(
    'pr|create|--base|main|--title|--Add work|--body|Because $(it) helps|',
  );
  own.write('more', '');
  expect(await box.ok('task', 'pr', '--repo', own.path)).toBe(`${URL}\n`);
  expect(main.origin.git('rev-parse', 'a', 'main')).toBe(`${own.git('rev-parse', 'HEAD')}\n${theirs}`);
  expect(own.git('status', '--porcelain')).toBe('');
});

test('without gh it says so, and neither commits nor pushes', async (t) => {
  const box = sandbox(t);
  const main = shapedRepo(t, box, 'clone');
  main.git('worktree', 'add', '../a');
  box.write('a/work', '');
  mkdirSync(join(box.home, 'bin'));
  for (const name of ['git', 'node', 'sh', 'bash']) symlinkSync(which(name), join(box.home, 'bin', name));
  const before = [main.git('for-each-ref'), main.origin.git('for-each-ref')];
  const program = join(box.env.PATH.split(':')[0], 'programa');
  const { stderr } = await box.exec(program, ['task', 'pr', '--repo', 'a'], { env: { PATH: join(box.home, 'bin') } });
  expect(stderr).toContain("needs GitHub's gh");
  expect([main.git('for-each-ref'), main.origin.git('for-each-ref')]).toEqual(before);
});
