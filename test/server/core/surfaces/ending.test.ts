import { expect, test } from 'vitest';
import { PROMPT } from '../../../support/sandbox.ts';
import { sharedServer } from '../../support.ts';

const api = sharedServer();
const SLEEPER = { argv: ['sleep', '100'] };

/** Two workspaces. The first has an idle shell, a tab that runs `sleep`, and a pinned one. */
async function scene(t) {
  const shell = await api.window(t, { env: { PS1: PROMPT } });
  await api.box.waitForText(shell, PROMPT);
  const busy = await api.call('surface.create', { pane_id: shell.pane_id, ...SLEEPER });
  const pinned = await api.call('surface.create', { pane_id: shell.pane_id, ...SLEEPER });
  await api.call('tab.action', { surface_id: pinned.surface_id, action: 'pin' });
  const other = await api.call('workspace.create', { window_id: shell.window_id, ...SLEEPER });
  const pids = () => Promise.all([shell, busy, pinned, other].map(async (tab) => (await api.surface(tab))?.pid));
  return { shell, busy, pinned, other, pids };
}

test('dry_run names the tabs that would end, and ends none', async (t) => {
  const { shell, busy, pinned, other, pids } = await scene(t);
  const before = await pids();
  const { window_id, workspace_id } = shell;
  const cases = [
    ['surface.close', { surface_id: busy.surface_id }, [busy]],
    ['surface.close', { surface_id: other.surface_id, cascade: true }, [other]],
    ['surface.respawn', { surface_id: shell.surface_id }, [shell]],
    ['tab.action', { surface_id: shell.surface_id, action: 'close-others' }, [busy]],
    ['surface.action', { surface_id: busy.surface_id, action: 'close_right' }, []],
    ['workspace.action', { workspace_id, action: 'close_others' }, [other]],
    ['workspace.close', { workspace_id }, [pinned, shell, busy]],
    ['window.close', { window_id }, [pinned, shell, busy, other]],
  ];
  for (const [method, params, tabs] of cases) {
    const { would_end } = await api.call(method, { ...params, dry_run: true });
    const expected = tabs.map((tab) => ({ surface_ref: tab.surface_ref, running: tab === shell ? [] : ['sleep'] }));
    expect(would_end, method).toMatchObject(expected);
  }
  expect(await pids()).toEqual(before);
});

test('a preview is refused as the call would be, and by an action that closes nothing', async (t) => {
  const { shell, other } = await scene(t);
  const { workspace_id, surface_id } = other;
  await api.fails('invalid_state', 'surface.close', { surface_id, dry_run: true });
  await api.fails('invalid_params', 'workspace.action', { workspace_id, action: 'pin', dry_run: true });
  await api.fails('invalid_params', 'tab.action', { surface_id, action: 'new_terminal_right', dry_run: true });
  await api.call('workspace.action', { workspace_id: shell.workspace_id, action: 'pin' });
  await api.fails('protected', 'workspace.close', { workspace_id: shell.workspace_id, dry_run: true });
});

test('--dry-run prints them', async (t) => {
  const { shell, busy, other, pids } = await scene(t);
  const before = await pids();
  const line = (tab) => `Would end ${tab.surface_ref}  "sleep"  running: sleep\n`;
  const preview = (words: string) => api.box.ok(...words.split(' '), '--dry-run');
  expect(await preview(`close-surface --surface ${busy.surface_ref}`)).toBe(line(busy));
  expect(await preview(`respawn-surface --surface ${busy.surface_ref}`)).toBe(line(busy));
  expect(await preview(`tab-action --action close-right --tab ${busy.surface_ref}`)).toBe('Nothing would end\n');
  expect(await preview(`workspace-action --action close-others --workspace ${shell.workspace_ref}`)).toBe(line(other));
  expect(await preview(`close-workspace --workspace ${other.workspace_ref}`)).toBe(line(other));
  expect(await preview(`close-window --window ${shell.window_ref}`)).toContain(line(busy) + line(other));
  expect(await preview('kill-server')).toContain(line(busy) + line(other));
  expect(await pids()).toEqual(before);
});
