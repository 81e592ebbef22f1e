import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { readStatus } from '../../../../src/server/features/branches/status.ts';
import { defaultBranches } from '../../../../src/server/host/git/branches.ts';
import { Git } from '../../../../src/server/host/git/run.ts';
import { SHAPE_NAMES, shapedRepo } from '../../../support/repo-shapes.ts';
import { sandbox } from '../../../support/sandbox.ts';

test.for(SHAPE_NAMES)('%s: the branch, its changes and the default branch are as git has them', async (shape, t) => {
  const box = sandbox(t);
  vi.stubEnv('HOME', box.home);
  vi.stubEnv('XDG_CONFIG_HOME', undefined);
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  t.onTestFinished(() => void vi.unstubAllEnvs());
  const repo = shapedRepo(t, box, shape);
  expect(repo.git('status', '--porcelain')).toBe(shape === 'mid-merge' ? 'AA both.txt' : '');
  expect(await readStatus(await Git.open(repo.path))).toMatchObject({
    branch: repo.branch,
    dirty: shape === 'mid-merge',
  });
  if (shape === 'unborn') return;

  const linked = join(box.home, 'linked');
  repo.git('worktree', 'add', '-b', 'work', linked);
  const expected = [`refs/heads/${repo.branch}`, ...(repo.origin ? [`refs/remotes/origin/${repo.branch}`] : [])];
  expect(await defaultBranches(await Git.open(linked))).toEqual(expected);
});
