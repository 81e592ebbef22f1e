import { bufferHandlers } from './core/buffers/handlers.ts';
import { arrangingHandlers } from './core/clients/arranging.ts';
import { clientHandlers } from './core/clients/handlers.ts';
import { interactionHandlers } from './core/clients/interaction.ts';
import { eventHandlers } from './core/events/handlers.ts';
import { historyHandlers } from './core/history/handlers.ts';
import { notificationHandlers } from './core/notifications/handlers.ts';
import { arrangeHandlers } from './core/panes/arrange-handlers.ts';
import { paneHandlers } from './core/panes/handlers.ts';
import { popupHandlers } from './core/popups/handlers.ts';
import { snapshotHandlers } from './core/saving/handlers.ts';
import { settingsHandlers } from './core/settings/handlers.ts';
import { shellHandlers } from './core/shell/handlers.ts';
import type { Handlers } from './core/socket/context.ts';
import { surfaceHandlers } from './core/surfaces/handlers.ts';
import { systemHandlers } from './core/system/handlers.ts';
import { terminalHandlers } from './core/terminals/handlers.ts';
import { waitHandlers } from './core/waiting/handlers.ts';
import { windowHandlers } from './core/windows/handlers.ts';
import { workspaceHandlers } from './core/workspaces/handlers.ts';
import { detectionHandlers } from './features/agents/detection/handlers.ts';
import { agentHandlers } from './features/agents/handlers.ts';
import { resumeHandlers } from './features/agents/resume/handlers.ts';
import { agentViewHandlers } from './features/agents/view-handlers.ts';
import { checkpointHandlers } from './features/checkpoints/handlers.ts';
import { layoutHandlers } from './features/layouts/handlers.ts';
import { markdownHandlers } from './features/markdown/handlers.ts';
import { portHandlers } from './features/ports/handlers.ts';
import { reviewHandlers } from './features/review/handlers.ts';
import { searchHandlers } from './features/search/handlers.ts';
import { sidebarHandlers } from './features/status/handlers.ts';
import { reportHandlers } from './features/status/report-handlers.ts';
import { storageHandlers } from './features/storage/handlers.ts';
import { agentTaskHandlers } from './features/tasks/handlers.ts';
import { tmuxHandlers } from './features/tmux/handlers.ts';
import { usageHandlers } from './features/usage/handlers.ts';
import { worktreeHandlers } from './features/worktrees/handlers.ts';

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
