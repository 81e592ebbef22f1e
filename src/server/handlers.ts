import { detectionHandlers } from './agents/detection/handlers.ts';
import { agentHandlers } from './agents/handlers.ts';
import { agentTaskHandlers } from './agents/task-handlers.ts';
import { agentViewHandlers } from './agents/view-handlers.ts';
import { bufferHandlers } from './buffers/handlers.ts';
import { checkpointHandlers } from './checkpoints/handlers.ts';
import { arrangingHandlers } from './clients/arranging.ts';
import { clientHandlers } from './clients/handlers.ts';
import { interactionHandlers } from './clients/interaction.ts';
import { eventHandlers } from './events/handlers.ts';
import { historyHandlers } from './history/handlers.ts';
import { layoutHandlers } from './layouts/handlers.ts';
import { markdownHandlers } from './markdown/handlers.ts';
import { notificationHandlers } from './notifications/handlers.ts';
import { arrangeHandlers } from './panes/arrange-handlers.ts';
import { paneHandlers } from './panes/handlers.ts';
import { popupHandlers } from './popups/handlers.ts';
import { portHandlers } from './ports/handlers.ts';
import { resumeHandlers } from './resume/handlers.ts';
import { reviewHandlers } from './review/handlers.ts';
import { snapshotHandlers } from './saving/handlers.ts';
import { searchHandlers } from './search/handlers.ts';
import { settingsHandlers } from './settings/handlers.ts';
import { shellHandlers } from './shell/handlers.ts';
import { sidebarHandlers } from './sidebar/handlers.ts';
import { reportHandlers } from './sidebar/report-handlers.ts';
import type { Handlers } from './socket/context.ts';
import { storageHandlers } from './storage/handlers.ts';
import { surfaceHandlers } from './surfaces/handlers.ts';
import { systemHandlers } from './system/handlers.ts';
import { terminalHandlers } from './terminals/handlers.ts';
import { tmuxHandlers } from './tmux/handlers.ts';
import { usageHandlers } from './usage/handlers.ts';
import { waitHandlers } from './waiting/handlers.ts';
import { windowHandlers } from './windows/handlers.ts';
import { workspaceHandlers } from './workspaces/handlers.ts';
import { worktreeHandlers } from './worktrees/handlers.ts';

/** The type makes a declared method without a handler an error. */
export const handlers: Required<Handlers> = {
  ...systemHandlers,
  ...settingsHandlers,
  ...windowHandlers,
  ...workspaceHandlers,
  ...surfaceHandlers,
  ...terminalHandlers,
  ...shellHandlers,
  ...waitHandlers,
  ...searchHandlers,
  ...eventHandlers,
  ...paneHandlers,
  ...sidebarHandlers,
  ...reportHandlers,
  ...portHandlers,
  ...arrangeHandlers,
  ...popupHandlers,
  ...notificationHandlers,
  ...bufferHandlers,
  ...usageHandlers,
  ...resumeHandlers,
  ...layoutHandlers,
  ...snapshotHandlers,
  ...worktreeHandlers,
  ...storageHandlers,
  ...checkpointHandlers,
  ...reviewHandlers,
  ...markdownHandlers,
  ...agentViewHandlers,
  ...historyHandlers,
  ...agentHandlers,
  ...agentTaskHandlers,
  ...detectionHandlers,
  ...tmuxHandlers,
  ...clientHandlers,
  ...arrangingHandlers,
  ...interactionHandlers,
};
