import { isProgramaError } from '../../protocol/errors.ts';
import type { ResultOf } from '../../protocol/methods/index.ts';
import { plainOutput } from '../../protocol/wording/output.ts';
import { defineCommand, type Family } from '../command.ts';
import type { Context } from '../context.ts';
import { UsageError } from '../errors.ts';
import { counted, pairs, printable, rowsOr } from '../output.ts';
import { absolutePath, offering, operand, text, toggle, wordList } from '../params.ts';
import { askYesOrNo, hasTerminal, printError, printLine, printToStderr } from '../stdio.ts';
import { askingForTrust, repo, taskName } from './task.ts';

const taskNames = offering('task', wordList('Their branches. Default: the task that this runs in'));
const message = { ...text('text', "Of the commit. Default: from the task's commits, or its prompt"), alias: 'm' };

const isWatched = ({ out }: Context): boolean => hasTerminal() && !out.wantsJson;

/** Prints each step, and what is printed during it, until the signal aborts. */
async function follow({ call }: Context, signal: AbortSignal): Promise<void> {
  const seen = new Map<string, { step: string | null; printed: number }>();
  for (let after: number | undefined; !signal.aborted; ) {
    const { revision, jobs } = await call('task.progress', { after, own: true }, { signal });
    after = revision;
    for (const { path, branch, step, output, printed } of jobs) {
      const last = seen.get(path) ?? { step: 'Starting', printed: 0 };
      if (signal.aborted || !step) continue;
      if (step !== last.step && !['Queued', 'Starting'].includes(step)) printError(printable(`${branch}: ${step}`));
      if (printed > last.printed) printToStderr(Buffer.from(plainOutput(output.slice(last.printed - printed))));
      seen.set(path, { step, printed });
    }
  }
}

/** The server goes on if the caller merely goes away, as when it runs in the task that has landed. C-c cancels. */
async function watching<Result>(context: Context, call: () => Promise<Result>): Promise<Result> {
  await context.connectOrStart();
  const cancel = (): void => void context.call('task.cancel', { own: true }).catch(() => {});
  return askingForTrust(context, async () => {
    const stop = new AbortController();
    process.once('SIGINT', cancel);
    if (isWatched(context)) follow(context, stop.signal).catch(() => {});
    try {
      return await call();
    } finally {
      stop.abort();
      process.off('SIGINT', cancel);
    }
  });
}

/** Those that succeeded are reported even if others failed. */
async function reportAll<Result extends object>(
  context: Context,
  call: () => Promise<Result>,
  lines: (result: Result) => string[],
): Promise<void> {
  const report = (result: Result): void => context.out.result(result, lines(result).join('\n') || undefined);
  try {
    report(await watching(context, call));
  } catch (error) {
    if (isProgramaError(error) && error.data?.failed) report({ code: error.code, ...error.data } as Result);
    throw error;
  }
}

/** What hooks printed, for a caller who has not watched it go by. */
const unseen = (context: Context, output: string): string[] => (output && !isWatched(context) ? [output] : []);

const dropLine = (verb: string, { branch, unlanded }: ResultOf<'task.drop'>['dropped'][number]): string =>
  printable(`${verb} ${branch}: ${unlanded ? `unlanded: ${unlanded}` : 'nothing unlanded'}`);

