import * as z from 'zod';
import { defineMethod } from './define.ts';
import { onSurface } from './params.ts';
import { flag, surfaceIds, text } from './shapes.ts';

const escapes = z.boolean().default(false).describe('Keep colours, as escape sequences');
const ROW_FORMS = 'must be a row number or "-"';
const answer_prompt = z.boolean().default(false).describe("Send it even into an agent's permission dialog");
const rowNumber = z.union([z.int(), z.string().regex(/^-$|^-?\d+$/, ROW_FORMS)], ROW_FORMS).optional();

/** Methods that type into a terminal, or read it. */
export const terminalMethods = [
  defineMethod({
    name: 'surface.send_text',
    description: 'Type text into a terminal. A newline presses Enter.',
    effect: 'destructive',
    params: () => ({ text: z.string().describe('Typed, not pasted'), ...onSurface, answer_prompt }),
    result: () => ({ ...surfaceIds, queued: flag.optional().describe('The program has not read all of it yet') }),
    tool: { listed: true, target: 'explicit' },
  }),
  defineMethod({
    name: 'surface.paste',
    description: 'Paste text into a terminal. A program that asked for bracketed pastes takes it whole, without Enter.',
    effect: 'destructive',
    params: () => ({ text: z.string(), ...onSurface, answer_prompt }),
    result: surfaceIds,
    tool: { target: 'explicit' },
  }),
  defineMethod({
    name: 'surface.send_key',
    description: 'Press one key in a terminal. ctrl+c interrupts its program.',
    effect: 'destructive',
    params: () => ({ key: z.string().min(1).describe('Like enter, escape, up, ctrl+c or shift+tab'), ...onSurface }),
    result: surfaceIds,
    tool: { listed: true, target: 'explicit' },
  }),
  defineMethod({
    name: 'surface.send_keys',
    description: "Send a list of keys, as tmux's send-keys does: each item is a tmux key name, or else text.",
    effect: 'destructive',
    displayOnly: true,
    params: () => ({
      keys: z.array(z.string()).describe('Like ["ls", "Enter"] or ["C-c"]'),
      ...onSurface,
      format: z.enum(['keys', 'literal', 'hex']).default('keys').describe('literal: all text. hex: a byte an item'),
      repeat: z.int().min(1).max(100_000).default(1).describe('Times to send the whole list'),
    }),
    result: surfaceIds,
    tool: { target: 'explicit' },
  }),
  defineMethod({
    name: 'surface.read_text',
    description: "Read a terminal's screen, and its history if asked. Wrapped rows are joined.",
    effect: 'read',
    params: () => ({
      ...onSurface,
      scrollback: z.boolean().default(false).describe('Include history'),
      lines: z.int().min(1, 'must be greater than 0').optional().describe('Only the last n lines; implies scrollback'),
      escapes,
    }),
    result: { ...surfaceIds, text },
    tool: { listed: true },
  }),
  defineMethod({
    name: 'surface.capture',
    description:
      "Read a range of a terminal's rows, as tmux's capture-pane does. Row 0 tops the screen; history is negative.",
    effect: 'read',
    params: () => ({
      ...onSurface,
      start: rowNumber.describe('First row, or "-" for the start of history. Default 0'),
      end: rowNumber.describe('Last row. Default, or "-": the bottom of the screen'),
      join: z.boolean().default(false).describe('Join wrapped rows, and keep trailing spaces'),
      keep_spaces: z.boolean().default(false).describe('Keep trailing spaces, even without join'),
      escapes,
    }),
    result: () => ({ ...surfaceIds, text: text.describe('Each row ends in a newline') }),
  }),
  defineMethod({
    name: 'surface.clear_history',
    description: "Forget a terminal's history. The screen stays.",
    effect: 'destructive',
    params: onSurface,
    result: surfaceIds,
    tool: { target: 'explicit' },
  }),
] as const;
