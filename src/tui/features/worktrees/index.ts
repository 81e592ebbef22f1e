import { abbreviateHome } from '../../../base/paths.ts';
import { hasCode } from '../../../protocol/errors.ts';
import { whereKept } from '../../../protocol/wording/kept.ts';
import { lossesOf } from '../../core/actions/closing.ts';
import { goToWorkspace } from '../../core/actions/session.ts';
import { type Action, type App, type Feature, inGroup } from '../../core/app.ts';
import { confirm } from '../../core/components/confirm.tsx';
import { openPicker } from '../../core/components/picker.tsx';
import type { PickerItem } from '../../core/components/picker-source.ts';
import { prompt } from '../../core/components/prompt.tsx';

/* Git can take long, so these calls do not hold back input. */

/** Long enough to read a path. */
const KEPT_NOTICE_MS = 10_000;

async function repoHere(app: App): Promise<string> {
  const { workspace } = await app.call('workspace.current', { window_id: app.state.window.id });
  return workspace.current_directory ?? '~';
}

async function show(app: App, { workspace_id, warning }: { workspace_id: string; warning?: string }): Promise<void> {
  await goToWorkspace(app, workspace_id);
  if (warning) app.notices.show(warning);
}

async function create(app: App, repo: string, branch: string): Promise<void> {
  app.notices.show(`Checking out ${branch}`);
  await show(app, await app.session.server.call('worktree.create', { repo, branch, workspace_id: app.workspace.id }));
}

async function askForBranch(app: App): Promise<void> {
  const repo = await repoHere(app);
  prompt(app, {
    title: 'New worktree',
    placeholder: 'Branch',
    help: "A new branch starts from the main checkout's branch.",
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
  const { server } = app.session;
  const shown = (folder: string): string => abbreviateHome(folder, server.remote?.home);
  const running = await app.call('client.running', { workspace_ids: [id] });
  const remove = async (force: boolean): Promise<void> => {
    try {
      const { kept_path } = await server.call('worktree.remove', { repo: path, path, force });
      if (kept_path) app.notices.show(whereKept(shown(kept_path)), 'info', KEPT_NOTICE_MS);
    } catch (error) {
      if (!hasCode(error, 'worktree_dirty') && !hasCode(error, 'worktree_busy')) throw error;
      const detail = `It ${error.data?.reason}.\nUnsaved work is kept for seven days.`;
      confirm(app, `Remove ${title} anyway?`, () => remove(true), { verb: 'Remove', detail });
    }
  };
  const losses = [
    `This deletes ${shown(path)}.`,
    'The branch stays. Ignored files outside build folders are kept for seven days.',
    ...lossesOf(running),
  ];
  confirm(app, `Remove the worktree ${title}?`, () => remove(false), { verb: 'Remove', detail: losses.join('\n') });
}

const worktree = { keywords: 'git branch checkout' } as const;

const actions: Action[] = inGroup('Workspaces', [
  { id: 'worktree.new', title: 'New worktree', ...worktree, run: askForBranch },
  { id: 'worktree.open', title: 'Open a worktree', ...worktree, run: choose },
  {
    id: 'worktree.remove',
    title: 'Remove this worktree',
    ...worktree,
    unavailable: (app) => (app.workspace.worktreePath ? undefined : 'This workspace is not a worktree'),
    run: askToRemove,
  },
]);

export const worktrees: Feature = { actions };
