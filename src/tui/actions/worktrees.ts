import { hasCode } from '../../protocol/errors.ts';
import { abbreviateHome } from '../../protocol/paths.ts';
import { confirm } from '../components/confirm.tsx';
import { openPicker } from '../components/picker.tsx';
import type { PickerItem } from '../components/picker-source.ts';
import { prompt } from '../components/prompt.tsx';
import { openStorage } from '../components/storage/panel.tsx';
import type { App } from '../ui/app.ts';
import type { Action } from './action.ts';
import { stillRunning } from './closing.ts';
import { goToWorkspace } from './go-to.ts';

/* Git can take long, so these calls do not hold back input. */

async function repoHere(app: App): Promise<string> {
  const { workspace } = await app.call('workspace.current', { window_id: app.state.window.id });
  return workspace.current_directory ?? '~';
}

async function show(app: App, { workspace_id, warning }: { workspace_id: string; warning?: string }): Promise<void> {
  await goToWorkspace(app, workspace_id);
  if (warning) app.notices.show(warning);
}

async function create(app: App, repo: string, branch: string, run_filters = false): Promise<void> {
  app.notices.show(`Checking out ${branch}`);
  try {
    const params = { repo, branch, run_filters, workspace_id: app.workspace.id };
    await show(app, await app.session.server.call('worktree.create', params));
  } catch (error) {
    if (!hasCode(error, 'filters_required')) throw error;
    confirm(app, `Run the git filter ${error.data?.filters}?`, () => create(app, repo, branch, true), {
      verb: 'Run',
      detail: "This checkout needs it. It is a program that git's configuration names, so trust the repository first.",
    });
  }
}

async function askForBranch(app: App): Promise<void> {
  const repo = await repoHere(app);
  prompt(app, {
    title: 'New worktree',
    placeholder: 'Branch',
    help: 'A new branch starts from the commit that you are on.',
    verb: 'create',
    onSubmit: (branch) => create(app, repo, branch.trim()),
  });
}

async function choose(app: App): Promise<void> {
  const repo = await repoHere(app);
  const { server } = app.session;
  const items = async (): Promise<PickerItem[]> =>
    (await server.call('worktree.list', { repo })).worktrees.map(({ path, branch, is_open }, index) => ({
      label: branch ?? '(no branch)',
      detail: abbreviateHome(path, server.remote?.home),
      glyph: index === 0 ? app.theme.glyphs.terminal : app.theme.glyphs.worktree,
      hint: is_open ? 'open' : undefined,
      run: async () => show(app, await server.call('worktree.open', { repo, path, workspace_id: app.workspace.id })),
    }));
  openPicker(app, { title: 'Worktrees', items });
}

async function askToRemove(app: App): Promise<void> {
  const { id, title, worktreePath: path = '' } = app.workspace;
  const { programs } = await app.call('client.running', { workspace_ids: [id] });
  const remove = async (force: boolean): Promise<void> => {
    try {
      await app.session.server.call('worktree.remove', { repo: path, path, force });
    } catch (error) {
      if (!hasCode(error, 'worktree_dirty')) throw error;
      const detail = `It ${error.data?.unsaved}.\nWhat is in no branch will be lost for good.`;
      confirm(app, `Discard the work in ${title}?`, () => remove(true), { verb: 'Discard', detail });
    }
  };
  const losses = [
    `This deletes ${abbreviateHome(path, app.session.server.remote?.home)}, with its ignored files. The branch stays.`,
    ...(programs.length > 0 ? [stillRunning(programs)] : []),
  ];
  confirm(app, `Remove the worktree ${title}?`, () => remove(false), { verb: 'Remove', detail: losses.join('\n') });
}

const worktree = { group: 'Workspaces', keywords: 'git branch checkout' } as const;

export const worktreeActions: Action[] = [
  { id: 'worktree.new', title: 'New worktree', ...worktree, keys: [], run: askForBranch },
  { id: 'worktree.open', title: 'Open a worktree', ...worktree, keys: [], run: choose },
  {
    id: 'worktree.remove',
    title: 'Remove this worktree',
    ...worktree,
    keys: [],
    unavailable: (app) => (app.workspace.worktreePath ? undefined : 'This workspace is not a worktree'),
    run: askToRemove,
  },
  {
    id: 'storage.show',
    title: 'Storage',
    group: 'General',
    keys: ['S'],
    keywords: 'disk space clean caches worktrees',
    run: openStorage,
  },
];
