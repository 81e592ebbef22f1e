import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { publicMethods } from '../../src/protocol/methods/index.ts';
import { askingProgram } from './features/agents/support.ts';
import { startTurn } from './features/checkpoints/support.ts';
import { listenerIn } from './features/ports/support.ts';
import { repository } from './host/git/support.ts';
import { sharedServer } from './support.ts';

const api = sharedServer({ settings: { agents: { commands: { quiet: ['true', '{prompt}'] } } } });

/** The current window, with something in the background at every level. `focused` is what the person sees. */
async function buildScene(t) {
  const focused = await api.window(t, { argv: ['cat'] });
  const { window_id, surface_id } = focused;
  const beside = { surface_id, argv: ['cat'] };
  const scene = {
    focused,
    tab: await api.call('surface.create', beside),
    pane: await api.call('surface.split', { ...beside, direction: 'right' }),
    workspace: await api.call('workspace.create', beside),
    window: await api.window(t, beside),
    tty: (await api.surface(focused)).tty,
  };
  await api.call('window.focus', { window_id });
  return scene;
}

const surfaceOf = ({ surface_id }, more = {}) => ({ surface_id, ...more });
/** A call for each surface in the background. */
const onEach =
  (more = {}) =>
  ({ tab, pane, workspace, window }) =>
    [tab, pane, workspace, window].map((made) => surfaceOf(made, more));
const onWorkspace =
  (...calls) =>
  ({ workspace: { workspace_id } }) =>
    calls.map((more) => ({ workspace_id, ...more }));
const withBuffer = (sample) => (scene) => api.call('buffer.set', { text: 'x' }).then(() => sample(scene));
let repositories = 0;
/** A terminal in a repository, beside the focused one, whose agent has changed a file. */
async function afterTurn({ focused }) {
  const repo = repository(api.box, `repo${++repositories}`);
  const made = await api.call('surface.create', surfaceOf(focused, { cwd: repo.path, argv: ['cat'] }));
  await startTurn(api.box, made.surface_id);
  repo.write('file.txt', 'two\n');
  return [surfaceOf(made)];
}
const withHelper = async ({ tab }) => [
  { agent_id: (await api.call('agent.task.start', surfaceOf(tab, { host: 'h' }))).agent.id },
];
const inReview =
  (more = {}, namesComment = false) =>
  async (scene) => {
    const review = surfaceOf(await api.call('review.open', (await afterTurn(scene))[0]));
    const comment = await api.call('review.comment.add', {
      ...review,
      file_path: 'file.txt',
      start_line: 1,
      text: 't',
    });
    return [{ ...review, ...more, ...(namesComment && comment) }];
  };
