import { existsSync } from 'node:fs';
import { link, readFile, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ProgramaError } from '../../../../protocol/errors.ts';
import { locateRepository } from '../../../host/git/locate.ts';
import type { Git } from '../../../host/git/run.ts';
import { UNFINISHED } from '../../worktrees/git-directory.ts';
import { GIT_TIMEOUT_MS, gitOutput, outputOf } from '../../worktrees/repo.ts';
import { failure, type Job, named } from './jobs.ts';
import type { Opened } from './subject.ts';

/* Turning a task's uncommitted work into a commit. */

const MAX_SUBJECT = 72;
const MAX_LISTED = 50;
const MARKERS = /^<{7} [\s\S]*^>{7} /m;

export const recordsOf = (output: string): string[] => output.split('\0').filter(Boolean);

/** As the person's own `git status` has them. A folder, which ends in a slash, is another repository. */
export async function uncommittedFiles(git: Git): Promise<string[]> {
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=dirty'];
  // A monitor may not have heard of the last change yet.
  const args = ['-c', 'core.fsmonitor=', '--no-optional-locks', 'status', ...flags];
  return recordsOf(outputOf('status', await git.runAsUser(args, { timeout: GIT_TIMEOUT_MS }))).map((entry) =>
    entry.slice(3),
  );
}

async function pathsInIndex(git: Git, flag: string): Promise<string[]> {
  const entries = recordsOf(await gitOutput(git, 'ls-files', ['-z', flag]));
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
}

export const unmergedFiles = (git: Git): Promise<string[]> => pathsInIndex(git, '--unmerged');

export async function gitDirectoryAt(path: string): Promise<string> {
  const found = await locateRepository(path);
  if (found?.root === path) return found.gitDirectory;
  throw new ProgramaError('worktree_not_found', `${path} is no longer a worktree`, { path });
}

export const unfinishedIn = (gitDirectory: string): string | undefined =>
  UNFINISHED.find((name) => existsSync(join(gitDirectory, name)));

/**
 * The files whose conflicts are still to be resolved. An agent in a sandbox cannot run `git add`, so a file that was
 * written since the merge and has no markers counts as resolved.
 */
export async function unresolvedFiles(git: Git, gitDirectory: string): Promise<string[]> {
  const merge = await stat(join(gitDirectory, 'MERGE_HEAD')).catch(() => undefined);
  const unmerged = await unmergedFiles(git);
  if (!merge) return unmerged;
  const found: string[] = [];
  for (const file of new Set([...unmerged, ...(await pathsInIndex(git, '--resolve-undo'))])) {
    const path = join(git.directory, file);
    const stats = await stat(path).catch(() => undefined);
    const isUntouched = unmerged.includes(file) && stats !== undefined && stats.mtimeMs <= merge.mtimeMs;
    if (isUntouched || (stats?.isFile() && MARKERS.test(await readFile(path, 'latin1')))) found.push(file);
  }
  return found;
}

export function conflictIn(job: Job, what: string, files: string[], needsRebase?: boolean): ProgramaError {
  job.fault = { kind: 'conflict', files, needsRebase };
  return new ProgramaError('conflict', `${what} in ${named(files)}`, { files });
}

function subjectLine(text: string): string {
  const line = text.trim().split(/[\r\n]/)[0] as string;
  return line.length <= MAX_SUBJECT ? line : line.slice(0, MAX_SUBJECT + 1).replace(/\s+\S*$/, '');
}

/**
 * The message of its only commit. Else what was asked, or else its first commit's subject, above a list of its commits.
 * `isPartial`: for a commit of only what is uncommitted.
 */
export async function defaultMessage(
  { git, base, name, details }: Opened,
  { isPartial = false } = {},
): Promise<string> {
  const asked = subjectLine(details.prompt ?? '');
  if (isPartial) return asked || name;
  const range = ['--no-merges', '--reverse', '-z', '--format=%B', 'HEAD', `^${base.commit}`, '--'];
  const messages = recordsOf(await gitOutput(git, 'log', range)).map((message) => message.trim());
  if (messages.length === 1 && messages[0]) return messages[0];
  const subjects = messages.map(subjectLine);
  const title = asked || subjects[0] || name;
  const listed = [...new Set(subjects)].filter((subject) => subject !== title).slice(0, MAX_LISTED);
  return [title, listed.map((subject) => `- ${subject}`).join('\n')].join('\n\n').trim();
}

export const messageFlags = (message: string): string[] => ['--cleanup=whitespace', `--message=${message}`];

export async function commit(job: Job, git: Git, flags: string[]): Promise<void> {
  const { ok, output } = await job.git(git, ['commit', '--quiet', ...flags]);
  if (ok) return;
  job.fault = { kind: 'commit', output };
  job.problem = 'Commit failed';
  throw failure('git_command_failed', `git commit failed for ${job.subject.name}`, output);
}

/** It also concludes a merge whose conflicts are resolved. If it fails, what was staged is as it was. */
export async function commitWork(job: Job, { git, name, path }: Opened, message: string): Promise<void> {
  const gitDirectory = await gitDirectoryAt(path);
  const unfinished = unfinishedIn(gitDirectory);
  const isMerging = unfinished === 'MERGE_HEAD';
  if (unfinished && !isMerging) {
    throw new ProgramaError('invalid_state', `${name} has a rebase, cherry-pick or bisect under way: finish it first`);
  }
  const unresolved = await unresolvedFiles(git, gitDirectory);
  if (unresolved.length > 0) throw conflictIn(job, `${name} has unresolved conflicts`, unresolved);
  const files = await uncommittedFiles(git);
  if (files.length === 0 && !isMerging) return;
  const inner = files.find((file) => file.endsWith('/'));
  if (inner) throw new ProgramaError('invalid_state', `${name} has another repository in ${inner}: move or ignore it`);

  job.begin('Committing');
  const [index, before] = [join(gitDirectory, 'index'), join(gitDirectory, 'programa-index')];
  await rm(before, { force: true });
  // Git replaces the index and never writes into it, so a link keeps the old one, and its time.
  await link(index, before).catch(() => {});
  const head = await gitOutput(git, 'rev-parse', ['HEAD']);
  try {
    await job.gitOrFail(git, ['add', '--all']);
    const isEmpty = (await git.run('diff', ['--cached', '--quiet'])).exitCode === 0;
    if (isMerging) await commit(job, git, ['--no-edit', '--cleanup=strip']);
    else if (!isEmpty) await commit(job, git, messageFlags(message));
  } catch (error) {
    if (head === (await gitOutput(git, 'rev-parse', ['HEAD']))) await rename(before, index).catch(() => {});
    throw error;
  } finally {
    await rm(before, { force: true });
  }
}
