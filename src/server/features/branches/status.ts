import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { untouched, withDisabledFilter } from '../../host/git/filters.ts';
import { SHORT_ID_LENGTH } from '../../host/git/locate.ts';
import { Git } from '../../host/git/run.ts';
import { submodulesOf } from '../../host/git/submodules.ts';
import type { Branch } from '../../model/reports.ts';

/** A few changed files are all that we need to hear of. */
const MAX_OUTPUT_BYTES = 64 * 1024;
/** A file whose contents, and nothing else, differ from the index. */
const EDITED = /^1 \.M N\.\.\. \d+ (\d+) \1 \w+ \w+ (.+)$/s;

export interface Status extends Branch {
  detached: boolean;
  commit: string;
}

async function areRealChanges(git: Git, changes: string[]): Promise<boolean> {
  const edited = changes.flatMap((change) => EDITED.exec(change)?.[2] ?? []);
  if (edited.length < changes.length) return true;
  const filtered = await withDisabledFilter(git, edited);
  return filtered.size < edited.length || (await untouched(git, edited)).size < edited.length;
}

async function hasDirtySubmodule(git: Git): Promise<boolean> {
  if (!existsSync(join(git.directory, '.gitmodules'))) return false;
  for (const { root, showsUntracked } of await submodulesOf(git)) {
    const status = await Git.open(root).then(
      (inner) => readStatus(inner, showsUntracked && git.setting('status.showuntrackedfiles') !== 'no'),
      () => undefined,
    );
    if (status?.dirty) return true;
  }
  return false;
}

/** Untracked files count as changes, unless the repository's `status.showUntrackedFiles` says not. */
export async function readStatus(git: Git, showsUntracked = true): Promise<Status | undefined> {
  const args = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'];
  if (!showsUntracked) args.push('--untracked-files=no');
  const records = (await git.run('status', args, { maxBuffer: MAX_OUTPUT_BYTES })).stdout.split('\0');
  const header = (name: string): string | undefined =>
    records.find((record) => record.startsWith(`# branch.${name} `))?.split(' ')[2];
  const [head, commit] = [header('head'), header('oid')];
  if (!head || !commit) return undefined;
  const detached = head === '(detached)';
  const changes = records.filter((record) => /^[12u?] /.test(record));
  const dirty = (await areRealChanges(git, changes)) || (await hasDirtySubmodule(git));
  return { branch: detached ? commit.slice(0, SHORT_ID_LENGTH) : head, dirty, detached, commit };
}