const inRepository = (name, more) => async () => {
  const { path: repo } = repository(api.box, name);
  await api.call('worktree.create', { repo, branch: 'first' });
  return [{ repo, ...more }];
};
/** A task in the current window, with a change. `prepare` is given its repository and its workspace. */
const withTask =
  (more, prepare?) =>
  async ({ focused: { workspace_id } }) => {
    api.box.write('.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
    const repo = repository(api.box, `repo${++repositories}`);
    const made = await api.call('worktree.create', { repo: repo.path, branch: 'a', workspace_id });
    writeFileSync(join(made.worktree.path, 'file.txt'), 'two\n');
    await prepare?.(repo, made.workspace_id);
    return [{ repo: repo.path, ...more }];
  };
const tabActions = ({ tab }) =>
  ['new_terminal_right', 'close_right', 'pin', 'unpin', 'mark_unread', 'mark_read'].map((action) =>
    surfaceOf(tab, { action }),
  );

/**
 * For each public method that is not a focus method: the params of calls that succeed in the scene, and neither close
 * nor move the focused surface. A new method needs a row; most can use `onEach`.
 */
const SAMPLES = {
  'agent.detection.classify': onEach(),
  'agent.answer': async ({ focused }) => [await askingProgram(api.box, { window_id: focused.window_id })],
  'agent.list': onEach(),
  'agent.detection.list': onEach(),
  'agent.event': onEach({ event_type: 'request.opened' }),
  'agent.needs_input': onEach(),
  'agent.prompt': ({ tab }) => [surfaceOf(tab, { text: 'true', force: true, working_grace_ms: 0 })],
  'agent.spawn': ({ focused }) => [{ parent_workspace_id: focused.workspace_id }],
  'agent.task.clear_finished': onEach(),
  'agent.task.finish': withHelper,
  'agent.task.finish_session': onEach({ host: 'h', session: 's' }),
  'agent.task.list': onEach(),
  'agent.task.start': onEach({ host: 'h' }),
  'agent.task.update': withHelper,
  'surface.clear_agent_state': onEach(),
  'surface.report_agent_state': onEach({ state: 'blocked' }),
  'app.reload_config': onEach(),
  'app.set_setting': onEach({ key: 'app.mouse', value: true }),
  'app.settings_file': onEach(),
  'buffer.delete': withBuffer(() => [{}]),
  'buffer.get': withBuffer(onEach()),
  'buffer.list': onEach(),
  'buffer.paste': withBuffer(onEach()),
  'buffer.set': onEach({ text: 'x' }),
  'checkpoint.list': afterTurn,
  'checkpoint.revert': afterTurn,
  'review.comment.add': inReview({ file_path: 'file.txt', start_line: 1, text: 't' }),
  'review.comment.edit': inReview({ text: 't' }, true),
  'review.comment.list': inReview(),
  'review.comment.remove': inReview({}, true),
  'review.discard': inReview({ file_path: 'file.txt', line: 1 }),
  'review.undo_discard': async (scene) => {
    const [params] = await inReview({ file_path: 'file.txt', line: 1 })(scene);
    return [surfaceOf(params, await api.call('review.discard', params))];
  },
  'review.file.list': inReview(),
  'review.file.mark': inReview({ file_path: 'file.txt' }),
  'review.refresh': inReview(),
  'review.send_comments': inReview(),
  'layout.apply': async ({ tab, workspace }) => {
    const surfaces = [{ name: 'a' }, { name: 'b', command: 'true', focus: true }];
    const layout = { direction: 'vertical', children: [{ pane: { surfaces } }, { pane: { surfaces } }] };
    api.box.write('.config/programa/layouts/two.json', JSON.stringify({ layout }));
    const targets = [surfaceOf(tab), { workspace_id: tab.workspace_id }, { workspace_id: workspace.workspace_id }];
    return targets.map((target) => ({ ...target, name: 'two' }));
  },
  'layout.list': onEach(),
  'snapshot.list': onEach(),
  'snapshot.restore': async () => {
    const { window_id } = await api.call('window.create');
    await api.call('window.close', { window_id });
    return [{}];
  },
  'surface.commands': onEach(),
  'surface.run': async ({ pane }) => {
    const shell = await api.call('surface.create', surfaceOf(pane, { argv: ['sh'] }));
    return [surfaceOf(shell, { command: 'true' })];
  },
  'layout.save': onEach({ name: 'saved', force: true }),
  'markdown.open': (scene) => onEach({ path: api.box.write('plan.md', '# Plan') })(scene),
  'notification.clear': onEach(),
  'notification.create': onEach(),
  'notification.create_for_surface': onEach(),
  'notification.create_for_target': onEach(),
  'notification.dismiss': async ({ tab }) => [
    { notification_id: (await api.call('notification.create', surfaceOf(tab))).notification_id },
  ],
  'notification.list': onEach(),
  'notification.mark_read': onEach(),
  'pane.break': onEach(),
  'pane.create': onEach({ direction: 'up' }),
  'pane.join': (scene) => onEach({ target_pane_id: scene.focused.pane_id })(scene),
  'pane.list': onEach(),
  'pane.resize': ({ pane }) => [surfaceOf(pane, { direction: 'left' })],
  'pane.surfaces': onEach(),
  'pane.swap': async ({ pane: { pane_id } }) => [
    { pane_id, target_pane_id: (await api.call('pane.create', { pane_id, direction: 'down' })).pane_id },
  ],
  'pane.zoom': ({ focused, workspace }) => [surfaceOf(focused), surfaceOf(workspace)],
  'surface.action': tabActions,
  'surface.capture': onEach(),
  'surface.clear_history': onEach(),
  'surface.close': onEach({ cascade: true }),
  'surface.create': onEach(),
  'surface.current': onEach(),
  'surface.drag_to_split': ({ tab }) => [surfaceOf(tab, { direction: 'up' })],
  'surface.health': onEach(),
  'surface.list': onEach(),
  'surface.move': (scene) => onEach({ before_surface_id: scene.focused.surface_id })(scene),
  'surface.ports_kick': onEach(),
  'ports.list': onEach(),
  'ports.stop': async ({ focused }) => [{ pid: (await listenerIn(api.box, focused)).pid }],
  'surface.paste': onEach({ text: 'x' }),
  'surface.search': onEach({ pattern: 'x' }),
  'surface.wait': onEach({ pattern: '^' }),
  subscribe: onEach({ classes: ['tree'] }),
  unsubscribe: onEach(),
  'surface.read_text': onEach(),
  'surface.refresh': onEach(),
  'surface.reorder': onEach({ index: 0 }),
  'surface.clear_git_branch': onEach(),
  'surface.clear_ports': onEach(),
  'surface.clear_pr': onEach(),
  'surface.report_git_branch': onEach({ branch: 'main' }),
  'surface.report_ports': onEach({ ports: [80] }),
  'surface.report_pr': onEach({ number: 1, url: 'https://example.com/1' }),
  'surface.report_pwd': onEach({ path: '/' }),
  'surface.report_shell_state': onEach({ state: 'idle' }),
  'surface.report_tty': onEach({ tty_name: 'ttys9' }),
  'surface.resolve_tty': ({ tty }) => [{ tty }],
  'surface.respawn': onEach(),
  'surface.send_key': onEach({ key: 'enter' }),
  'surface.send_keys': onEach({ keys: ['Enter'] }),
  'surface.send_text': onEach({ text: 'x' }),
  'surface.split': onEach({ direction: 'left' }),
  'surface.trigger_flash': onEach(),
  'system.cancel': onEach({ id: 0 }),
  'system.capabilities': onEach(),
  'system.identify': onEach(),
  'system.ping': onEach(),
  'system.tree': onEach(),
  'tab.action': tabActions,
  'window.close': ({ window: { window_id } }) => [{ window_id }],
  'window.create': onEach(),
  'window.current': onEach(),
  'window.detach': onEach(),
  'window.list': onEach(),
  'window.rename': ({ window: { window_id } }) => [{ window_id, name: 'renamed' }],
  'workspace.action': onWorkspace(...['move_top', 'pin', 'mark_unread', 'close_above'].map((action) => ({ action }))),
  'workspace.close': onWorkspace({}),
  'workspace.create': onEach(),
  'storage.clean': () => [{ dry_run: true }],
  'storage.scan': () => [{}],
  'worktree.create': inRepository('create', { branch: 'second' }),
  'worktree.list': inRepository('list', {}),
  'worktree.remove': inRepository('remove', { branch: 'first' }),
  'task.new': inRepository('new', { prompt: 'Do it', agent: 'quiet' }),
  'task.list': withTask({}),
  'task.trust': withTask({}, ({ write }) => write('programa.json', '{"tasks": {"check": "true"}}')),
  'task.sync': withTask({ branch: 'a' }, ({ git }) => git('commit', '--allow-empty', '-m', 'More')),
  'task.land': withTask({ branches: ['a'] }),
  'task.pr': withTask({ branch: 'a' }, ({ git, path }) => {
    api.box.write('bin/gh', `#!/bin/sh\necho '{"number":7,"url":"https://example.com/7","state":"OPEN"}'`, 0o755);
    git('clone', '--bare', path, `${path}.git`);
    git('remote', 'add', 'origin', `${path}.git`);
  }),
  'task.drop': withTask({ branches: ['a'] }),
  'task.restore': withTask({ branch: 'a' }, ({ path }) => api.call('task.drop', { repo: path, branches: ['a'] })),
  'task.dropped': onEach(),
  'task.fix': withTask({ branch: 'a' }, async ({ git, write }, workspace_id) => {
    write('file.txt', 'three\n');
    git('commit', '-am', 'Conflict');
    const argv = ['sh', '-c', "printf '\\033]7501;state=idle\\033\\\\'; exec cat"];
    const agent = surfaceOf(await api.call('surface.create', { workspace_id, argv }));
    await api.call('surface.wait', { ...agent, program_state: 'idle' });
  }),
  'task.progress': onEach(),
  'task.cancel': onEach(),
  'workspace.current': onEach(),
  'workspace.equalize_splits': onEach(),
  'workspace.list': onEach(),
  'workspace.move_to_window': ({ focused: { window_id }, window: { workspace_id } }) => [{ workspace_id, window_id }],
  'workspace.clear_agent_pid': onEach({ key: 'k' }),
  'workspace.clear_log': onEach(),
  'workspace.clear_meta_block': onEach({ key: 'k' }),
  'workspace.clear_progress': onEach(),
  'workspace.clear_status': onEach({ key: 'k' }),
  'agent.resume': onEach({ session_id: 'abc', provider: 'claude', force: true }),
  'usage.tokens': onEach(),
  'usage.limits': () => [{ provider: 'claude' }],
  'workspace.list_log': onEach(),
  'workspace.list_meta_blocks': onEach(),
  'workspace.list_status': onEach(),
  'workspace.log': onEach({ message: 'm' }),
  'workspace.report_meta_block': onEach({ key: 'k', markdown: 'm' }),
  'workspace.reset_sidebar': onEach(),
  'workspace.set_agent_pid': onEach({ key: 'k', pid: process.pid }),
  'workspace.set_progress': onEach({ value: 1 }),
  'workspace.set_status': onEach({ key: 'k', value: 'v' }),
  'workspace.sidebar_state': onEach(),
  'popup.close': onEach(),
  'workspace.fold': onWorkspace({}),
  'workspace.nest': ({ focused, workspace }) => [
    { workspace_id: focused.workspace_id, parent_workspace_id: workspace.workspace_id },
  ],
  'workspace.unnest': onWorkspace({}),
  'workspace.rename': onWorkspace({ title: 'renamed' }),
  'workspace.reorder_panes': ({ focused, pane }) => [{ pane_ids: [pane.pane_id, focused.pane_id] }],
  'workspace.select_layout': onEach({ layout: 'even-vertical' }),
  'workspace.synchronize_panes': onEach(),
  'workspace.reorder': onWorkspace({ index: 0 }),
};

/** The methods that close everything, the focused surface included. */
const EXEMPT = ['system.shutdown', 'system.restart'];

const FOCUS_METHODS = [
  ...['window.focus', 'workspace.select', 'workspace.next', 'workspace.previous', 'workspace.last'],
  ...['surface.focus', 'pane.focus', 'pane.last', 'review.open', 'review.file.edit', 'worktree.open', 'popup.open'],
];

/** Each window, workspace and pane with its children, and the one that has its focus. */
async function focusNow() {
  const { active, windows } = await api.call('system.tree', { all_windows: true });
  const workspaces = windows.flatMap((window) => window.workspaces);
  const panes = workspaces.flatMap((workspace) => workspace.panes);
  const entry = (id, children, flag) => [
    id,
    { chosen: children.find((child) => child[flag]).id, all: children.map((child) => child.id) },
  ];
  const parents = new Map([
    ...windows.map(({ id, workspaces }) => entry(id, workspaces, 'selected')),
    ...workspaces.map(({ id, panes }) => entry(id, panes, 'focused')),
    ...panes.map(({ id, surfaces }) => entry(id, surfaces, 'selected')),
  ]);
  return { active, parents };
}

const others = publicMethods.map(({ name }) => name).filter((name) => ![...FOCUS_METHODS, ...EXEMPT].includes(name));

test('only the agreed methods are given the power to move focus', () => {
  for (const { name, effect } of publicMethods) expect(effect === 'focus', name).toBe(FOCUS_METHODS.includes(name));
});

test.for(others)('%s ignores focus: true', async (name, t) => {
  expect(SAMPLES[name], `add a row for ${name} to SAMPLES`).toBeDefined();
  const calls = await SAMPLES[name](await buildScene(t));
  expect(calls).not.toEqual([]);
  for (const params of calls) {
    const before = await focusNow();
    await api.call(name, { ...params, focus: true });
    const after = await focusNow();
    expect(after.active).toEqual(before.active);
    for (const [id, { chosen }] of before.parents) {
      const now = after.parents.get(id);
      if (now?.all.includes(chosen)) expect(now.chosen).toBe(chosen);
    }
  }
});
