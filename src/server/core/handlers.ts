import { bufferHandlers } from './buffers/handlers.ts';
import { clientHandlers } from './clients/handlers.ts';
import { interactionHandlers } from './clients/interaction.ts';
import { historyHandlers } from './history/handlers.ts';
import { notificationHandlers } from './notifications/handlers.ts';
import { paneHandlers } from './panes/handlers.ts';
import { popupHandlers } from './popups/handlers.ts';
import { snapshotHandlers } from './saving/handlers.ts';
import { shellHandlers } from './shell/handlers.ts';
import { mergeHandlers } from './socket/context.ts';
import { editFileHandlers } from './surfaces/edit-file.ts';
import { surfaceHandlers } from './surfaces/handlers.ts';
import { systemHandlers } from './system/handlers.ts';
import { terminalHandlers } from './terminals/handlers.ts';
import { watchHandlers } from './waiting/handlers.ts';
import { windowHandlers } from './windows/handlers.ts';
import { workspaceHandlers } from './workspaces/handlers.ts';

export const coreHandlers = mergeHandlers(
  systemHandlers,
  windowHandlers,
  workspaceHandlers,
  paneHandlers,
  surfaceHandlers,
  editFileHandlers,
  terminalHandlers,
  shellHandlers,
  watchHandlers,
  historyHandlers,
  bufferHandlers,
  notificationHandlers,
  popupHandlers,
  snapshotHandlers,
  clientHandlers,
  interactionHandlers,
);