export const landing: Family = {
  title: 'Landing tasks',
  commands: [
    defineCommand({
      name: 'task sync',
      summary: "Merge a task's base into it",
      params: { task: taskName, repo },
      async run({ task: branch, repo = absolutePath('.') }, context) {
        const result = await watching(context, () => context.call('task.sync', { repo, branch }));
        const { output, ...fields } = result;
        context.out.result(result, [...unseen(context, output), printable(`OK synced ${pairs(fields)}`)].join('\n'));
      },
    }),
    defineCommand({
      name: 'task land',
      summary: 'Merge tasks into their base, once the merged result passes',
      details: 'Several land in a queue. One that fails does not stop the others, and makes the exit status 1.',
      example: 'task land fix-flaky-login-test -m "Steady the login test"',
      params: {
        tasks: taskNames,
        squash: toggle('As one commit. This is the default'),
        rebase: toggle('With its own commits, on top of the base'),
        merge: toggle('With a merge commit'),
        message,
        repo,
      },
      async run({ tasks: branches, repo = absolutePath('.'), message, ...flags }, context) {
        const [strategy, another] = (['squash', 'rebase', 'merge'] as const).filter((name) => flags[name]);
        if (another) throw new UsageError('task land takes only one of --squash, --rebase and --merge');
        await reportAll(
          context,
          () => context.call('task.land', { repo, branches, strategy, message }),
          ({ landed }) =>
            landed.flatMap(({ branch, base, commit, warning, output }) => {
              if (warning && !context.out.wantsJson) printError(`Warning: ${warning}`);
              return [...unseen(context, output), printable(`OK landed ${pairs({ branch, base, commit })}`)];
            }),
        );
      },
    }),
    defineCommand({
      name: 'task fix',
      summary: "Hand a conflict or a failed check to the task's agent",
      params: { task: taskName, repo },
      async run({ task: branch, repo = absolutePath('.') }, context) {
        const result = await watching(context, () => context.call('task.fix', { repo, branch }));
        context.out.result(result, printable(`OK prompted ${pairs({ branch: result.branch })}`));
      },
    }),
    defineCommand({
      name: 'task pr',
      summary: 'Commit and push a task, and open a pull request with gh',
      params: { task: taskName, message, draft: toggle('As a draft'), repo },
      async run({ task: branch, repo = absolutePath('.'), message, draft }, context) {
        const result = await watching(context, () => context.call('task.pr', { repo, branch, message, draft }));
        context.out.result(result, printable(result.url));
      },
    }),
    defineCommand({
      name: 'task drop',
      summary: 'Remove tasks, with their worktrees, workspaces and branches',
      details: 'At a terminal it asks once. For seven days, task restore brings a task back.',
      example: 'task drop race/2 race/3',
      params: {
        tasks: taskNames,
        yes: { ...toggle('Do not ask'), alias: 'y' },
        force: toggle('Even if teardown fails'),
        'dry-run': toggle('Only say what is unlanded'),
        repo,
      },
      async run({ tasks: branches, repo = absolutePath('.'), yes, force, 'dry-run': isDryRun }, context) {
        const call = (dry_run: boolean) => () => context.call('task.drop', { repo, branches, force, dry_run });
        if (isDryRun)
          return reportAll(context, call(true), ({ dropped }) => dropped.map((each) => dropLine('Would drop', each)));
        if (!yes && isWatched(context)) {
          const { dropped } = await watching(context, call(true));
          for (const each of dropped) printLine(dropLine('Drop', each));
          if (!(await askYesOrNo(`Drop ${counted(dropped.length, 'task')}? task restore undoes it for seven days.`))) {
            context.exitCode = 1;
            return;
          }
        }
        await reportAll(context, call(false), ({ dropped }) => dropped.map((each) => dropLine('OK dropped', each)));
      },
    }),
    defineCommand({
      name: 'task restore',
      summary: 'Bring back a task that was dropped in the last seven days',
      example: 'task restore race/2',
      params: {
        task: operand(offering('dropped task', text('task', 'Its branch. Default: the last that was dropped'))),
        list: toggle('Only list those that can be restored'),
        repo,
      },
      async run({ task, list, repo = absolutePath('.') }, context) {
        const { out } = context;
        await context.connectOrStart();
        if (list) {
          const result = await context.call('task.dropped', { repo });
          const rows = result.tasks.map(
            (each) => `${each.branch}  ${each.landed ? 'landed' : 'dropped'} ${each.dropped_at}`,
          );
          return out.result(result, rowsOr('Nothing to restore', rows.map(printable)));
        }
        const result = await context.call('task.restore', { ...context.target(), repo, branch: task });
        const { branch, path } = result;
        const line = `OK restored ${pairs({ branch, path })} ${out.handles(result, 'workspace')}`;
        out.result(result, printable(line), out.chosenFormat ?? 'both');
      },
    }),
  ],
};
