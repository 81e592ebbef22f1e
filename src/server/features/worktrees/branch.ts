import { defaultBranches } from '../../host/git/branches.ts';
import { GIT_TIMEOUT_MS, gitOutput, outputOf, type Repo } from './repo.ts';

/* Deleting a task's branch so that it can be made again. */

/** Its section of git's configuration. */
export async function settingsOf({ git }: Repo, branch: string): Promise<[string, string][]> {
  const entries = (await gitOutput(git, 'config', ['--local', '--list', '-z'])).matchAll(
    /(?<=^|\0)branch\.([^\n\0]+)\.([^.\n\0]+)(?:\n([^\0]*))?\0/g,
  );
  return [...entries].filter(([, name]) => name === branch).map(([, , key = '', value = 'true']) => [key, value]);
}

/** Saves the commits that no default branch has. Any other branch may itself be deleted before this one is restored. */
export async function saveBranch({ git }: Repo, branch: string, file: string): Promise<void> {
  const range = ['--ignore-missing', `refs/heads/${branch}`, '--not', ...(await defaultBranches(git))];
  if ((await gitOutput(git, 'rev-list', ['-1', ...range, '--'])) === '') return;
  outputOf('bundle', await git.runAsUser(['bundle', 'create', '--quiet', file, ...range], { timeout: GIT_TIMEOUT_MS }));
}

/** A branch that has moved since `head` was saved stays. */
export async function deleteBranch({ git }: Repo, branch: string, head: string): Promise<void> {
  const { exitCode } = await git.run('update-ref', ['-d', `refs/heads/${branch}`, head]);
  if (exitCode === 0) await git.run('config', ['--local', '--remove-section', `branch.${branch}`]);
}
