import { ProgramaError } from '../../../protocol/errors.ts';
import type { ReviewMode } from '../../../protocol/review.ts';
import { commitOf, defaultBranches } from '../../host/git/branches.ts';
import { SHORT_ID_LENGTH } from '../../host/git/locate.ts';
import type { Git, GitCommand } from '../../host/git/run.ts';
import { recordedBase } from '../worktrees/repo.ts';

/* What the files are compared with. */

const LOCAL = 'refs/heads/';
const MAX_COMMITS = '--max-count=1000';
/** The entries of a reflog that make a commit, as against those that move to one. */
const MAKES_A_COMMIT = /^\w+ (commit|cherry-pick|revert|am|[^:]*\((pick|continue|reword|squash|fixup)\))[ :]/;

/** What a person has chosen. Whatever they have not is worked out afresh each time. */
export interface Comparison {
  mode?: ReviewMode;
  baseBranch?: string;
}

export interface Base {
  /** Null for the time before the first commit. */
  commit: string | null;
  name: string;
}

export interface Bases {
  head: string | null;
  /** Where the branch's own commits begin, or why that is not known. */
  branch: Base | ProgramaError;
  /** Where the agent's commits begin, if it has made any. */
  agent?: Base;
  isOnDefault: boolean;
}

async function lines(git: Git, command: GitCommand, args: string[]): Promise<string[]> {
  return (await git.run(command, args)).stdout.split('\n').filter(Boolean);
}

function nameOf(revision: string): string {
  if (/^[0-9a-f]{40,}$/.test(revision)) return revision.slice(0, SHORT_ID_LENGTH);
  return revision.replace(/^refs\/(heads|remotes|tags)\//, '');
}

/** The fork point that leaves the fewest commits. Undefined if none of the candidates exists. */
async function nearestFork(git: Git, candidates: string[]): Promise<Base | ProgramaError | undefined> {
  const measure = async (name: string): Promise<{ name: string; count: number }[]> => {
    const counts = await lines(git, 'rev-list', ['--count', '--end-of-options', 'HEAD', `^${name}^{commit}`, '--']);
    return counts.map((count) => ({ name, count: Number(count) }));
  };
  const [nearest] = (await Promise.all(candidates.map(measure))).flat().sort((a, b) => a.count - b.count);
  if (!nearest) return undefined;
  // While the base is being merged in, what it brings is not the branch's own work.
  const merging = await commitOf(git, 'MERGE_HEAD');
  const [commit] = await lines(git, 'merge-base', [
    '--end-of-options',
    nearest.name,
    'HEAD',
    ...(merging ? [merging] : []),
  ]);
  const name = nameOf(nearest.name);
  return commit ? { commit, name } : new ProgramaError('unavailable', `this branch shares no history with ${name}`);
}

const reflog = (git: Git, ref: string): Promise<string[]> =>
  lines(git, 'log', ['--walk-reflogs', MAX_COMMITS, '--format=%H %gs', ref, '--']);

/** What git remembers a branch to have been made from, for a repository with no default branch to go by. */
async function createdFrom(git: Git, branch: string): Promise<string[]> {
  const [, commit, from] =
    /^(\w+) branch: Created from (.+)$/.exec((await reflog(git, LOCAL + branch)).at(-1) ?? '') ?? [];
  if (!commit || !from) return [];
  if (from !== 'HEAD') return [from, commit];
  const move = (await reflog(git, 'HEAD')).findLast((entry) => entry.endsWith(` to ${branch}`));
  return [/checkout: moving from (\S+)/.exec(move ?? '')?.[1] ?? commit, commit];
}

/** Before the latest run of commits that were made in this work tree since `start`. What was pulled is not among them. */
async function beforeOwnCommits(git: Git, start: string | null): Promise<Base | undefined> {
  const [commits, entries] = await Promise.all([
    lines(git, 'rev-list', ['--first-parent', '--parents', MAX_COMMITS, 'HEAD', ...(start ? [`^${start}`] : []), '--']),
    reflog(git, 'HEAD'),
  ]);
  const own = new Set(entries.filter((entry) => MAKES_A_COMMIT.test(entry)).map((entry) => entry.split(' ')[0]));
  let base: Base | undefined;
  for (const [commit, parent] of commits.map((line) => line.split(' '))) {
    if (!own.has(commit)) break;
    base = parent ? { commit: parent, name: nameOf(parent) } : { commit: null, name: 'the start' };
  }
  return base;
}

/** `agentStart` is the commit that the terminal's agent began on: null if there was none yet, undefined with no agent. */
export async function findBases(git: Git, chosen: string | undefined, agentStart?: string | null): Promise<Bases> {
  const [head = null, [ref], defaults] = await Promise.all([
    commitOf(git, 'HEAD'),
    lines(git, 'symbolic-ref', ['--quiet', 'HEAD']),
    defaultBranches(git),
  ]);
  const branch = ref?.slice(LOCAL.length);
  const isOnDefault = defaults.some((each) => each === ref);
  if (!head) return { head, branch: { commit: null, name: 'the start' }, isOnDefault };

  const recorded = branch && (await recordedBase(git, branch));
  // The base may have moved on at its remote, and the branch have been rebased onto that.
  const copiesOf = (local: string): string[] =>
    local.startsWith(LOCAL) ? git.remotes.map((remote) => `refs/remotes/${remote}/${local.slice(LOCAL.length)}`) : [];
  const remoteFirst = defaults.toSorted((a, b) => Number(a.startsWith(LOCAL)) - Number(b.startsWith(LOCAL)));
  const usual = [
    ...(recorded ? [recorded, ...copiesOf(recorded)] : []),
    ...(ref && isOnDefault ? copiesOf(ref) : remoteFirst),
  ];
  const known = (await nearestFork(git, chosen ? [chosen] : [])) ?? (await nearestFork(git, [...new Set(usual)]));
  const created = known || !branch ? undefined : await nearestFork(git, await createdFrom(git, branch));
  const unknown = new ProgramaError('not_found', 'there is no default branch to compare with: choose a base');
  const fork = known ?? created ?? (branch && isOnDefault ? { commit: head, name: branch } : unknown);
  const agent = agentStart === undefined || agentStart === head ? undefined : await beforeOwnCommits(git, agentStart);
  return { head, branch: fork, agent, isOnDefault: isOnDefault && !created };
}

/** Where the committed work begins, if there is any. On a default branch, earlier commits are not the agent's. */
export function committedSince({ head, branch, agent, isOnDefault }: Bases): Base | undefined {
  const ahead = branch instanceof ProgramaError || branch.commit === head ? undefined : branch;
  return isOnDefault ? (agent ?? ahead) : (ahead ?? agent);
}
