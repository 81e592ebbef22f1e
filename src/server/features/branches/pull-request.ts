import { access, constants } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { webUrl } from '../../../protocol/methods/params.ts';
import { type Git, trustedPath } from '../../host/git/run.ts';
import type { PullRequest } from '../../model/reports.ts';

const TIMEOUT_MS = 20_000;

const answer = z.object({
  number: z.int(),
  url: webUrl,
  state: z.enum(['OPEN', 'MERGED', 'CLOSED']),
  headRefName: z.string().nullish(),
  /** A check run has a conclusion once it has ended; a commit status has a state. */
  statusCheckRollup: z.array(z.object({ conclusion: z.string().nullish(), state: z.string().nullish() })).nullish(),
});

const PASSED = /^(SUCCESS|NEUTRAL|SKIPPED)$/;
const PENDING = /^(|PENDING|EXPECTED|STALE)$/;

function checksOf(outcomes: string[]): PullRequest['checks'] {
  if (outcomes.length === 0) return null;
  const others = outcomes.filter((outcome) => !PASSED.test(outcome));
  if (others.length === 0) return 'pass';
  return others.every((outcome) => PENDING.test(outcome)) ? 'pending' : 'fail';
}

export function hasGh(): Promise<boolean> {
  return Promise.any(trustedPath().map((folder) => access(join(folder, 'gh'), constants.X_OK))).then(
    () => true,
    () => false,
  );
}

/** That of the current branch, or null if it has none. It throws if `gh` cannot tell: offline, or not signed in. */
export async function readPullRequest(git: Git): Promise<PullRequest | null> {
  const args = ['pr', 'view', '--json', Object.keys(answer.shape).join(',')];
  const { exitCode, stdout, stderr } = await git.gh(args, { timeout: TIMEOUT_MS, maxBuffer: 4 * 1024 * 1024 });
  if (/no (open )?pull requests found/.test(stderr)) return null;
  if (exitCode !== 0) throw new Error(`gh failed: ${stderr.trim().slice(0, 200)}`);
  const { number, url, state, headRefName, statusCheckRollup } = answer.parse(JSON.parse(stdout));
  return {
    number,
    label: 'PR',
    url,
    state: state.toLowerCase() as PullRequest['state'],
    branch: headRefName ?? null,
    checks: checksOf((statusCheckRollup ?? []).map((check) => check.conclusion || check.state || '')),
  };
}
