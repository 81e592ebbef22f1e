import type { TaskStanding } from '../../../protocol/methods/task.ts';
import { gitOutput } from '../worktrees/repo.ts';
import type { Task } from './find.ts';

/** Of its commits alone. */
export async function standingOf({ repo: { git }, branch, base }: Task): Promise<TaskStanding> {
  const range = [`refs/heads/${base}...refs/heads/${branch}`, '--'];
  const counts = await gitOutput(git, 'rev-list', ['--left-right', '--count', ...range]);
  const [behind = 0, ahead = 0] = counts.split('\t').map(Number);
  const stat = await gitOutput(git, 'diff', ['--shortstat', ...range]);
  const [additions = 0, deletions = 0] = [/(\d+) ins/, /(\d+) del/].map((each) => Number(each.exec(stat)?.[1] ?? 0));
  return { additions, deletions, ahead, behind, merged: false, check: null, conflicts_with: [] };
}
