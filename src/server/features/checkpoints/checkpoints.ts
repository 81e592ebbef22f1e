import { EventEmitter } from 'node:events';
import type { LimitFunction } from 'p-limit';
import pLimit from 'p-limit';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import type { Core } from '../../core/core.ts';
import { locateRepository } from '../../host/git/locate.ts';
import { asInput, type RawPath, WorkTree } from '../../host/git/work-tree.ts';
import { type TerminalSurface, workspaceIdsOf } from '../../model/state.ts';
import type { Agents } from '../agents/agents.ts';
import type { Branches } from '../branches/watch.ts';
import { type Checkpoint, deleteCheckpoints, keyOf, listCheckpoints, type Owner } from './format.ts';
import { CheckpointHistory, type Reverted, type SinceCheckpoint } from './history.ts';
import { scan } from './scan.ts';
import { Store } from './store.ts';

/** Linked work trees share the old refs, so one moves them for all. */
const queue = pLimit(1);

async function moveAll(here: Store): Promise<void> {
  const { tree } = here;
  const old = await listCheckpoints(tree);
  const roots = (await tree.run('worktree list', [], { encoding: 'utf8' })).match(/(?<=^worktree ).*/gm) ?? [];
  for (const key of new Set(old.map(({ treeKey }) => treeKey))) {
    const root = roots.find((each) => keyOf(each) === key) ?? tree.root;
    // Those of a work tree that has gone wait here until they expire.
    const store = await WorkTree.open(root)
      .then(Store.open)
      .catch(() => here);
    const moving = old.filter(({ treeKey }) => treeKey === key);
    await store.create();
    await store.copyCommits(moving.map(({ commit }) => commit));
    const input = asInput(moving.map(({ ref, commit }) => `update ${ref} ${commit}`));
    await store.own.run('update-ref', ['--stdin'], { input });
    await deleteCheckpoints(tree, moving);
  }
}

/** Release 0.2.0 kept checkpoints among the repository's own refs, where `git push --mirror` finds them. */
async function migrateCheckpoints(store: Store): Promise<void> {
  if ((await listCheckpoints(store.tree)).length > 0) await queue(() => moveAll(store));
}

/** A terminal, and the root of the work tree that its checkpoints are of. */
export interface Place extends Owner {
  root: string;
}

export interface Listing {
  checkpoints: Checkpoint[];
  /** Why the last turn has no checkpoint. */
  skipped: string | null;
}

interface Seen {
  workspaceId: string;
  /** For each root, why its last turn has no checkpoint. */
  roots: Map<string, string | null>;
}

type SavedCheckpoints = { surfaceId: string; workspaceId: string; roots: [string, string | null][] }[];

/** Saves the files at the start of each turn, and lets go of them with their workspace. */
export class Checkpoints extends EventEmitter<{ changed: [Place] }> {
  /** By surface id. */
  private readonly seen = new Map<string, Seen>();
  /** By root: a revert must not overlap another, or a save. */
  private readonly queues = new Map<string, LimitFunction>();
  private readonly jobs = new Set<Promise<unknown>>();

  constructor(
    private readonly core: Core,
    { events }: Agents,
    branches: Branches,
  ) {
    super();
    core.saver.keep('checkpoints', this);
    core.hooks.on('settled', () => this.reconcile());
    // The server does not end in the middle of a revert.
    core.beforeExit(() => Promise.allSettled(this.jobs));
    branches.listeners.push(({ git, isFirst }) => isFirst && void this.migrate(git.directory));
    events.on('turnStarted', ({ terminal, signal }) => this.saveTurn(terminal.surface, signal));
    events.on('sessionStarted', ({ terminal, source }) => source && this.readAhead(terminal.surface));
  }

  /** Where the terminal's agent works, which need not be where its shell is. Undefined outside git. */
  async placeOf(surface: TerminalSurface): Promise<Place | undefined> {
    const { terminals, find } = this.core;
    const paths = await locateRepository(surface.agent.session?.cwd ?? terminals.directoryOf(surface));
    const spot = find.spotOf(surface.id);
    return paths && spot && { root: paths.root, workspaceId: spot.workspace.id, surfaceId: surface.id };
  }

  list(place: Place): Promise<Listing> {
    return this.inStore(place.root, async (store) => ({
      checkpoints: await new CheckpointHistory(store, place).list(),
      skipped: this.skipped(place),
    }));
  }

  leftOut(place: Place): Promise<RawPath[]> {
    return this.inStore(place.root, (store) => new CheckpointHistory(store, place).leftOutOfLastTurn());
  }

