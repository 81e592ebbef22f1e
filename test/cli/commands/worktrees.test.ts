import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from '../../server/host/git/support.ts';
import { sandbox } from '../../support/sandbox.ts';

async function scene(t) {
  const box = sandbox(t);
  // A stand-in, ahead of any real agent on PATH.
  box.write(
    'agents/codex',
    '#!/bin/sh\nfor word; do case $word in --config=*) shift ;; esac; done\nprintf "%s|" "$@" > asked.tmp && mv asked.tmp asked\nexec cat\n',
    0o755,
  );
  box.env.PATH = `${box.home}/agents:${box.env.PATH}`;
  await box.start();
  const repo = repository(box, 'repo');
  const run = async (...args) => {
    const { stdout, stderr } = await box.exec('programa', args, { cwd: repo.path });
    return (stdout + stderr).replaceAll(box.home, '~').trimEnd();
  };
  return { box, repo, run };
}

test('worktrees are created, listed, opened, cleaned and removed', async (t) => {
  const { box, repo, run } = await scene(t);
  const line = 'OK worktree workspace=workspace:2 path=~/.programa/worktrees/repo/fix-a branch=fix/a';
  expect(await run('worktree', 'create', 'fix/a', '--focus')).toBe(line);
  expect((await box.call('workspace.current')).workspace_ref).toBe('workspace:2');
  expect(await run('worktree', 'remove', 'fix/a', '--dry-run')).toMatch(
    /^Would delete ~\/.programa\/worktrees\/repo\/fix-a\nWould end surface:2 {2}"/,
  );
  expect(existsSync(join(box.home, '.programa/worktrees/repo/fix-a/.git'))).toBe(true);
  repo.git('worktree', 'add', '../theirs');
  expect((await run('worktree', 'list')).split('\n')).toEqual([
    '~/repo  (branch main)',
    '~/.programa/worktrees/repo/fix-a  (branch fix/a) [open]',
    '~/theirs  (branch theirs)',
  ]);
  expect(await run('storage', 'scan')).toMatch(
    /kB {2}theirs {2}~\/theirs {2}\[external: was not created by programa\]/,
  );
  expect(await run('storage', 'clean', '--now', '--include-external', '--path', '../theirs', '--dry-run')).toMatch(
    /^ {2}Would remove ~\/theirs\nWould reclaim [\d.]+ kB from 1 item$/,
  );
  expect(await run('worktree', 'open', '--all')).toBe(
    `${line}\nOK worktree workspace=workspace:3 path=~/theirs branch=theirs`,
  );
  expect(await run('worktree', 'open', '--all', '--focus')).toMatch(/^Error: .*--all/);
  expect(await run('worktree', 'remove', '../theirs')).toBe('OK removed=true');
  expect(await run('worktree', 'remove', 'theirs')).toMatch(/^Error: worktree_not_found/);
});

test('a race hands each agent the prompt as text, on branches that no earlier race has', async (t) => {
  const { box, repo, run } = await scene(t);
  repo.git('branch', 'race/1');
  const prompt = '--help "it\'s" $(touch made) `id`;\nnext';
  expect(await run('race', '--n=2', '--agent=codex', '--', prompt)).toBe(
    '[1] branch=race/2 workspace=workspace:2\n[2] branch=race/3 workspace=workspace:3',
  );
  for (const name of ['race-2', 'race-3']) {
    const file = join(box.home, '.programa/worktrees/repo', name, 'asked');
    await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8')).toBe(`--|${prompt}|`);
  }
  expect(await run('race', '--n=9', '--agent=codex', 'x')).toBe('Error: --n must be between 1 and 8');
  expect(await run('race', '--agent=sh', 'x')).toMatch(/^Error: invalid_params: no such agent: sh/);
});
