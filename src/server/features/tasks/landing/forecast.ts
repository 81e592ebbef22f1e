import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import type { TaskView } from '../../../../protocol/client-events.ts';
import { messageOf } from '../../../../protocol/errors.ts';
import type { Core } from '../../../core/core.ts';
import { oneLine } from '../../../core/results/one-line.ts';
import { foldersOf } from '../../../host/disk/files.ts';
import { Git } from '../../../host/git/run.ts';
import { watchFile } from '../../../host/watch-file.ts';
import { allWorkspaces, type Workspace } from '../../../model/state.ts';
import type { Agents } from '../../agents/agents.ts';
import { isActive } from '../../agents/claims.ts';
import type { Branches } from '../../branches/watch.ts';
import { taskDetails } from '../../worktrees/records.ts';
import { FORECAST_PREFIX } from '../../worktrees/remove.ts';
import { gitOutput } from '../../worktrees/repo.ts';
import { workingAgentIn } from '../../worktrees/workspaces.ts';
import { type Base, findBase, LOCAL, shortName } from '../base.ts';
import { setupStatus } from '../setup.ts';
import { gitDirectoryAt, unresolvedFiles } from './commit.ts';
import type { Jobs } from './jobs.ts';
import { type Place, type Snapshot, takeSnapshot, withObjects } from './snapshot.ts';
import { canForecast, copiesOf, measureStanding, type Standing, tryMerge } from './standing.ts';
import { nameOf } from './subject.ts';

const OLD_GIT = 'conflicts and squashed merges are not foreseen: git merge-tree --write-tree needs git 2.38 or later';

interface Facts extends Standing {
  name: string;
  base: Base;
  place: Place;
  snapshot: Snapshot;
  prompt?: string;
  /** Of a merge that is under way. */
  unresolved: string[];
  /** The commits that it was measured against. */
  against: string;
}

interface Entry {
  path: string;
  facts?: Facts;
  /** Of the last look. */
  failure?: string;
  /** Whether its snapshot conflicts with those of other tasks, by their commits. */
  clashes: Map<string, boolean>;
  /** The look that has been asked for, and has not begun yet. */
  waiting?: { readsFiles: boolean; done: Promise<void> };
  watched?: { key: string; stop(): void };
  /** How many callers want it, workspace or not. */
  holders: number;
}

const overlap = (ours: string[], theirs: string[]): string[] => {
  const [files, folders] = [new Set(theirs), new Set(theirs.flatMap(foldersOf))];
  return ours.filter((file) => folders.has(file) || [file, ...foldersOf(file)].some((each) => files.has(each)));
};

/** Knows how each open task stands. It looks when a turn or a command ends and when a base moves, and never by the clock. */
export class Forecast {
  private readonly entries = new Map<string, Entry>();
  private readonly looks = pLimit(2);
  /** By path. A look can outlast its entry, and the next one there would use the same scratch folder. */
  private readonly lastLooks = new Map<string, Promise<void>>();
  /** Servers may share a worktree. */
  private readonly scratchName: string;
  private hasNewGit: boolean | undefined;

  constructor(
    private readonly core: Core,
    private readonly jobs: Jobs,
    agents: Agents,
    branches: Branches,
  ) {
    this.scratchName = FORECAST_PREFIX + createHash('sha256').update(core.socketPath).digest('hex').slice(0, 8);
    core.hooks.on('settled', () => this.reconcile());
    core.fields.row.add((workspace) => ({ task: this.rowOf(workspace) }));
    jobs.onEnded = (path) => this.lookAt(path);
    const working = new WeakSet<object>();
    agents.events.on('stateChanged', ({ terminal: { surface } }) => {
      const { status } = surface.agent;
      if (status && isActive(status)) working.add(surface);
      else if (working.delete(surface)) void this.lookAt(core.find.spotOf(surface.id)?.workspace.worktreePath);
    });
    branches.listeners.push(({ git: { directory }, isFirst }) => {
      if (!isFirst && this.entries.has(directory) && !workingAgentIn(core, directory)) void this.lookAt(directory);
    });
  }

  /** Looks at these worktrees now, open or not, and keeps what is known of them while `read` runs. */
  async withFresh<Result>(paths: string[], read: () => Result): Promise<Result> {
    const entries = paths.map((path) => this.entryFor(path));
    for (const entry of entries) entry.holders++;
    try {
      await Promise.all(entries.map((entry) => this.refresh(entry, true)));
      return read();
    } finally {
      for (const entry of entries) entry.holders--;
      this.reconcile();
    }
  }

