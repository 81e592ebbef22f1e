import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../../support/sandbox.ts';
import { sharedServer } from '../../support.ts';

const api = sharedServer();
const FILE = '.config/programa/settings.json';
const withMax = (max) => JSON.stringify({ panes: { max } });

/** A split that can never fit is refused with the limit in force. */
const maxPanes = async () =>
  (await api.fails('limit_reached', 'pane.create', { direction: 'r', size: 1 })).data.max_panes;

test('settings reload however the file is made, saved or deleted', async () => {
  const { box } = api;
  const path = join(box.home, FILE);
  const steps = [
    ['made with its folders', 2, () => box.write(FILE, withMax(2))],
    ['written in place', 3, () => box.write(FILE, withMax(3))],
    ['replaced', 4, () => renameSync(box.write('draft', withMax(4)), path)],
    ['deleted', 16, () => rmSync(path)],
    ['linked', 5, () => symlinkSync(box.write('dotfiles/own.json', withMax(5)), path)],
    [
      'replaced behind the link',
      6,
      () => renameSync(box.write('draft', withMax(6)), join(box.home, 'dotfiles/own.json')),
    ],
    ['deleted with its folders', 16, () => rmSync(join(box.home, '.config'), { recursive: true })],
    ['made again', 7, () => box.write(FILE, withMax(7))],
  ];
  for (const [message, max, change] of steps) {
    change();
    await expect.poll(maxPanes, { message }).toBe(max);
  }
});

test('app.reload_config reads at once, and reports what is wrong', async () => {
  api.box.write(FILE, withMax(8));
  expect(await api.call('app.reload_config')).toEqual({ reloaded: true, warnings: [] });
  api.box.write(FILE, withMax('many'));
  expect((await api.call('app.reload_config')).warnings).toEqual([expect.stringContaining('line 1: panes.max')]);
  expect(await maxPanes()).toBe(8);
});

test.for([
  ['afterCurrent', 1],
  ['top', 0],
  ['end', 2],
])('app.newWorkspacePlacement %s gives index %i', async ([newWorkspacePlacement, index], t) => {
  api.box.write(FILE, JSON.stringify({ app: { newWorkspacePlacement } }));
  await api.call('app.reload_config');
  const { window_id } = await api.window(t);
  for (const title of ['older', 'newest']) await api.call('workspace.create', { window_id, title });
  expect((await api.call('workspace.list', { window_id })).workspaces[index].title).toBe('newest');
});

test('a server that takes over while the file has a typo keeps the last good settings', async (t) => {
  const box = sandbox(t, { settings: { panes: { max: 3 }, unknown: 1 } });
  await box.start();
  box.write(FILE, `${withMax(3)},`);
  await box.ok('restart-server');
  const refusal = await box.call('pane.create', { direction: 'r', size: 1 }).catch((error) => error);
  expect(refusal.data.max_panes).toBe(3);
});
