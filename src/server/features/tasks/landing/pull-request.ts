import { ProgramaError } from '../../../../protocol/errors.ts';
import type { Git } from '../../../host/git/run.ts';
import { hasGh, readPullRequest } from '../../branches/pull-request.ts';
import { GIT_TIMEOUT_MS, gitOutput } from '../../worktrees/repo.ts';
import { LOCAL } from '../base.ts';
import { commitWork, defaultMessage } from './commit.ts';
import { failure, type Job } from './jobs.ts';
import type { Opened } from './subject.ts';

/** As `git push` would choose, and else the only remote. */
function pushRemote(git: Git, branch: string): string {
  const { remotes } = git;
  const keys = [`branch.${branch}.pushremote`, 'remote.pushdefault', `branch.${branch}.remote`];
  const choices = [...keys.map((key) => git.setting(key)), remotes.length === 1 ? remotes[0] : 'origin'];
  const remote = choices.find((each) => each && remotes.includes(each));
  if (remote) return remote;
  const why = remotes.length === 0 ? 'the repository has no remote' : 'set remote.pushDefault to choose a remote';
  throw new ProgramaError('invalid_state', `${branch} cannot be pushed: ${why}`);
}

/** Commits and pushes the task, and opens a pull request unless it has one. It never forces. */
export async function openPullRequest(
  job: Job,
  task: Opened,
  { message: given, draft }: { message?: string; draft: boolean },
): Promise<{ url: string; created: boolean }> {
  const { git, base, name, worktree } = task;
  if (!(await hasGh())) {
    throw new ProgramaError(
      'unavailable',
      "a pull request needs GitHub's gh, which is not on PATH. Nothing was pushed",
    );
  }
  if (!worktree.branch) throw new ProgramaError('invalid_state', `${name} is on no branch`);
  if (git.setting(`branch.${name}.merge`)?.startsWith('refs/pull/')) {
    throw new ProgramaError('invalid_state', `${name} is a pull request from a fork, which it cannot be pushed to`);
  }
  const remote = pushRemote(git, name);
  const [title = '', ...body] = (given ?? (await defaultMessage(task))).trim().split('\n');
  await commitWork(job, task, given ?? (await defaultMessage(task, { isPartial: true })));
  if ((await gitOutput(git, 'rev-list', ['-1', 'HEAD', `^${base.commit}`, '--'])) === '') {
    throw new ProgramaError('invalid_state', `${name} has nothing that ${task.baseName} lacks`);
  }
  job.begin('Pushing');
  // By its full name, since a branch that was started from origin/main tracks that.
  await job.gitOrFail(git, ['push', '--set-upstream', '--', remote, `${LOCAL}${name}:${LOCAL}${name}`]);

  job.begin('Opening a pull request');
  const existing = await readPullRequest(git).catch(() => null);
  if (existing?.state === 'open') return { url: existing.url, created: false };
  const target = base.ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');
  const args = ['pr', 'create', '--base', target, '--title', title, '--body', body.join('\n').trim()];
  const options = { timeout: GIT_TIMEOUT_MS, cancelSignal: job.signal };
  const { exitCode, stdout, stderr } = await git.gh([...args, ...(draft ? ['--draft'] : [])], options);
  job.signal.throwIfAborted();
  const url = stdout.match(/^https?:\/\/\S+$/gm)?.at(-1);
  if (exitCode === 0 && url) return { url, created: true };
  throw failure('unavailable', `${name} was pushed to ${remote}, but gh opened no pull request`, stderr.trim());
}
