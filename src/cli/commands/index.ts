import type { Family } from '../command.ts';
import { agents } from './agents.ts';
import { buffers } from './buffers.ts';
import { checkpoints } from './checkpoints.ts';
import { integrations } from './integrations.ts';
import { landing } from './landing.ts';
import { layouts } from './layouts.ts';
import { markdown } from './markdown.ts';
import { notifications } from './notifications.ts';
import { panes } from './panes.ts';
import { popups } from './popups.ts';
import { ports } from './ports.ts';
import { resume } from './resume.ts';
import { review } from './review.ts';
import { running } from './run.ts';
import { server } from './server.ts';
import { sessions } from './sessions.ts';
import { setup } from './setup.ts';
import { sidebar } from './sidebar.ts';
import { snapshots } from './snapshots.ts';
import { storage } from './storage.ts';
import { tabs } from './tabs.ts';
import { tasks } from './task.ts';
import { terminals } from './terminals.ts';
import { usage } from './usage.ts';
import { watching } from './watching.ts';
import { windows } from './windows.ts';
import { workspaces } from './workspaces.ts';
import { worktrees } from './worktrees.ts';

/** What `programa help <topic>` shows, in the order of the whole help. */
export const topics: Record<string, Family[]> = {
  tasks: [tasks, landing],
  agents: [agents, resume, usage, integrations],
  review: [review, checkpoints],
  sessions: [sessions, windows, snapshots],
  workspaces: [workspaces, layouts],
  panes: [panes, popups, markdown],
  tabs: [tabs],
  terminals: [terminals, running, watching, buffers],
  sidebar: [sidebar, notifications, ports],
  worktrees: [worktrees, storage],
  server: [server],
  setup: [setup],
};

export const families: readonly Family[] = Object.values(topics).flat();
