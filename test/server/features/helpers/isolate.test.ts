import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedServer } from '../../support.ts';
import { project } from '../worktrees/support.ts';

const api = sharedServer();

async function scene(t, name) {
  const repo = project(api, name);
  const parent = await api.window(t, { cwd: repo.path, argv: ['cat'] });
  const isolation = { needs_isolation: true, repository_path: repo.path, branch: 'helper' };
  return { repo, parent, params: { parent_workspace_id: parent.workspace_id, ...isolation } };
}

test('an isolated helper runs in a worktree under its parent', async (t) => {
  const { parent, params } = await scene(t, 'spawned');
  const initial_command = 'git branch --show-current; cat';
  const made = await api.call('agent.spawn', { ...params, task: 'Fix it\nwell', initial_command });
  expect(made).toMatchObject({ agent: { placement: 'separate_worktree' }, worktree: { branch: 'helper' } });
  await api.box.waitForText(made, /^helper/);
  expect((await api.call('workspace.list', { window_id: parent.window_id })).workspaces).toMatchObject([
    { selected: true },
    { title: 'Fix it', worktree_parent_workspace_id: parent.workspace_id },
  ]);
  for (const wrong of [
    { branch: undefined },
    { initial_env: { A: '1' } },
    { path: '/x' },
    { needs_isolation: false },
  ]) {
    await api.fails('invalid_params', 'agent.spawn', { ...params, ...wrong });
  }
  await api.fails('branch_checked_out', 'agent.spawn', params);
  await api.fails('repository_mismatch', 'agent.spawn', { ...params, repository_path: project(api, 'other').path });
});

test('the worktree is taken back if the parent closes during the checkout', async (t) => {
  const { repo, parent, params } = await scene(t, 'slow');
  const slow = '#!/bin/sh\ntouch ~/started\nuntil [ -e ~/go ]; do sleep 0.05; done\ncat\n';
  repo.write('.git/info/attributes', '* filter=slow\n');
  repo.git('config', 'filter.slow.smudge', api.box.write('slow-filter', slow, 0o755));
  const failed = api.fails('parent_changed', 'agent.spawn', params);
  await expect.poll(() => existsSync(join(api.box.home, 'started'))).toBe(true);
  await api.call('window.close', { window_id: parent.window_id });
  api.box.write('go', '');
  await failed;
  expect(repo.git('branch', '--list', 'helper')).toBe('');
  expect(existsSync(join(api.box.home, '.programa/worktrees/slow/helper'))).toBe(false);
});
