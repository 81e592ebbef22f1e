import * as z from 'zod';
import type { AttachRequest } from '../attach-request.ts';
import { LAYOUT_NAMES } from '../layout-names.ts';
import type { Cell } from '../tmux/snapshot.ts';
import { defineMethod } from './define.ts';
import { columns, execText, launch, rows, surfaceId, title, variableName, windowId, workspaceId } from './params.ts';
import { allIds, flag, text } from './shapes.ts';

const axis = () => z.enum(['horizontal', 'vertical']);

const program = () => ({
  ...launch,
  initial_command: execText.optional(),
  path: execText.optional().describe("The caller's PATH, which the program gets in place of the server's"),
});

const slot = () => ({
  window_id: windowId,
  number: z.int().min(0).optional().describe('Default: the lowest free one'),
  if_taken: z.enum(['fail', 'shift', 'replace']).default('fail'),
});

const split = () => ({
  surface_id: surfaceId,
  axis: axis(),
  before: flag.describe('To the left, or above'),
  full: flag.describe('Along a whole edge of the workspace'),
  size: text.regex(/^\d+%?$/).optional(),
});

function cell(): z.ZodType<Cell> {
  const length = z.int().min(1);
  const rect = { x: z.int(), y: z.int(), width: length, height: length };
  const self: z.ZodType<Cell> = z.lazy(() =>
    z.union([z.object({ ...rect, pane: z.int() }), z.object({ ...rect, axis: axis(), cells: z.array(self).min(1) })]),
  );
  return self;
}

/** The words of a command line, and who has given them. */
const invocation = () => ({
  argv: z.array(text),
  cwd: text,
  path: text.optional(),
  caller: surfaceId.optional(),
  window_id: windowId.optional(),
  files: z.array(text).optional().describe("Read in place of the person's own, if the server has no session yet"),
});

/** How the tmux dialect is reached, and what it needs beyond the public methods. Internal: `programa tmux` is the interface. */
export const tmuxMethods = [
  defineMethod({
    name: 'tmux.run',
    description: 'Run a command line. What it prints, and the files that it needs, come as events.',
    effect: 'write',
    displayOnly: true,
    params: () => ({
      ...invocation(),
      terminal: z.object({ cols: z.int(), rows: z.int() }).optional(),
      is_nested: z.boolean().default(false).describe('TMUX is set'),
    }),
    result: () => ({ exit_code: z.int(), attach: z.custom<AttachRequest>().optional(), has_stopped: flag }),
  }),
  defineMethod({
    name: 'tmux.answer',
    description: 'Answer an event that asks for a file to be read or written.',
    effect: 'read',
    params: () => ({ text: text.default(''), error: text.optional() }),
  }),
  defineMethod({
    name: 'tmux.control',
    description: "From here on the connection speaks tmux's control mode. The last bytes are a NUL and the exit code.",
    effect: 'write',
    params: invocation,
    oneWay: true,
  }),
  defineMethod({
    name: 'client.run_tmux',
    description: "Run tmux commands, as if from this client's focused pane.",
    effect: 'write',
    displayOnly: true,
    params: () => ({
      command: execText,
      is_typed: z.boolean().default(false).describe('It is not bound to a key'),
      mouse: z.object({ surface_id: surfaceId, x: z.int(), y: z.int() }).optional(),
    }),
    result: { failed: flag, stdout: text, stderr: text, passes_mouse: flag },
  }),
  defineMethod({
    name: 'client.key_table',
    description: 'Say in which key table the next key will be looked up.',
    effect: 'read',
    params: { name: text },
    oneWay: true,
  }),
  defineMethod({
    name: 'tmux.set_environment',
    description: "Set a variable for a session's new programs, or without a window for all. No value unsets it.",
    effect: 'write',
    params: () => ({
      name: variableName,
      value: execText.optional(),
      removed: flag.describe('Keep it from them, whatever they would inherit'),
      hidden: flag,
    }),
  }),
  defineMethod({
    name: 'tmux.new_session',
    description: 'Open a window. Its `env` is kept for its later programs too.',
    effect: 'write',
    params: () => ({ name: title.optional(), title: title.optional(), cols: columns, rows, ...program() }),
    result: allIds,
  }),
  defineMethod({
    name: 'tmux.new_window',
    description: 'Open a workspace under a number.',
    effect: 'write',
    params: () => ({ ...slot(), title: title.optional(), ...program() }),
    result: allIds,
  }),
  defineMethod({
    name: 'tmux.split',
    description: "Split a pane by tmux's arithmetic, for a new terminal or for the tab `source_id`.",
    effect: 'write',
    params: () => ({ ...split(), source_id: surfaceId.optional(), ...program() }),
    result: allIds,
  }),
  defineMethod({
    name: 'tmux.respawn',
    description: 'Start a program in place of the one that a terminal has.',
    effect: 'write',
    params: () => ({ surface_id: surfaceId, ...program() }),
  }),
  defineMethod({
    name: 'tmux.select',
    description: 'Focus a tab within its workspace, and maybe select that workspace too.',
    effect: 'focus',
    params: () => ({ surface_id: surfaceId, with_workspace: flag, caller: surfaceId.optional() }),
  }),
  defineMethod({
    name: 'tmux.move_window',
    description: 'Give a workspace a number, in its own window or another.',
    effect: 'write',
    params: () => ({ workspace_id: workspaceId, ...slot() }),
  }),
  defineMethod({
    name: 'tmux.swap_windows',
    description: 'Trade the numbers and windows of two workspaces.',
    effect: 'write',
    params: { workspace_id: workspaceId, other_id: workspaceId },
  }),
  defineMethod({
    name: 'tmux.renumber',
    description: "Close the gaps in the numbers of a window's workspaces.",
    effect: 'write',
    params: { window_id: windowId },
  }),
  defineMethod({
    name: 'tmux.swap_panes',
    description: 'Trade two tabs of different panes, wherever they are.',
    effect: 'write',
    params: { surface_id: surfaceId, other_id: surfaceId },
  }),
  defineMethod({
    name: 'tmux.resize_pane',
    description: "Move one of a pane's dividers right or down `by` some cells, or until the pane has the length `to`.",
    effect: 'write',
    params: () => ({ surface_id: surfaceId, axis: axis(), by: z.int().default(0), to: z.int().optional() }),
  }),
  defineMethod({
    name: 'tmux.resize_window',
    description: 'Set the size of a window, which holds until a client is used there.',
    effect: 'write',
    params: { window_id: windowId, cols: columns, rows },
  }),
  defineMethod({
    name: 'tmux.select_layout',
    description: "Arrange a workspace's panes by name, with tmux's options for the main pane, or as these cells.",
    effect: 'write',
    params: () => ({ workspace_id: workspaceId, layout: z.union([z.enum(LAYOUT_NAMES), cell()]) }),
  }),
  defineMethod({
    name: 'tmux.reset_terminal',
    description: "Clear a terminal's screen, and reset its modes.",
    effect: 'write',
    params: { surface_id: surfaceId },
  }),
  defineMethod({
    name: 'tmux.pipe',
    description: "End a terminal's pipe, and connect it to this shell command if one is given.",
    effect: 'write',
    params: () => ({
      surface_id: surfaceId,
      command: execText.optional(),
      cwd: execText,
      env: launch.env,
      input: flag,
      output: flag,
    }),
  }),
] as const;
