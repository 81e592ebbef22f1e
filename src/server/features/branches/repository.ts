import { type FSWatcher, watch } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { clamp } from '../../../base/geometry.ts';
import { Throttle } from '../../../base/scheduling/throttle.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { Core } from '../../core/core.ts';
import { type RepositoryPaths, readHead } from '../../host/git/locate.ts';
import { Git } from '../../host/git/run.ts';
import { type Branch, dropOutdatedReports, type PullRequest } from '../../model/reports.ts';
import type { Surface } from '../../model/state.ts';
import { hasGh, readPullRequest } from './pull-request.ts';
import { readStatus } from './status.ts';

/** The rests between two checks. */
const REST_MS = { afterCommand: 300, leastWhileBusy: 1000, mostWhileBusy: 20_000 };
const GH_REST_MS = { newBranch: 3000, usual: 60_000, afterFailure: 600_000 };
/** A slow repository rests this many times as long as its check took. */
const REST_PER_WORK = 3;
/** Signs of life that are closer than this are one spell of activity. */
const SPELL_GAP_MS = 10_000;

/** Starting a program stops the server for some milliseconds, so many repositories take turns. */
const statusQueue = pLimit(2);
const ghQueue = pLimit(1);

/** Called after each look at a repository. `head` changes whenever HEAD does. */
export type StatusListener = (look: { git: Git; surfaces: Set<Surface>; head: string; isFirst: boolean }) => unknown;

/** A work tree that terminals are in. It is checked once for all of them, and only after a sign of change. */
export class Repository {
  private readonly surfaces = new Set<Surface>();
  private branch: Branch | null = null;
  private pullRequest: PullRequest | null = null;

  private readonly status = new Throttle(
    () => this.updateStatus(),
    (error) => this.logFailure(error),
  );
  private readonly gh = new Throttle(
    () => this.updatePullRequest(),
    (error) => this.logFailure(error),
  );
  private readonly watchers: FSWatcher[] = [];
  private workMs = 0;
  private spell = { from: 0, to: Number.NEGATIVE_INFINITY };
  /** The branch that `gh` was last asked about, and whether it failed. */
  private asked: { branch: string; failed: boolean } | undefined;
  private lastFailure = '';
  private hasLooked = false;

  constructor(
    private readonly core: Core,
    readonly paths: RepositoryPaths,
    private readonly listeners: StatusListener[],
  ) {
    this.watch(paths.gitDirectory, (name) => (name === 'HEAD' || name === 'index') && this.check());
    // Not its subfolders: a watch for each of those would cost more than all the checks.
    this.watch(paths.root, (name) => name !== '.git' && this.noteActivity());
  }

  add(surface: Surface): void {
    this.surfaces.add(surface);
    this.show(this.branch, this.pullRequest);
    this.check();
  }

  /** True if that was the last, which ends the watch. */
  remove(surface: Surface): boolean {
    this.surfaces.delete(surface);
    if (this.surfaces.size > 0) return false;
    for (const watcher of this.watchers) watcher.close();
    this.status.dispose();
    this.gh.dispose();
    return true;
  }

  /** Something has probably changed. */
  check(): void {
    this.status.request(Math.max(REST_MS.afterCommand, this.workMs * REST_PER_WORK));
  }

  /** Something may have changed. The longer that goes on, as with a spinner or a log, the less often we look. */
  noteActivity(): void {
    const now = performance.now();
    this.spell = { from: now - this.spell.to < SPELL_GAP_MS ? this.spell.from : now, to: now };
    const rest = clamp((now - this.spell.from) / 4, REST_MS.leastWhileBusy, REST_MS.mostWhileBusy);
    this.status.request(Math.max(rest, this.workMs * REST_PER_WORK));
  }

  private watch(directory: string, onChange: (name: string | null) => unknown): void {
    try {
      this.watchers.push(watch(directory, (_, name) => onChange(name)).on('error', (error) => this.logFailure(error)));
    } catch (error) {
      // The system may be out of watches. Prompts and output still lead to checks.
      this.logFailure(error);
    }
  }

  private async updateStatus(): Promise<void> {
    // The name shows at once, even where `git status` takes seconds or git is missing.
    const head = await readHead(this.paths);
    if (head && head !== this.branch?.branch) this.show({ branch: head, dirty: this.branch?.dirty ?? false }, null);
    await statusQueue(async () => {
      if (this.surfaces.size === 0) return;
      const startedAt = performance.now();
      try {
        await this.askGit();
      } finally {
        this.workMs = performance.now() - startedAt;
      }
    });
  }

  private async askGit(): Promise<void> {
    const git = await Git.open(this.paths.root);
    const status = await readStatus(git);
    if (!status) return;
    const { branch, dirty, detached, commit } = status;
    this.show({ branch, dirty }, branch === this.branch?.branch ? this.pullRequest : null);
    const look = { git, surfaces: this.surfaces, head: `${branch} ${commit}`, isFirst: !this.hasLooked };
    this.hasLooked = true;
    for (const listener of this.listeners) await listener(look);
    if (detached || git.remotes.length === 0) return;
    if (this.asked?.failed) this.gh.request(GH_REST_MS.afterFailure);
    else this.gh.request(this.asked?.branch === branch ? GH_REST_MS.usual : GH_REST_MS.newBranch);
  }

  private async updatePullRequest(): Promise<void> {
    const isWanted = this.core.settings.values['automation.pullRequestLookup'] && (await hasGh());
    await ghQueue(async () => {
      if (!this.branch || this.surfaces.size === 0) return;
      const asked = { branch: this.branch.branch, failed: false };
      this.asked = asked;
      try {
        const pullRequest = isWanted ? await readPullRequest(await Git.open(this.paths.root)) : null;
        if (this.branch.branch === asked.branch) this.show(this.branch, pullRequest);
      } catch (error) {
        asked.failed = true;
        throw error;
      }
    });
  }

  private show(branch: Branch | null, pullRequest: PullRequest | null): void {
    const hasSwitched = this.branch !== null && this.branch.branch !== branch?.branch;
    this.branch = branch;
    this.pullRequest = pullRequest;
    for (const { reports } of this.surfaces) {
      if (isDeepStrictEqual([reports.foundBranch, reports.foundPullRequest], [branch, pullRequest])) continue;
      if (hasSwitched) dropOutdatedReports(reports, branch);
      reports.foundBranch = branch;
      reports.foundPullRequest = pullRequest;
      this.core.publish();
    }
  }

  /** Only in the log, and only once: a row without a branch is no reason to interrupt anyone. */
  private logFailure(error: unknown): void {
    const message = messageOf(error);
    if (message !== this.lastFailure) this.core.log.info('git', message);
    this.lastFailure = message;
  }
}
