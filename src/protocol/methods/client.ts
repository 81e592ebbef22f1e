import * as z from 'zod';
import type { ClientPreferences, PanePreview } from '../client-events.ts';
import type { Settings } from '../settings.ts';
import { defineMethod } from './define.ts';
import { columns, execText, inWindow, launch, rows, surfaceId, windowId, workspaceId } from './params.ts';
import { allIds, text, windowIds } from './shapes.ts';

const oneWay = { effect: 'write', oneWay: true } as const;
const paneArea = { cols: columns, rows };

/** What attached clients use. No public interface: `client.hello` checks that both sides agree on it. */
export const clientMethods = [
  defineMethod({
    name: 'client.hello',
    description: 'Agree on a version, and get what a client needs to size its pane area.',
    effect: 'write',
    params: () => ({ protocol: z.int() }),
    result: { settings: z.custom<Settings>(), preferences: z.custom<ClientPreferences>() },
  }),
  defineMethod({
    name: 'client.attach',
    description: 'Start receiving the state and frames of a window.',
    effect: 'focus',
    params: () => ({
      ...inWindow,
      ...paneArea,
      create_in: text.optional().describe('If there is no window, open one in this directory'),
      read_only: z.boolean().default(false),
      own_view: z.boolean().default(false).describe('Select workspaces for this client alone'),
      view_id: text.optional().describe("The session of tmux's group to attach to"),
      start_on: text.optional().describe('With own_view: the UUID of the workspace to show, if it is still there'),
      detach_others: z.boolean().default(false),
      inbox_only: z.boolean().default(false).describe('Until it closes the inbox, it shows and sizes no pane'),
      ssh_auth_sock: text.optional(),
    }),
    result: windowIds,
  }),
  defineMethod({
    name: 'client.resume',
    description: "After attaching: take the place of this client's last connection, and learn what input came on it.",
    effect: 'write',
    params: () => ({ client_id: z.string().max(100), inputs_sent: z.int().min(0) }),
    result: () => ({
      inputs_received: z.int().describe('A server that is new to the client cannot know, and takes all as received'),
      is_new: z.boolean(),
    }),
  }),
  defineMethod({
    name: 'client.restore',
    description: "Bring back the last server's work, if this one has had no window yet.",
    effect: 'write',
  }),
  defineMethod({
    name: 'client.switch',
    description: 'Show another window on this client.',
    effect: 'focus',
    params: { window_id: windowId },
    result: windowIds,
  }),
  defineMethod({ name: 'client.resize', description: "Report the pane area's size.", ...oneWay, params: paneArea }),
  defineMethod({
    name: 'client.input',
    description: 'Pass on decoded keys, mouse reports and pastes.',
    ...oneWay,
    params: () => ({ surface_id: text, events: z.array(z.unknown()) }),
  }),
  defineMethod({
    name: 'client.paste_part',
    description: 'Pass on a piece of a paste, which may be larger than a request. The last piece delivers it.',
    ...oneWay,
    params: () => ({ surface_id: surfaceId, text, last: z.boolean() }),
  }),
  defineMethod({
    name: 'client.hold_text',
    description: "Send ahead a piece of the text of this connection's next surface.paste or buffer.set.",
    effect: 'write',
    params: { text },
  }),
  defineMethod({
    name: 'client.report_environment',
    description:
      "Before attaching: give the client's variables, of which new terminals get those in update-environment.",
    ...oneWay,
    params: () => ({ variables: z.record(text, text) }),
  }),
  defineMethod({
    name: 'client.report_host',
    description: "Report what has been learnt about the client's terminal.",
    ...oneWay,
    params: () => ({
      focused: z.boolean().optional(),
      colors: z.record(text, z.int()).optional().describe('foreground, background, cursor or an index → 0xRRGGBB'),
      cell_pixels: z.object({ width: z.int(), height: z.int() }).optional(),
    }),
  }),
  defineMethod({ name: 'client.ack', description: 'Confirm a frame that asked for it.', ...oneWay, params: {} }),
  defineMethod({
    name: 'client.remember',
    description: 'Keep preferences for the next client that attaches.',
    ...oneWay,
    params: { preferences: z.custom<ClientPreferences>() },
  }),
  defineMethod({
    name: 'client.preview',
    description: 'Get what a workspace shows now, or one surface alone if one is named.',
    effect: 'read',
    result: { panes: z.custom<PanePreview[]>() },
  }),
  defineMethod({
    name: 'client.move_divider',
    description: 'Move the divider of a split by some cells: right or down if positive.',
    effect: 'write',
    params: () => ({ split_id: text, by: z.int(), held: z.boolean().default(false).describe('The drag goes on') }),
  }),
  defineMethod({
    name: 'client.move_to_new_window',
    description: 'Move a tab, else a workspace, to a window of its own, and show that window on this client.',
    effect: 'focus',
    params: () => ({ surface_id: surfaceId.optional(), workspace_id: workspaceId.optional() }),
    result: { ...windowIds, name: text },
  }),
  defineMethod({
    name: 'client.edit_file',
    description:
      "Open a file in the person's editor, as a tab beside the terminal whose directory its path starts from.",
    effect: 'focus',
    params: () => ({ surface_id: surfaceId, path: execText, line: z.int().min(1).optional(), env: launch.env }),
    result: allIds,
  }),
  defineMethod({
    name: 'client.hold_sizes',
    description: 'While a drag goes on, keep programs from hearing of each new size.',
    effect: 'write',
    params: () => ({ held: z.boolean() }),
  }),
  defineMethod({
    name: 'client.running',
    description: 'Name the programs, other than idle shells, that closing these tabs and workspaces would end.',
    effect: 'read',
    params: () => ({ surface_ids: z.array(surfaceId).default([]), workspace_ids: z.array(workspaceId).default([]) }),
    result: () => ({ programs: z.array(text), unsentComments: z.int().describe('In review panes among them') }),
  }),
] as const;
