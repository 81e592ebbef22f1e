import type { Core } from './core/core.ts';
import { coreHandlers } from './core/handlers.ts';
import { type Handlers, mergeHandlers } from './core/socket/context.ts';
import { startAgents } from './features/agents/agents.ts';
import { agentHandlers } from './features/agents/handlers.ts';
import { Branches } from './features/branches/watch.ts';
import { Checkpoints } from './features/checkpoints/checkpoints.ts';
import { checkpointHandlers } from './features/checkpoints/handlers.ts';
import { helperHandlers } from './features/helpers/handlers.ts';
import { imageHandlers } from './features/images/handlers.ts';
import { layoutHandlers } from './features/layouts/handlers.ts';
import { Documents } from './features/markdown/documents.ts';
import { markdownHandlers } from './features/markdown/handlers.ts';
import { portHandlers } from './features/ports/handlers.ts';
import { Ports } from './features/ports/ports.ts';
import { Reaper } from './features/reaper/reaper.ts';
import { reviewHandlers } from './features/review/handlers.ts';
import { Reviews } from './features/review/reviews.ts';
import { searchHandlers } from './features/search/handlers.ts';
import { statusHandlers } from './features/status/handlers.ts';
import { StatusOwners } from './features/status/owners.ts';
import { reportHandlers } from './features/status/report-handlers.ts';
import { storageHandlers } from './features/storage/handlers.ts';
import { Storage } from './features/storage/storage.ts';
import { taskHandlers } from './features/tasks/handlers.ts';
import { Forecast } from './features/tasks/landing/forecast.ts';
import { landingHandlers } from './features/tasks/landing/handlers.ts';
import { Jobs } from './features/tasks/landing/jobs.ts';
import { tmuxHandlers } from './features/tmux/handlers.ts';
import { TmuxSupport } from './features/tmux/tmux.ts';
import { usageHandlers } from './features/usage/handlers.ts';
import { Worktrees } from './features/worktrees/create.ts';
import { worktreeHandlers } from './features/worktrees/handlers.ts';

/** Starts each feature after those that it is handed. The type makes a declared method without a handler an error. */
export function startFeatures(core: Core): Required<Handlers> {
  const branches = new Branches(core);
  const agents = startAgents(core);
  const reaper = new Reaper(core, agents);
  const checkpoints = new Checkpoints(core, agents, branches);
  const worktrees = new Worktrees(core);
  const jobs = new Jobs(core);
  const forecast = new Forecast(core, jobs, agents, branches);
  return mergeHandlers(
    coreHandlers,
    statusHandlers(new StatusOwners(core)),
    reportHandlers(branches),
    searchHandlers,
    layoutHandlers,
    agentHandlers(agents),
    usageHandlers(agents),
    checkpointHandlers(checkpoints),
    reviewHandlers(new Reviews(core, agents, branches, checkpoints)),
    markdownHandlers(new Documents(core)),
    imageHandlers,
    portHandlers(new Ports(core, reaper)),
    worktreeHandlers(worktrees),
    storageHandlers(new Storage(core, worktrees)),
    helperHandlers(worktrees),
    taskHandlers(core, worktrees, forecast),
    landingHandlers(core, worktrees, jobs, forecast),
    tmuxHandlers(new TmuxSupport(core)),
  );
}
