import * as z from 'zod';
import { PROVIDERS } from '../../../agents/index.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { commitOf } from '../../host/git/branches.ts';
import { hasGh } from '../branches/pull-request.ts';
import { causeOf, GIT_TIMEOUT_MS, gitOutput, outputOf, type Repo } from '../worktrees/repo.ts';

/* Issues and pull requests that a task starts from, by way of the person's `gh`. */

/** Such as `.claude` and `opencode.json`. A `.github` that is listed whole is a link, which may lead anywhere. */
const NAMES = PROVIDERS.join('|');
const AGENT_SETTINGS = new RegExp(
  `^(\\.(${NAMES}|mcp|agents|env$)|(${NAMES})\\.json|\\.github($|/(hooks|copilot|mcp)))`,
  'i',
);

const issueFormat = z.object({ title: z.string(), body: z.string(), url: z.string() });
const pullFormat = z.object({
  url: z.string(),
  headRefName: z.string(),
  baseRefName: z.string(),
  isCrossRepository: z.boolean(),
});

async function view<Format extends z.ZodObject>(
  { git }: Repo,
  kind: 'issue' | 'pr',
  number: number,
  format: Format,
): Promise<z.infer<Format>> {
  if (!(await hasGh())) throw new ProgramaError('unavailable', `--${kind} needs GitHub's gh, which is not on PATH`);
  const args = [kind, 'view', String(number), '--json', Object.keys(format.shape).join(',')];
  const result = await git.gh(args, { timeout: 30_000, maxBuffer: 4 * 1024 * 1024 });
  const failure = (why: string): ProgramaError => new ProgramaError('unavailable', `gh ${kind} view ${number}: ${why}`);
  if (result.exitCode !== 0) throw failure(result.stderr.trim().split('\n')[0] || causeOf(result));
  try {
    return format.parse(JSON.parse(result.stdout));
  } catch {
    throw failure('it did not print the JSON that was asked for');
  }
}

export const readIssue = (repo: Repo, number: number): Promise<z.infer<typeof issueFormat>> =>
  view(repo, 'issue', number, issueFormat);

export interface PullRequestHead {
  /** Its own branch's name, unless that is in a fork, where it may well be `main`. */
  branch: string;
  isFork: boolean;
  /** It is a fork with project settings that an agent would load, such as hooks and MCP servers. */
  steersAgents?: boolean;
  /** What has been fetched: a remote-tracking ref, or a fork's commit. */
  start: string;
  /** The full ref of what it is to be merged into. */
  base: string;
  remote: string;
}

/** The remote of the repository that has the pull request. */
function remoteOf({ git, main }: Repo, url: string): string {
  const project = /([^/]+\/[^/]+)\/pull\/\d+$/.exec(url.toLowerCase())?.[1];
  const projectOf = (remote: string): string | undefined =>
    /([^/:]+\/[^/]+?)(\.git)?\/?$/.exec(git.setting(`remote.${remote}.url`)?.toLowerCase() ?? '')?.[1];
  const { remotes } = git;
  const remote = remotes.find((each) => projectOf(each) === project) ?? (remotes.length === 1 && remotes[0]);
  if (!remote) throw new ProgramaError('not_found', `no remote of ${main.path} is the repository of ${url}`);
  return remote;
}

export async function fetchPullRequest(repo: Repo, number: number): Promise<PullRequestHead> {
  const { url, headRefName, baseRefName, isCrossRepository: isFork } = await view(repo, 'pr', number, pullFormat);
  const remote = remoteOf(repo, url);
  const fetch = async (from: string, to: string): Promise<void> => {
    const args = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--', remote, `+${from}:${to}`];
    outputOf('fetch', await repo.git.runAsUser(args, { timeout: GIT_TIMEOUT_MS }));
  };
  const base = `refs/remotes/${remote}/${baseRefName}`;
  await fetch(`refs/heads/${baseRefName}`, base);
  if (!isFork) {
    const start = `refs/remotes/${remote}/${headRefName}`;
    await fetch(`refs/heads/${headRefName}`, start);
    return { branch: headRefName, isFork, start, base, remote };
  }
  // FETCH_HEAD would do, but any other fetch may overwrite it.
  const scratch = `refs/programa/fetched/${crypto.randomUUID()}`;
  await fetch(`refs/pull/${number}/head`, scratch);
  const start = (await commitOf(repo.git, scratch)) as string;
  await repo.git.run('update-ref', ['-d', scratch]);
  const names = await gitOutput(repo.git, 'ls-tree', [
    '--full-tree',
    '--name-only',
    '-z',
    start,
    '--',
    '.',
    '.github/',
  ]);
  const steersAgents = names.split('\0').some((name) => AGENT_SETTINGS.test(name));
  return { branch: `pr-${number}`, isFork, steersAgents, start, base, remote };
}
