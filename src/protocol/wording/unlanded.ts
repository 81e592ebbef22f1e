import { counted } from '../../base/wording/counted.ts';
import type { TaskView } from '../client-events.ts';

/** The work that a task's base lacks, such as `+14 -12, 2 commits`. Null if there is none. */
export function unlandedWork(
  task: Pick<TaskView, 'additions' | 'deletions' | 'ahead' | 'merged' | 'uncommitted'>,
): string | null {
  const { additions, deletions, ahead, merged, uncommitted } = task;
  const parts = [
    additions + deletions > 0 && `+${additions} -${deletions}`,
    ahead > 0 && counted(ahead, 'commit'),
    uncommitted && counted(uncommitted, 'uncommitted file'),
  ];
  return (!merged && parts.filter(Boolean).join(', ')) || null;
}
