import { expect, test } from 'vitest';
import { SHAPE_NAMES } from '../../../../support/repo-shapes.ts';
import { failureOf, filesIn, project } from './support.ts';

test.for(SHAPE_NAMES.filter((shape) => shape !== 'unborn'))(
  '%s: listing, dropping, restoring and landing agree with git',
  async (shape, t) => {
    const { box, main, repo, task, land, listed, configure, expectGone } = await project(t, shape);
    const own = await task('work');
    if (shape === 'submodule') own.git('submodule', 'update', '--init');
    own.commit('Committed', { 'd/committed.txt': 'a\nb\n' });
    own.write('file.txt', 'edited\n');
    own.write('.env', 'secret\n');
    if (shape !== 'mid-merge') main.commit('Meanwhile', { 'd/meanwhile.txt': 'c\n' });
    expect(await listed('work')).toMatchObject({
      ...{ base: main.branch, additions: 3, deletions: 1, ahead: 1, merged: false, conflicts_with: [] },
      behind: Number(main.git('rev-list', '--count', `work..${main.branch}`)),
    });

    const state = () => [filesIn(own.path), own.git('status', '--porcelain'), own.git('rev-parse', 'HEAD')];
    const before = state();
    await box.call('task.drop', { repo, branches: ['work'] });
    await expectGone(own);
    await box.call('task.restore', { repo, branch: 'work' });
    expect(state()).toEqual(before);

    if (shape === 'mid-merge') {
      const conflicted = filesIn(repo);
      expect((await failureOf(land(['work']))).message).toContain('under way');
      expect(filesIn(repo)).toEqual(conflicted);
      main.git('merge', '--abort');
    }
    const seen = {
      submodule: 'test -f lib/file.txt',
      LFS: 'grep -q "row 9" data.csv',
      'clean filter': 'grep -q LOUD loud.up',
    }[shape];
    if (!shape.startsWith('bare')) await configure({ check: `grep -q edited file.txt && ${seen ?? 'true'}` });
    own.git('add', '--all');
    const work = own.git('commit-tree', '-p', 'HEAD', '-m', 'All', own.git('write-tree'));
    own.git('reset', '--quiet');
    const [tip, tree] = [main.git('rev-parse', 'HEAD'), main.git('merge-tree', '--write-tree', 'HEAD', work)];
    expect((await land(['work'])).landed[0].warning).toBeUndefined();
    expect(main.git('log', '-1', '--format=%P %T')).toBe(`${tip} ${tree}`);
    expect([main.git('status', '--porcelain'), filesIn(repo)['file.txt']]).toEqual(['', 'edited\n']);
    await expectGone(own);
    expect(main.origin?.git('log', '--all', '--format=%s') ?? '').not.toContain('Committed');
  },
);
