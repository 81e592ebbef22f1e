import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { commandsIn, started } from '../support.ts';

test('a path opens a workspace there, and a server if there is none', async (t) => {
  const box = sandbox(t);
  const { ok, json } = commandsIn(box);
  box.write('a/b/file', '');
  expect(await ok('.')).toBe('OK workspace:1');
  expect(await ok('~/a')).toBe('OK workspace:2');
  expect(await ok('a/b/file')).toBe('OK workspace:3');
  const { workspaces } = await json('list-workspaces');
  const directories = workspaces.map((workspace) => workspace.current_directory).sort();
  expect(directories).toEqual([box.home, `${box.home}/a`, `${box.home}/a/b`]);
});

test('new-workspace types its command into a shell that stays', async (t) => {
  const { box, ok, json } = await started(t);
  box.write('sub/file', '');
  const line = 'new-workspace --name 007 --description about --cwd sub --env A=b --command';
  expect(await ok(line, "printf '%s\\n' $A-$PWD")).toBe('OK workspace:2');
  await box.waitForText({ workspace_id: 'workspace:2' }, new RegExp(`b-${box.home}/sub\nready>`));
  expect((await json('list-workspaces')).workspaces[1]).toMatchObject({
    title: '007',
    description: 'about',
    selected: false,
  });
});

test("new-workspace's command outlasts start-up files that read keys, and never runs in another directory", async (t) => {
  const { box, ok, json, fails } = await started(t);
  box.write('.bashrc', "while read -r -t 0.5; do :; done; PS1='ready> '\n");
  await ok('new-workspace --command', 'read -r word; echo got-$word');
  await box.call('surface.send_text', { workspace_id: 'workspace:2', text: 'next\n' });
  await box.waitForText({ workspace_id: 'workspace:2' }, 'got-next');

  expect(await fails('new-workspace --cwd gone --command pwd')).toContain(`no such directory: ${box.home}/gone`);
  expect((await json('list-workspaces')).workspaces).toHaveLength(2);
});

test('workspaces are selected, renamed, ordered, moved and closed', async (t) => {
  const { ok, json, fails } = await started(t, { settings: { app: { newWorkspacePlacement: 'end' } } });
  await ok('new-workspace --name b');
  await ok('new-workspace --name c');
  expect(await ok('rename-workspace the first')).toBe('OK workspace:1');
  expect(await ok('list-workspaces')).toBe('* workspace:1  the first  [selected]\n  workspace:2  b\n  workspace:3  c');
  expect(await ok('select-workspace --workspace workspace:2')).toBe('OK workspace:2');
  expect(await ok('next-workspace')).toBe('OK workspace:3');
  expect(await ok('last-workspace')).toBe('OK workspace:2');
  expect(await ok('previous-workspace')).toBe('OK workspace:1');
  expect(await ok('current-workspace')).toBe('workspace:1');
  expect((await json('current-workspace')).workspace.title).toBe('the first');

  const reorder = 'reorder-workspace --workspace workspace:3';
  expect(await ok(`${reorder} --index 0`)).toBe('OK workspace=workspace:3 window=window:1 index=0');
  expect(await ok(`${reorder} --before workspace:2`)).toMatch(/index=1$/);
  expect(await ok(`${reorder} --after workspace:2`)).toMatch(/index=2$/);

  const done = 'workspace=workspace:1 window=window:1';
  expect(await ok('workspace-action --action set-color --color teal')).toBe(
    `OK action=set_color ${done} color=#12A594`,
  );
  expect(await ok('workspace-action --action pin')).toBe(`OK action=pin ${done}`);
  expect(await fails('close-workspace --workspace workspace:1')).toMatch(/^Error: protected: /);
  expect(await fails('workspace-action --action fly')).toMatch(/^Error: invalid_params: /);

  await ok('new -d -s other');
  expect(await ok('move-workspace-to-window --workspace workspace:3 --window other')).toBe('OK workspace:3 window:2');
  expect(await ok('--window work workspace-action --action close-others')).toBe(
    `OK action=close_others ${done} closed=1`,
  );
  expect(await ok('close-workspace --workspace workspace:3')).toBe('OK workspace:3');
  expect(await fails('close-workspace --workspace workspace:4')).toMatch(/^Error: invalid_state: /);
  await ok('close-workspace --workspace workspace:4 --cascade');
  expect(await ok('ls')).toBe('work: 1 workspace');
});