  revert(place: Place, id: string | undefined, dryRun: boolean): Promise<Reverted & { checkpoint: Checkpoint }> {
    return this.inStore(place.root, async (store) => {
      const history = new CheckpointHistory(store, place);
      const checkpoint = await this.find(history, place, id);
      const reverted = await history.revert(checkpoint, dryRun);
      if (reverted.undo) this.note(place, this.skipped(place));
      return { ...reverted, checkpoint };
    });
  }

  sinceLastTurn(place: Place): Promise<SinceCheckpoint> {
    return this.inStore(place.root, async (store) => {
      const history = new CheckpointHistory(store, place);
      return history.since(await this.find(history, place, undefined));
    });
  }

  /** Without an id, the start of the last turn, and never an earlier one in its place. */
  private async find(history: CheckpointHistory, place: Place, id: string | undefined): Promise<Checkpoint> {
    const skipped = id === undefined && this.skipped(place);
    if (skipped) throw new ProgramaError('invalid_state', `the last turn has no checkpoint: ${skipped}`);
    const all = await history.list();
    const checkpoint = all.find(({ time, kind }) => (id === undefined ? kind === 'turn' : String(time) === id));
    if (checkpoint) return checkpoint;
    const message = id === undefined ? 'no turn has a checkpoint in this pane' : `no such checkpoint: ${id}`;
    throw new ProgramaError('not_found', message);
  }

  /** A terminal's checkpoints go when the workspace that it was last in has closed. */
  private reconcile(): void {
    if (this.seen.size === 0) return;
    const workspaceIds = workspaceIdsOf(this.core.state);
    for (const [surfaceId, seen] of this.seen) {
      seen.workspaceId = workspaceIds.get(surfaceId) ?? seen.workspaceId;
      if (workspaceIds.has(seen.workspaceId)) continue;
      this.seen.delete(surfaceId);
      for (const root of seen.roots.keys()) {
        const owner = { surfaceId, workspaceId: seen.workspaceId };
        this.inStore(root, (store) => new CheckpointHistory(store, owner).deleteAll()).catch(this.logFailure);
      }
    }
  }

  save(): SavedCheckpoints {
    return [...this.seen].map(([surfaceId, { workspaceId, roots }]) => ({ surfaceId, workspaceId, roots: [...roots] }));
  }

  load(saved: SavedCheckpoints): void {
    for (const { surfaceId, workspaceId, roots } of saved)
      this.seen.set(surfaceId, { workspaceId, roots: new Map(roots) });
    const roots = new Set(saved.flatMap((each) => each.roots.map(([root]) => root)));
    for (const root of roots) void this.migrate(root);
  }

  /** Opening a store moves an earlier release's checkpoints into it. A push may come before anything else opens it. */
  private async migrate(root: string): Promise<void> {
    try {
      if ((await listCheckpoints(await WorkTree.open(root))).length > 0) await this.inStore(root, async () => {});
    } catch (error) {
      this.logFailure(error);
    }
  }

  private readonly logFailure = (error: unknown): void => this.core.log.info('checkpoints', messageOf(error));

  private skipped({ surfaceId, root }: Place): string | null {
    return this.seen.get(surfaceId)?.roots.get(root) ?? null;
  }

  private note(place: Place, skipped: string | null): void {
    const { surfaceId, workspaceId, root } = place;
    const seen = this.seen.get(surfaceId) ?? { workspaceId, roots: new Map() };
    seen.roots.set(root, skipped);
    this.seen.set(surfaceId, seen);
    this.reconcile();
    this.emit('changed', place);
  }

  /** Reading every file can outlast a turn's wait, so that is done while the person writes the first prompt. */
  private async readAhead(surface: TerminalSurface): Promise<void> {
    const place = await this.placeOf(surface);
    if (!place) return;
    this.note(place, this.skipped(place));
    // The turn will meet the same fault, and report it.
    await this.inStore(place.root, (store) => scan(store, { write: true })).catch(() => {});
  }

  private async saveTurn(surface: TerminalSurface, signal: AbortSignal): Promise<void> {
    const place = await this.placeOf(surface);
    if (!place) return;
    await this.inStore(place.root, (store) => new CheckpointHistory(store, place).saveTurn(signal)).then(
      () => this.note(place, null),
      (error: unknown) => {
        this.core.log.info('checkpoints', `none for a turn in ${place.root}: ${messageOf(error)}`);
        this.note(place, messageOf(error));
      },
    );
  }

  private inStore<Result>(root: string, work: (store: Store) => Promise<Result>): Promise<Result> {
    const queue = this.queues.get(root) ?? pLimit(1);
    this.queues.set(root, queue);
    const run = async (): Promise<Result> => {
      const store = await Store.open(await WorkTree.open(root));
      await migrateCheckpoints(store).catch(this.logFailure);
      return work(store);
    };
    const job = queue(run).finally(() => this.jobs.delete(job));
    this.jobs.add(job);
    return job;
  }
}