  /** Why what is known of these may be incomplete. */
  warning(paths: string[]): string | undefined {
    return this.hasNewGit === false ? OLD_GIT : paths.map((path) => this.entries.get(path)?.failure).find(Boolean);
  }

  /** The files in which it conflicts with its base. */
  conflictsOf(path: string): string[] {
    const { conflicts = [], unresolved = [] } = this.entries.get(path)?.facts ?? {};
    return [...unresolved, ...conflicts];
  }

  /** Undefined for a worktree that has no base. */
  viewOf(path: string): TaskView | undefined {
    const entry = this.entries.get(path);
    if (!entry?.facts) return undefined;
    const { name, base, prompt, additions, deletions, ahead, behind, mergedIn, snapshot } = entry.facts;
    const rivals = this.rivalsOf(entry).filter(
      (other) => entry.clashes.get(other.facts.snapshot.commit) ?? other.clashes.get(snapshot.commit),
    );
    const job = this.jobs.of(path);
    return {
      ...{ branch: name, base: shortName(base.ref), prompt, additions, deletions, ahead, behind },
      uncommitted: snapshot.uncommitted,
      merged: mergedIn !== undefined,
      conflictsWith: [
        ...(this.conflictsOf(path).length > 0 || job?.fault?.kind === 'conflict' ? [shortName(base.ref)] : []),
        ...rivals.map(({ facts }) => facts.name),
      ],
      ...{ check: job?.check, step: job?.step, problem: job?.problem },
    };
  }

  private rowOf(workspace: Workspace): TaskView | undefined {
    const view = workspace.worktreePath ? this.viewOf(workspace.worktreePath) : undefined;
    if (!view) return undefined;
    const setup = setupStatus(workspace);
    return {
      ...view,
      ...{
        branch: oneLine(view.branch),
        base: oneLine(view.base),
        conflictsWith: view.conflictsWith.map((name) => oneLine(name)),
      },
      step: view.step ? oneLine(view.step) : setup.step,
      problem: view.problem ?? setup.problem,
    };
  }

  private entryFor(path: string): Entry {
    const entry = this.entries.get(path) ?? { path, clashes: new Map(), holders: 0 };
    this.entries.set(path, entry);
    return entry;
  }

  private reconcile(): void {
    const open = new Set(allWorkspaces(this.core.state).flatMap(({ workspace }) => workspace.worktreePath ?? []));
    for (const path of open) if (!this.entries.has(path)) void this.refresh(this.entryFor(path), true);
    for (const entry of this.entries.values()) {
      if (open.has(entry.path) || entry.holders > 0) continue;
      this.entries.delete(entry.path);
      entry.watched?.stop();
      this.core.publish();
    }
  }

  private lookAt(path: string | undefined): Promise<void> | undefined {
    const entry = this.entries.get(path ?? '');
    return entry && this.refresh(entry, true);
  }

  /** Any number of requests share the next look. */
  private refresh(entry: Entry, readsFiles: boolean): Promise<void> {
    if (entry.waiting) {
      entry.waiting.readsFiles ||= readsFiles;
      return entry.waiting.done;
    }
    const { path } = entry;
    const look = async (): Promise<void> => {
      entry.waiting = undefined;
      if (this.entries.get(path) !== entry) return;
      entry.failure = undefined;
      await this.look(entry, waiting.readsFiles).catch((error: unknown) => {
        entry.failure = `${path} could not be measured: ${messageOf(error)}`;
        this.core.log.info('tasks', entry.failure);
      });
    };
    const done: Promise<void> = Promise.resolve(this.lastLooks.get(path))
      .then(() => this.looks(look))
      .finally(() => this.lastLooks.get(path) === done && this.lastLooks.delete(path));
    const waiting = { readsFiles, done };
    entry.waiting = waiting;
    this.lastLooks.set(path, done);
    return done;
  }

  private async placeOf(git: Git): Promise<Place> {
    const gitDirectory = await gitDirectoryAt(git.directory);
    const common = resolve(git.directory, await gitOutput(git, 'rev-parse', ['--git-common-dir']));
    return { gitDirectory, common, objects: join(common, 'objects'), scratch: join(gitDirectory, this.scratchName) };
  }

