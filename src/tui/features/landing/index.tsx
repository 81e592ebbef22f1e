import type { ReactElement } from 'react';
import { abbreviateHome } from '../../../base/paths.ts';
import { counted } from '../../../base/wording/counted.ts';
import type { WorkspaceView } from '../../../protocol/client-events.ts';
import { hasCode, isProgramaError } from '../../../protocol/errors.ts';
import type { ParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import type { LandingChoice } from '../../../protocol/methods/landing.ts';
import { type Aimed, atFocus, itemFor } from '../../core/actions/aimed.ts';
import { goToWorkspace } from '../../core/actions/session.ts';
import { type App, type Feature, inGroup } from '../../core/app.ts';
import { confirm } from '../../core/components/confirm.tsx';
import { openPicker, type PickerItem } from '../../core/components/picker.tsx';
import { askingForTrust } from '../../core/components/trust.ts';
import type { Popup } from '../../core/popups/popups.ts';
import { DIALOG_WIDTH, type Offered, offeredFor } from './chooser.tsx';
import { DropDialog } from './drop-dialog.tsx';
import { LandDialog } from './land-dialog.tsx';
import { Progress } from './progress.tsx';

/* Git and checks can take long, so these calls do not hold back input. */

type Dropped = Pick<ResultOf<'task.drop'>['dropped'][number], 'branch' | 'repo'>;
type Failed = { branch: string; code: string; message: string; reason?: string };

/** Long enough to read a key, and to decide. */
const LONG_NOTICE_MS = 10_000;
const NO_TASK = 'This workspace is no task';

const lastDrops = new WeakMap<App, Dropped[]>();

const listed = (tasks: { branch: string }[]): string =>
  tasks.length > 3 ? counted(tasks.length, 'task') : tasks.map(({ branch }) => branch).join(', ');

/** Such as `C-b Z undoes it`, unless the action has no key. */
function keyTo(app: App, id: string, what: string): string[] {
  const keys = app.keyboard.hintFor(id);
  return keys ? [`${keys} ${what}`] : [];
}

/** A call on several tasks fails if any does, and then its data has both kinds. */
async function settled<Result>(app: App, call: () => Promise<Result>): Promise<Result & { failed?: Failed[] }> {
  try {
    return (await askingForTrust(app, call)) as Result & object;
  } catch (error) {
    if (isProgramaError(error) && error.data?.failed) return error.data as Result & object;
    throw error;
  }
}

async function handOver(app: App, task: ParamsOf<'task.fix'>): Promise<void> {
  const { branch } = await app.session.server.call('task.fix', task);
  app.notices.show(`Handed to the agent of ${branch}`);
}

function showProgress(app: App, own: LandingChoice[] = []): Popup {
  return app.popups.open({
    width: DIALOG_WIDTH + 16,
    dimsBelow: true,
    content: (close) => (
      <Progress
        own={own}
        onFix={({ path }, isLast) => {
          if (isLast) close();
          app.attempt(() => handOver(app, { repo: path }));
        }}
      />
    ),
  });
}

async function runQueue(app: App, chosen: LandingChoice[], how: ParamsOf<'task.land'>): Promise<void> {
  const workspace_ids = chosen.map(({ workspaceId }) => workspaceId);
  let isShown = true;
  const popup = showProgress(app, chosen);
  popup.onClose = () => {
    isShown = false;
  };
  const { landed, failed = [] } = await settled(app, () =>
    app.session.server.call('task.land', { ...how, workspace_ids }),
  ).catch((error: unknown) => {
    popup.close();
    throw error;
  });
  const [fault] = failed.filter(({ code }) => code !== 'cancelled');
  if (fault && isShown) return;
  popup.close();
  const warnings = landed.flatMap(({ warning }) => warning?.split('\n')[0] ?? []);
  const lines = [
    ...(landed.length > 0
      ? [`Landed ${listed(landed)} on ${[...new Set(landed.map(({ base }) => base))].join(', ')}`]
      : []),
    ...warnings,
    ...failed.map(({ message }) => message.split('\n')[0]?.replace(/:$/, '')),
    ...(fault ? keyTo(app, 'task.watch', 'shows why, and can hand it to its agent') : []),
  ];
  app.notices.show(lines.join('\n'), fault || warnings.length > 0 ? 'error' : 'info', LONG_NOTICE_MS);
}

async function runDrop(app: App, chosen: LandingChoice[], force = false): Promise<void> {
  const workspace_ids = chosen.map(({ workspaceId }) => workspaceId);
  const { dropped, failed = [] } = await settled(app, () =>
    app.session.server.call('task.drop', { workspace_ids, force }),
  );
  if (dropped.length > 0) lastDrops.set(app, [...((force && lastDrops.get(app)) || []), ...dropped]);
  const stuck = failed.filter(({ reason }) => reason === 'teardown');
  if (stuck[0]) {
    const again = chosen.filter(({ name }) => stuck.some(({ branch }) => branch === name));
    const options = {
      verb: 'Drop',
      width: DIALOG_WIDTH,
      detail: stuck[0].message.split('\n').slice(1).slice(-8).join('\n'),
    };
    confirm(app, `Teardown failed. Drop ${listed(stuck)} anyway?`, () => runDrop(app, again, true), options);
    return;
  }
  const done =
    dropped.length > 0 ? [[`Dropped ${listed(dropped)}`, ...keyTo(app, 'task.undoDrop', 'undoes it')].join('. ')] : [];
  app.notices.show(
    [...done, ...failed.map(({ message }) => message)].join('\n'),
    failed[0] ? 'error' : 'info',
    LONG_NOTICE_MS,
  );
}

async function choose(
  app: App,
  ids: string[],
  content: (offered: Offered, close: () => void) => ReactElement,
): Promise<void> {
  const offered = await offeredFor(app, ids);
  if (offered.choices.length === 0) return app.notices.show('There is no task here');
  app.popups.open({ width: DIALOG_WIDTH, dimsBelow: true, content: (close) => content(offered, close) });
}

/** Opens the dialog that lands tasks, with those of these workspaces ticked. */
export const landTasks = (app: App, workspaceIds: string[]): Promise<void> =>
  choose(app, workspaceIds, (offered, close) => (
    <LandDialog
      offered={offered}
      onLand={(chosen, how) => {
        close();
        app.attempt(() => runQueue(app, chosen, how));
      }}
    />
  ));

/** Opens the dialog that drops tasks, with those of these workspaces ticked. */
export const dropTasks = (app: App, workspaceIds: string[]): Promise<void> =>
  choose(app, workspaceIds, (offered, close) => (
    <DropDialog
      offered={offered}
      close={close}
      onDrop={(chosen) => {
        close();
        app.attempt(() => runDrop(app, chosen));
      }}
    />
  ));

async function restore(app: App, tasks: Dropped[]): Promise<void> {
  const restored: ResultOf<'task.restore'>[] = [];
  app.notices.show(`Restoring ${listed(tasks)}`);
  for (const { repo, branch } of tasks) {
    restored.push(await app.session.server.call('task.restore', { repo, branch, workspace_id: app.workspace.id }));
  }
  if (restored[0]) await goToWorkspace(app, restored[0].workspace_id);
  app.notices.show([`Restored ${listed(tasks)}`, ...restored.flatMap(({ warning }) => warning ?? [])].join('\n'));
}

function pickDropped(app: App): void {
  const { server } = app.session;
  const items = async (): Promise<PickerItem[]> =>
    (await server.call('task.dropped', {})).tasks.map((task) => ({
      label: task.branch,
      detail: abbreviateHome(task.repo, server.remote?.home),
      hint: task.landed ? 'landed' : 'dropped',
      run: () => restore(app, [task]),
    }));
  openPicker(app, {
    title: 'Restore a task',
    verb: 'restore',
    empty: 'Nothing was dropped in the last seven days',
    items,
  });
}

function undoDrop(app: App): unknown {
  const last = lastDrops.get(app);
  lastDrops.delete(app);
  return last ? restore(app, last) : pickDropped(app);
}

async function syncTask(app: App, { id }: WorkspaceView): Promise<void> {
  try {
    const { branch, base, commits } = await app.session.server.call('task.sync', { workspace_id: id });
    app.notices.show(
      commits > 0 ? `Merged ${counted(commits, 'commit')} of ${base} into ${branch}` : `${branch} has all of ${base}`,
    );
  } catch (error) {
    if (!hasCode(error, 'conflict')) throw error;
    app.notices.show(
      [error.message, ...keyTo(app, 'task.fix', 'hands it to its agent')].join('\n'),
      'error',
      LONG_NOTICE_MS,
    );
  }
}

function askToPush(app: App, { id, task }: WorkspaceView): void {
  const push = async (): Promise<void> => {
    const { url, created } = await app.session.server.call('task.pr', { workspace_id: id });
    app.notices.show(`${created ? 'Opened' : 'Pushed to'} ${url}`, 'info', LONG_NOTICE_MS);
  };
  const detail = `What is uncommitted is committed first. The pull request is for ${task?.base}.`;
  confirm(app, `Push ${task?.branch}, and open a pull request?`, push, { verb: 'Push', detail });
}

const needsTask = (_: App, { task }: WorkspaceView): string | undefined => (task ? undefined : NO_TASK);

const ROW_ACTIONS: Aimed<WorkspaceView>[] = [
  {
    id: 'task.land',
    title: 'Land tasks',
    label: 'Land',
    keys: ['G'],
    keywords: 'merge squash rebase queue',
    run: (app, { id }) => landTasks(app, [id]),
  },
  {
    id: 'task.fix',
    title: 'Hand a conflict or failed check to the agent',
    label: 'Hand to its agent',
    keys: ['F'],
    keywords: 'fix resolve task',
    unavailable: needsTask,
    run: (app, { id }) => handOver(app, { workspace_id: id }),
  },
  {
    id: 'task.sync',
    title: 'Sync the task with its base',
    label: 'Sync with its base',
    keywords: 'merge update',
    unavailable: needsTask,
    run: syncTask,
  },
  {
    id: 'task.pr',
    title: 'Open a pull request for the task',
    label: 'Open a pull request',
    keywords: 'push gh github',
    unavailable: needsTask,
    run: askToPush,
  },
  {
    id: 'task.drop',
    title: 'Drop tasks',
    label: 'Drop',
    keys: ['D'],
    keywords: 'delete discard worktree',
    danger: true,
    run: (app, { id }) => dropTasks(app, [id]),
  },
];

export function landingFeature(app: App): Feature {
  return {
    actions: inGroup('Agents', [
      ...ROW_ACTIONS.map((action) => atFocus(action, () => app.workspace)),
      { id: 'task.undoDrop', title: 'Undo the last drop', keys: ['Z'], keywords: 'restore task', run: undoDrop },
      { id: 'task.restore', title: 'Restore a dropped task', keywords: 'undo', run: pickDropped },
      {
        id: 'task.watch',
        title: 'Watch or cancel landings',
        keys: ['W'],
        keywords: 'progress check output queue task',
        run: () => showProgress(app),
      },
    ]),
    rowMenu: (row) => (row.task ? ROW_ACTIONS.map((action) => itemFor(app, action, row)) : []),
  };
}
