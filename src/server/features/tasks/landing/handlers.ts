import { existsSync } from 'node:fs';
import { join } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { isProgramaError, messageOf, ProgramaError } from '../../../../protocol/errors.ts';
import type { ResultOf } from '../../../../protocol/methods/index.ts';
import { unlandedWork } from '../../../../protocol/wording/unlanded.ts';
import type { Core } from '../../../core/core.ts';
import { workspaceIds } from '../../../core/results/ids.ts';
import type { Connection } from '../../../core/socket/connection.ts';
import type { Handlers } from '../../../core/socket/context.ts';
import type { Worktrees } from '../../worktrees/create.ts';
import { worktreeTurns } from '../../worktrees/remove.ts';
import { Repo } from '../../worktrees/repo.ts';
import { restorable, restoreWorktree } from '../../worktrees/restore.ts';
import {
  callerOf,
  occupants,
  openAsWorkspace,
  ownWorkspace,
  parentAmong,
  workingAgentIn,
} from '../../worktrees/workspaces.ts';
import { trustedConfig } from '../config.ts';
import { defaultMessage } from './commit.ts';
import { checkDroppable, closeWorkspaceOf, drop } from './drop.ts';
import type { Forecast } from './forecast.ts';
import { agentOf, handOver } from './hand-over.ts';
import type { Fault, Job, Jobs } from './jobs.ts';
import { type Landing, land } from './land.ts';
import { openPullRequest } from './pull-request.ts';
import {
  checkAtRest,
  findSubjects,
  nameOf,
  type Opened,
  openSubject,
  type Selection,
  type Subject,
} from './subject.ts';
import { sync } from './sync.ts';

type Landed = ResultOf<'task.land'>['landed'][number];

interface One {
  repo?: string;
  branch?: string;
  workspace_id?: string;
}

/** Every task has its turn. Then the first failure's code stands for all, and the data tells them apart. */
async function allOf<Result>(
  subjects: Subject[],
  key: string,
  run: (subject: Subject) => Promise<Result>,
): Promise<Result[]> {
  const outcomes = await Promise.allSettled(subjects.map(run));
  const done = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  const failed = outcomes.flatMap((outcome, at) => {
    if (outcome.status === 'fulfilled') return [];
    const { code, message, data } = isProgramaError(outcome.reason)
      ? outcome.reason
      : new ProgramaError('internal_error', messageOf(outcome.reason));
    return [{ ...data, branch: subjects[at]?.name, code, message }];
  });
  if (!failed[0]) return done;
  const { code, message: _, ...data } = failed[0];
  throw new ProgramaError(code, failed.map(({ message }) => message).join('\n'), { ...data, [key]: done, failed });
}

