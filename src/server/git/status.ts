import type { Branch } from '../model/reports.ts';
import { SHORT_ID_LENGTH } from './locate.ts';
import type { Git } from './run.ts';

/** One changed file is all that we need to hear of. */
const MAX_OUTPUT_BYTES = 16 * 1024;

/** Untracked files count as changes, unless the repository's `status.showUntrackedFiles` says not. */
export async function readStatus(git: Git): Promise<(Branch & { detached: boolean }) | undefined> {
  const args = ['--porcelain=v2', '--branch', '--no-ahead-behind', '--no-renames'];
  const { stdout } = await git.run('status', args, { maxBuffer: MAX_OUTPUT_BYTES });
  const header = (name: string): string | undefined => new RegExp(`^# branch\\.${name} (.+)$`, 'm').exec(stdout)?.[1];
  const detached = header('head') === '(detached)';
  const branch = detached ? header('oid')?.slice(0, SHORT_ID_LENGTH) : header('head');
  return branch === undefined ? undefined : { branch, dirty: /^[12u?] /m.test(stdout), detached };
}
