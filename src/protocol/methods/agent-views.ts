import * as z from 'zod';
import type { AgentView } from '../agents.ts';
import { defineMethod } from './define.ts';
import { surfaceId, workspaceId } from './params.ts';
import { allIds, text } from './shapes.ts';

/** What an attached client needs to show agents and their helpers. */
export const agentViewMethods = [
  defineMethod({
    name: 'client.agents',
    description: 'The agent of each workspace and surface that has one, in all windows, by their ids.',
    effect: 'read',
    result: { agents: z.custom<Record<string, AgentView>>() },
  }),
  defineMethod({
    name: 'client.inbox',
    description: "Have the inbox in this client's state, and be sent one terminal's screen in place of the panes'.",
    effect: 'write',
    displayOnly: true,
    params: () => ({ open: z.boolean(), preview_id: text.optional() }),
  }),
  defineMethod({
    name: 'client.mark_seen',
    description: "The person has read a surface's news.",
    effect: 'write',
    displayOnly: true,
    params: { surface_id: surfaceId },
  }),
  defineMethod({
    name: 'client.reply',
    description: 'Send a prompt to an agent, without waiting for its turn.',
    effect: 'write',
    params: { surface_id: surfaceId, text },
  }),
  defineMethod({
    name: 'client.clear_helpers',
    description: 'Forget the finished helpers that shared the terminals of a workspace.',
    effect: 'write',
    displayOnly: true,
    params: { workspace_id: workspaceId },
  }),
  defineMethod({
    name: 'client.open_report',
    description:
      "Show a helper's report in a markdown pane beside the workspace's focused one, or as a tab if there is no room.",
    effect: 'write',
    params: { workspace_id: workspaceId, helper_id: text },
    result: allIds,
  }),
] as const;
