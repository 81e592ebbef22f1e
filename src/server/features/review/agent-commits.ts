import { messageOf } from '../../../protocol/errors.ts';
import type { Core } from '../../core/core.ts';
import { commitOf } from '../../host/git/branches.ts';
import { Git } from '../../host/git/run.ts';
import type { Surface, TerminalSurface } from '../../model/state.ts';
import type { Agents } from '../agents/agents.ts';
import type { Branches } from '../branches/watch.ts';
import type { Checkpoints } from '../checkpoints/checkpoints.ts';
import { committedSince, findBases } from './base.ts';

/** Undefined unless the terminal has had an agent in that work tree. */
export function agentStartIn(root: string, surface: Surface | undefined): string | null | undefined {
  return surface?.type === 'terminal' && surface.agentStart?.root === root ? surface.agentStart.commit : undefined;
}

/** Notes the commit that each agent begins on, so that work which it commits is still offered for review. */
export class AgentCommits {
  /** What each terminal's `hasCommits` was worked out for. */
  private readonly checked = new WeakMap<Surface, string>();

  constructor(
    private readonly core: Core,
    { events }: Agents,
    private readonly branches: Branches,
    private readonly checkpoints: Checkpoints,
  ) {
    branches.listeners.push(async ({ git, surfaces, head }) => {
      for (const surface of surfaces) await this.update(surface, git, head);
    });
    events.on('sessionStarted', ({ terminal, source }) => {
      // An agent that is resumed goes on with its earlier work.
      if (source && source !== 'resume') terminal.surface.agentStart = undefined;
      return this.noteStart(terminal.surface);
    });
    events.on('turnStarted', ({ terminal }) => this.noteStart(terminal.surface));
    events.on('stateChanged', ({ terminal: { surface } }) => surface.agent.status && this.noteStart(surface));
  }

  private async update(surface: Surface, git: Git, head: string): Promise<void> {
    const start = agentStartIn(git.directory, surface);
    const key = `${git.directory} ${head} ${start}`;
    if (this.checked.get(surface) === key) return;
    this.checked.set(surface, key);
    const hasCommits = start !== undefined && !!committedSince(await findBases(git, undefined, start));
    if (hasCommits === !!surface.reports.hasCommits) return;
    surface.reports.hasCommits = hasCommits;
    this.core.publish();
  }

  private async noteStart(surface: TerminalSurface): Promise<void> {
    const { log, terminals } = this.core;
    const root = (await this.checkpoints.placeOf(surface))?.root;
    if (!root || surface.agentStart?.root === root) return;
    try {
      const commit = (await commitOf(await Git.open(root), 'HEAD')) ?? null;
      if (surface.agentStart?.root === root || !this.core.find.spotOf(surface.id)) return;
      surface.agentStart = { root, commit };
      this.branches.watchOf(terminals.of(surface)).check();
      this.core.publish();
    } catch (error) {
      log.info('git', messageOf(error));
    }
  }
}
