import { expect, test } from 'vitest';
import { tabTitles } from '../e2e/chrome-support.ts';
import { PROMPT, type Sandbox, sandbox } from '../support/sandbox.ts';
import { allText, crash, echo, outline, shellPid } from './support.ts';

/** The surface ids of each pane of the first workspace. */
const panes = async (box: Sandbox) =>
  (await outline(box))[0].workspaces[0].panes.map(({ surfaces }) => surfaces.map(({ id }) => id));

async function printIn(box: Sandbox, { surface_id }: { surface_id: string }): Promise<string> {
  await box.waitForText({ surface_id }, PROMPT);
  await box.call('surface.run', { surface_id, command: 'seq -f line-%g 500' });
  return surface_id;
}

test.for([
  ['closed', (box, surface_id) => box.call('surface.close', { surface_id })],
  ['left with exit', (box, surface_id) => box.call('surface.send_text', { surface_id, text: 'exit\n' })],
  ['killed', async (box, surface_id) => process.kill(await shellPid(box, surface_id), 'SIGKILL')],
])('a tab that was %s comes back to its pane, with its scrollback', async ([, close], t) => {
  const box = sandbox(t);
  await box.start();
  const [[first]] = await panes(box);
  const id = await printIn(box, await box.call('surface.create', {}));
  await expect.poll(() => tabTitles(box)).toEqual([['bash', 'bash']]);
  await close(box, id);
  await expect.poll(() => panes(box)).toEqual([[first]]);
  expect(await box.ok('snapshot', 'list')).toMatch(/^2-tab {2}.* panels=1 {2}bash in ~\n$/);
  expect(await box.ok('snapshot', 'restore')).toBe('OK restored windows=0 workspaces=0 panels=1\n');
  expect((await box.call('surface.current', {})).surface_id).toBe(first);
  await echo(box, id, 'again');

  await crash(box);
  expect(await outline(box)).toHaveLength(1);
  expect(await panes(box)).toEqual([[first, id]]);
  expect(await allText(box, id)).toMatch(/^line-1\n[\s\S]*^line-500\n[\s\S]*^\[Restored from [\s\S]*=again/m);
});

test('a closed pane comes back as a pane, or in a window of its own once its workspace has gone', async (t) => {
  const box = sandbox(t);
  await box.start();
  const [[first]] = await panes(box);
  const id = await printIn(box, await box.call('surface.split', { direction: 'right' }));
  await box.ok('tmux', 'kill-pane', '-t', '.1');
  const { id: snapshot } = await box.call('snapshot.restore', {});
  expect(await panes(box)).toEqual([[first], [id]]);
  expect(await allText(box, id)).toContain('line-1\n');

  await box.call('workspace.create', {});
  await box.call('workspace.close', { workspace_id: 'workspace:1' });
  const { restored, surface_id } = await box.call('snapshot.restore', { id: snapshot });
  expect(restored).toEqual({ windows: 1, workspaces: 1, panels: 1 });
  expect(await allText(box, surface_id)).toContain('line-1\n');
});

test('closed tabs push out no closed workspace, and a moved tab leaves no snapshot', async (t) => {
  const box = sandbox(t);
  await box.start();
  const kinds = async () => (await box.call('snapshot.list', {})).snapshots.map(({ kind }) => kind);
  const moved = await box.call('workspace.create', {});
  await box.call('surface.move', { surface_id: moved.surface_id, workspace_id: 'workspace:1' });
  await box.call('workspace.close', { workspace_id: (await box.call('workspace.create', {})).workspace_id });
  expect(await kinds()).toEqual(['closed']);
  for (let count = 0; count < 32; count++) {
    await box.call('surface.close', { surface_id: (await box.call('surface.create', { argv: ['cat'] })).surface_id });
  }
  await expect.poll(kinds).toEqual([...Array(30).fill('tab'), 'closed']);
});

test('the palette reopens a closed tab, and goes to it', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  const surface_id = await printIn(box, await box.call('surface.create', {}));
  await box.call('tab.action', { surface_id, action: 'rename', title: 'the build' });
  await box.call('surface.close', { surface_id });
  host.press('C-b', ':');
  host.type('reopen');
  await host.waitForText('Reopen a closed tab');
  host.press('Enter');
  await host.waitForText('the build in ~');
  host.press('Enter');
  await host.waitForText(/line-500[\s\S]*Restored from/);
});
