import { Throttle } from '../../../base/scheduling/throttle.ts';
import type { Core } from '../../core/core.ts';
import type { Terminal } from '../../core/terminals/terminal.ts';
import { locateRepository, type RepositoryPaths } from '../../host/git/locate.ts';
import { dropOutdatedReports } from '../../model/reports.ts';
import { Repository, type StatusListener } from './repository.ts';

const REST_MS = { afterCommand: 100, whileBusy: 5000 };

/** Knows which repository a terminal is in, if any, and passes the terminal's signs of life on to it. */
class GitWatch {
  private repository: Repository | undefined;
  /** As it was at the last look. */
  private directory: string | undefined;
  private isDisposed = false;
  private readonly locating: Throttle;

  constructor(
    private readonly core: Core,
    private readonly terminal: Terminal,
    private readonly branches: Branches,
  ) {
    this.locating = new Throttle(
      () => this.locate(),
      (error) => core.log.error('git', error),
    );
    const check = (): void => this.check();
    terminal.shell.on('prompt', check);
    terminal.hooks.on('started', check).on('resumed', check).on('focused', check);
    terminal.hooks.on('active', () => this.noteOutput()).on('disposed', () => this.dispose());
  }

  /** A command has ended, or the person has come back from elsewhere. */
  check(): void {
    this.locating.request(REST_MS.afterCommand);
    if (this.directory === this.terminal.surface.directory) this.repository?.check();
  }

  private noteOutput(): void {
    const { surface, shell } = this.terminal;
    if (surface.directory !== this.directory) this.check();
    // At a prompt, output is only the echo of typing.
    else if (shell.state !== 'promptIdle') {
      this.locating.request(REST_MS.whileBusy);
      this.repository?.noteActivity();
    }
  }

  private dispose(): void {
    this.isDisposed = true;
    this.locating.dispose();
    this.leave();
  }

  private async locate(): Promise<void> {
    const { directory, reports } = this.terminal.surface;
    const paths = await locateRepository(directory);
    if (this.isDisposed) return;
    const hasMoved = this.directory !== directory;
    this.directory = directory;
    if (paths?.root === this.repository?.paths.root) {
      if (hasMoved) this.repository?.check();
      return;
    }
    if (this.repository) dropOutdatedReports(reports, null);
    this.leave();
    if (paths) this.enter(paths);
    this.core.publish();
  }

  private enter(paths: RepositoryPaths): void {
    const { repositories, listeners } = this.branches;
    this.repository = repositories.get(paths.root) ?? new Repository(this.core, paths, listeners);
    repositories.set(paths.root, this.repository);
    this.repository.add(this.terminal.surface);
  }

  private leave(): void {
    const { surface } = this.terminal;
    if (this.repository?.remove(surface)) this.branches.repositories.delete(this.repository.paths.root);
    this.repository = undefined;
    surface.reports.foundBranch = surface.reports.foundPullRequest = null;
  }
}

/** Follows the branch and the pull request of each terminal's repository. */
export class Branches {
  /** By the root of the work tree. */
  readonly repositories = new Map<string, Repository>();
  readonly listeners: StatusListener[] = [];
  readonly watchOf: (terminal: Terminal) => GitWatch;

  constructor(core: Core) {
    this.watchOf = core.terminals.addPart((terminal) => new GitWatch(core, terminal, this));
  }
}
