import * as z from 'zod';
import { defineMethod } from './define.ts';
import { columns, surfaceId } from './params.ts';
import { text } from './shapes.ts';

const ofSurface = { surface_id: surfaceId };
const natural = z.int().min(0);
const position = z.object({ line: natural, cell: natural });

/** How an attached client reads history: from a snapshot, which the server keeps for it until it lets go. */
export const historyMethods = [
  defineMethod({
    name: 'client.history_open',
    description: "Take a snapshot of a terminal's history and screen, in place of this connection's last one.",
    effect: 'read',
    params: ofSurface,
    result: () => ({
      firstId: natural,
      lastId: natural,
      screenTop: position,
      cursor: position,
      promptIds: z.array(natural),
    }),
  }),
  defineMethod({
    name: 'client.history_lines',
    description: 'Read the packed lines of a snapshot, from one id up to, but without, another.',
    effect: 'read',
    params: { ...ofSurface, from: natural, to: natural },
    result: () => ({ lines: z.array(text) }),
  }),
  defineMethod({
    name: 'client.history_find',
    description:
      'Find the next line of a snapshot that holds a text or matches a regular expression, going round at the end.',
    effect: 'read',
    params: () => ({
      ...ofSurface,
      pattern: z.string().min(1).max(4096),
      regex: z.boolean().optional(),
      from: natural,
      backward: z.boolean(),
    }),
    result: () => ({ line: natural.optional() }),
  }),
  defineMethod({
    name: 'client.history_copy',
    description: 'Get the text of a selection. Unless the client is read-only, it becomes the newest paste buffer.',
    effect: 'write',
    params: () => ({
      ...ofSurface,
      start: position,
      end: position,
      block: z.object({ left: natural, right: natural, cols: columns }).optional(),
    }),
    result: { text },
  }),
  defineMethod({
    name: 'client.history_close',
    description: 'Let go of a snapshot.',
    effect: 'read',
    params: ofSurface,
    oneWay: true,
  }),
] as const;