  private async look(entry: Entry, readsFiles: boolean): Promise<void> {
    const { path, facts: last } = entry;
    const job = this.jobs.of(path);
    const failed = job?.step ? undefined : job;
    const git = await Git.open(path);
    const place = last?.place ?? (await this.placeOf(git));
    const branch = (await git.run('symbolic-ref', ['--quiet', 'HEAD'])).stdout.slice(LOCAL.length) || null;
    const base = await findBase(git, branch);
    if (!base) return this.show(entry, undefined);
    this.watch(entry, place, [base.ref, ...copiesOf(git, base)]);
    this.hasNewGit ??= await canForecast(git);

    const snapshot = readsFiles || !last ? await takeSnapshot(git, place, last?.snapshot) : last.snapshot;
    const copies = copiesOf(git, base);
    const against =
      base.commit + (copies[0] ? await gitOutput(git, 'for-each-ref', ['--format=%(objectname)', ...copies]) : '');
    const isSame = snapshot === last?.snapshot && against === last.against && base.ref === last.base.ref;
    const standing = isSame
      ? last
      : await measureStanding(git, snapshot, base, withObjects(place.scratch, place.objects));
    const unresolved = snapshot.isMerging ? await unresolvedFiles(git, place.gitDirectory) : [];
    const { prompt } = await taskDetails(path, place.gitDirectory);
    if (snapshot.commit !== last?.snapshot.commit) entry.clashes.clear();
    if (failed && readsFiles) failed.tree ??= snapshot.tree;
    if (failed?.tree && failed.tree !== snapshot.tree && this.jobs.of(path) === failed) this.jobs.forget(path);
    const name = nameOf({ branch, path });
    this.show(entry, {
      ...standing,
      unresolved,
      name,
      base,
      place,
      snapshot,
      against,
      prompt: prompt && oneLine(prompt),
    });
    await this.compare(git, entry);
  }

  private show(entry: Entry, facts: Facts | undefined): void {
    const before = JSON.stringify(this.viewOf(entry.path));
    const hasChanged = facts?.snapshot.commit !== entry.facts?.snapshot.commit;
    entry.facts = facts;
    if (hasChanged || before !== JSON.stringify(this.viewOf(entry.path))) this.core.publish();
  }

  /** The other unmerged tasks that will land on the same base. */
  private rivalsOf({ facts: own }: Entry): (Entry & { facts: Facts })[] {
    if (!own || own.mergedIn) return [];
    return [...this.entries.values()].filter((other): other is Entry & { facts: Facts } => {
      const { facts } = other;
      return (
        !!facts &&
        facts !== own &&
        !facts.mergedIn &&
        facts.place.common === own.place.common &&
        facts.base.ref === own.base.ref
      );
    });
  }

  private async compare(git: Git, entry: Entry): Promise<void> {
    const own = entry.facts as Facts;
    const rivals = this.rivalsOf(entry);
    const current = new Set(rivals.map(({ facts }) => facts.snapshot.commit));
    for (const commit of entry.clashes.keys()) if (!current.has(commit)) entry.clashes.delete(commit);
    for (const { facts, clashes } of rivals) {
      const { commit } = facts.snapshot;
      if (entry.clashes.has(commit) || clashes.has(own.snapshot.commit)) continue;
      const shared = overlap(own.files, facts.files);
      const objects = withObjects(own.place.scratch, facts.place.scratch, own.place.objects);
      const merge = shared.length > 0 ? await tryMerge(git, own.snapshot.commit, commit, objects) : { conflicts: [] };
      if (!merge) continue;
      // A conflict in another file is with commits of the base that only one of them has. Git renames a file to `name~side`.
      const conflicts = merge.conflicts.map((file) => file.replace(/~[0-9a-f]{40,}$/, ''));
      const clash = overlap(conflicts, shared).length > 0;
      entry.clashes.set(commit, clash);
      if (clash) this.core.publish();
    }
  }

  /** A ref is a file of its own, a line of `packed-refs`, or in a reftable. */
  private watch(entry: Entry, { common }: Place, refs: string[]): void {
    const key = String(refs);
    if (entry.watched?.key === key || this.entries.get(entry.path) !== entry) return;
    entry.watched?.stop();
    const stops = [...refs, 'packed-refs', 'reftable/tables.list'].map((name) =>
      watchFile(
        join(common, name),
        () => void this.refresh(entry, false),
        (error) => this.core.log.info('tasks', messageOf(error)),
      ),
    );
    entry.watched = { key, stop: () => void stops.map((stop) => stop()) };
  }
}