export function landingHandlers(core: Core, worktrees: Worktrees, jobs: Jobs, forecast: Forecast) {
  /** By main checkout. */
  const queues = new Map<string, LimitFunction>();

  const findAll = async (asker: Connection, selection: Selection): Promise<Subject[]> =>
    (await findSubjects(core, selection)).map((subject) => ({ ...subject, asker }));

  async function findOne(asker: Connection, { repo, branch, workspace_id }: One): Promise<Subject> {
    const workspace_ids = workspace_id && !repo ? [workspace_id] : [];
    return (await findAll(asker, { repo, branches: branch ? [branch] : [], workspace_ids }))[0] as Subject;
  }

  /** For what changes the task's files or commits them. */
  function atRest<Result>(
    subject: Subject,
    problem: string,
    work: (job: Job, task: Opened) => Promise<Result>,
  ): Promise<Result> {
    return jobs.run(subject, problem, async (job) => {
      const task = await openSubject(subject);
      checkAtRest(core, task);
      return work(job, task);
    });
  }

  function closeGone(gone: Set<string>): void {
    worktrees.emit('changed');
    // One may have been restored while the others were still landing.
    for (const path of gone) if (!existsSync(join(path, '.git'))) closeWorkspaceOf(core, path);
  }

  async function landAndDrop(job: Job, how: Landing, gone: Set<string>): Promise<Landed> {
    const { name, path } = job.subject;
    const landed = await land(core, job, how);
    job.hasLanded = true;
    const rest = await drop(core, job, { landed }).then(
      (kept_until) => gone.add(path) && { kept_until },
      (error: unknown) => ({ warning: `${name} has landed, but is still there: ${messageOf(error)}` }),
    );
    return { branch: name, base: landed.base, commit: landed.commit, ...rest, output: job.output };
  }

  return {
    'task.sync': async ({ connection }, params) =>
      atRest(await findOne(connection, params), 'Sync failed', async (job, task) => {
        const commits = await sync(job, task);
        return { branch: task.name, base: task.baseName, commits, output: job.output };
      }),

    'task.land': async ({ connection }, params) => {
      const subjects = await findAll(connection, params);
      const checks = new Map<string, string | undefined>();
      for (const main of new Set(subjects.map((each) => each.main)))
        checks.set(main, trustedConfig(await Repo.open(main)).check);
      const gone = new Set<string>();
      const landed = allOf(subjects, 'landed', (subject) => {
        const queue = queues.get(subject.main) ?? pLimit(1);
        queues.set(subject.main, queue);
        const message = params.messages?.[subject.path] ?? params.message;
        const how = { strategy: params.strategy, message, check: checks.get(subject.main) };
        return jobs.run(subject, 'Landing failed', (job) => landAndDrop(job, how, gone), queue);
      });
      return { landed: await landed.finally(() => closeGone(gone)) };
    },

    'task.pr': async ({ connection }, params) =>
      atRest(await findOne(connection, params), 'Pull request failed', async (job, task) => {
        return { branch: task.name, ...(await openPullRequest(job, task, params)), output: job.output };
      }),

    'task.drop': async ({ connection }, { force, dry_run, ...selection }) => {
      const subjects = await findAll(connection, selection);
      for (const subject of subjects) await checkDroppable(core, subject);
      const paths = subjects.map(({ path }) => path);
      const views = await forecast.withFresh(paths, () => new Map(paths.map((path) => [path, forecast.viewOf(path)])));
      const describe = ({ name, path, main }: Subject): ResultOf<'task.drop'>['dropped'][number] => {
        const view = views.get(path);
        return {
          branch: name,
          path,
          repo: main,
          unlanded: view ? unlandedWork(view) : 'work that could not be measured',
        };
      };
      if (dry_run) return { dropped: subjects.map(describe) };
      const gone = new Set<string>();
      const turn = pLimit(1);
      const dropped = allOf(subjects, 'dropped', async (subject) => {
        const kept_until = await jobs.run(subject, 'Drop failed', (job) => drop(core, job, { force }), turn);
        gone.add(subject.path);
        return { ...describe(subject), kept_until };
      });
      return { dropped: await dropped.finally(() => closeGone(gone)) };
    },

    'task.restore': (_, params) =>
      worktreeTurns(async () => {
        const repo = await Repo.open(params.repo);
        const { branch } = params;
        const kept = (await restorable(repo)).find(({ record }) => !branch || nameOf(record) === branch);
        if (!kept) {
          const what = branch ? `task ${branch}` : 'task';
          throw new ProgramaError('not_found', `${repo.main.path} has no dropped ${what} to restore`, { branch });
        }
        const { record } = kept;
        const warnings = await jobs.beforeExit(restoreWorktree(repo, kept));
        const all = await occupants(core);
        const caller = callerOf(core, params);
        const opening = { caller, parent: parentAmong(all, repo, caller), portBlock: record.dropped.task?.portBlock };
        const at = ownWorkspace(core.state, record.path) ?? openAsWorkspace(core, repo, record, opening);
        worktrees.emit('changed');
        return {
          ...workspaceIds(at),
          branch: nameOf(record),
          path: record.path,
          warning: warnings.join('. ') || undefined,
        };
      }),

    'task.dropped': async (_, { repo }) => ({
      tasks: (await restorable(repo ? await Repo.open(repo) : undefined)).map(({ record }) => ({
        ...{ branch: nameOf(record), repo: record.repo, landed: record.dropped.landed },
        ...{ dropped_at: record.removedAt, kept_until: record.expiresAt },
      })),
    }),

    'task.fix': async ({ connection }, params) => {
      const subject = await findOne(connection, params);
      const { name, path } = subject;
      const foreseen = await forecast.withFresh([path], () => forecast.conflictsOf(path));
      const fault: Fault | undefined =
        jobs.of(path)?.fault ?? (foreseen.length > 0 ? { kind: 'conflict', files: foreseen } : undefined);
      if (!fault) {
        const [rival] = forecast.viewOf(path)?.conflictsWith ?? [];
        const why = rival
          ? `conflicts only with ${rival}: land one of the two first`
          : 'has no conflict or failed check to hand over';
        throw new ProgramaError('invalid_state', `${name} ${why}`);
      }
      checkAtRest(core, await openSubject(subject));
      const terminal = await agentOf(core, subject);
      const prompt = await atRest(subject, 'Not handed over', (job, task) => handOver(job, task, terminal, fault));
      return { branch: name, surface_id: terminal.surface.id, prompt };
    },

    'task.progress': ({ signal, connection }, { after, own }) =>
      jobs.progress(after, signal, own ? connection : undefined),

    'task.cancel': ({ connection }, { paths, own }) => ({
      cancelled: jobs.cancel(paths, own ? connection : undefined),
    }),

    'client.landing_choices': async ({ find }, { window_id, workspace_ids, fresh }) => {
      const paths = new Map(find.window({ window_id }).workspaces.map(({ id, worktreePath }) => [id, worktreePath]));
      const names = new Map<string, string>();
      for (const id of workspace_ids) {
        const [subject] = await findSubjects(core, { workspace_ids: [id] }).catch(() => []);
        paths.set(id, subject?.path);
        if (subject) names.set(subject.path, subject.name);
      }
      const unknown = [...names.keys()].filter((path) => fresh || !forecast.viewOf(path));
      const choices = await forecast.withFresh(unknown, () =>
        [...paths].flatMap(([workspaceId, path = '']) => {
          const task = forecast.viewOf(path);
          const name = task?.branch ?? names.get(path);
          return name ? { workspaceId, name, path, task, isWorking: workingAgentIn(core, path) !== undefined } : [];
        }),
      );
      return { choices, warning: forecast.warning([...names.keys()]) };
    },

    'client.landing_message': async ({ connection }, params) => ({
      message: await defaultMessage(await openSubject(await findOne(connection, params))),
    }),
  } satisfies Handlers;
}
