import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { resolveLinks } from '../../../base/files/text-file.ts';
import { expandHome } from '../../../base/paths.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { Git, type GitCommand, type GitOptions } from '../../host/git/run.ts';
import type { RunResult } from '../../host/runner.ts';
import { requireExactlyOne } from '../../model/order.ts';

/*
 * What a branch was started from: a full ref such as `refs/heads/main`, or else a commit's id. It is in the branch's
 * section of git's configuration, so git renames and deletes it with the branch.
 */

const keyOf = (branch: string): string => `branch.${branch}.programaBase`;

export async function recordBase(git: Git, branch: string, base: string): Promise<void> {
  await gitOutput(git, 'config', ['--local', '--replace-all', keyOf(branch), base]);
}

/** Undefined for a branch that we did not make. The ref may have been deleted since. */
export async function recordedBase(git: Git, branch: string): Promise<string | undefined> {
  return (await git.run('config', ['--local', '--get', keyOf(branch)])).stdout || undefined;
}

export interface Worktree {
  path: string;
  /** Null if its HEAD is detached. */
  branch: string | null;
  /** Null for a bare repository. */
  head: string | null;
  isLocked: boolean;
}

export const GIT_TIMEOUT_MS = 120_000;
const NOT_A_REPOSITORY = /not a git repository|invalid gitfile/;

export const causeOf = ({ exitCode, stderr }: RunResult): string =>
  /^fatal: (.*)$/m.exec(stderr)?.[1] ??
  (stderr.trim().split('\n').at(-1) || (exitCode === undefined ? 'it was ended' : `it exited with ${exitCode}`));

/** What git printed. Any failure is `git_command_failed`. */
export function outputOf(command: string, result: RunResult): string {
  if (result.exitCode === 0) return result.stdout;
  throw new ProgramaError('git_command_failed', `git ${command} failed: ${causeOf(result)}`);
}

export async function gitOutput(git: Git, command: GitCommand, args: string[], options?: GitOptions): Promise<string> {
  return outputOf(command, await git.run(command, args, { timeout: GIT_TIMEOUT_MS, ...options }));
}

async function listWorktrees(git: Git): Promise<Worktree[]> {
  // Before 2.36, git has no -z here.
  const listing = await gitOutput(git, 'worktree list', ['-z']).catch(async () =>
    (await gitOutput(git, 'worktree list', [])).replaceAll('\n', '\0'),
  );
  return listing
    .split('\0\0')
    .filter(Boolean)
    .map((entry) => {
      const lines = entry.split('\0');
      const field = (name: string): string | null =>
        lines.find((line) => line.startsWith(name))?.slice(name.length) ?? null;
      return {
        path: field('worktree ') ?? '',
        branch: field('branch refs/heads/'),
        head: field('HEAD '),
        isLocked: field('locked') !== null,
      };
    });
}

/** A repository and its worktrees, as they were when it was opened. Open one for each job. */
export class Repo {
  private constructor(
    /** In the directory that it was opened from, whose HEAD is the one meant by `HEAD`. */
    readonly git: Git,
    private readonly directory: string,
    /** The git directory that all its worktrees share. */
    readonly commonDirectory: string,
    /** The main checkout first. */
    readonly worktrees: Worktree[],
  ) {}

  static async open(given: string): Promise<Repo> {
    const refusal = new ProgramaError('not_a_git_repo', `${given} is not in a git repository`, { repo: given });
    const directory = await realpath(`${expandHome(given)}/`).catch(() => undefined);
    if (!directory) throw refusal;
    try {
      const git = await Git.open(directory);
      const common = await gitOutput(git, 'rev-parse', ['--git-common-dir']);
      return new Repo(git, directory, await realpath(resolve(directory, common)), await listWorktrees(git));
    } catch (error) {
      throw error instanceof ProgramaError && NOT_A_REPOSITORY.test(error.message) ? refusal : error;
    }
  }

  get main(): Worktree {
    return this.worktrees[0] as Worktree;
  }

  /** A caller's path as git would record it. */
  resolve(path: string): string {
    return resolveLinks(resolve(this.directory, expandHome(path))).target;
  }

  find({ path, branch }: { path?: string; branch?: string }): Worktree {
    requireExactlyOne({ path, branch });
    const wanted = path && this.resolve(path);
    const found = this.worktrees.find((worktree) => (wanted ? worktree.path === wanted : worktree.branch === branch));
    if (found) return found;
    const what = wanted ? `at ${wanted}` : `on the branch ${branch}`;
    throw new ProgramaError('worktree_not_found', `${this.main.path} has no worktree ${what}`, { path, branch });
  }

  /** The full name of the branch or tag that the text stands for, if it stands for one. */
  async refOf(revision: string): Promise<string | undefined> {
    const args = ['--verify', '--quiet', '--symbolic-full-name', '--end-of-options', revision];
    const { stdout } = await this.git.run('rev-parse', args);
    return stdout.startsWith('refs/') ? stdout : undefined;
  }
}
