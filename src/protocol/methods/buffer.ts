import * as z from 'zod';
import { defineMethod } from './define.ts';
import { onSurface, paging } from './params.ts';
import { flag, nextPage, surfaceIds, text } from './shapes.ts';

const name = z
  .string()
  .min(1)
  .max(256)
  .regex(/^[^\x00-\x1f\x7f-\x9f]*$/, 'must not hold control characters');
const orNewest = { name: name.optional().describe('Default: the newest buffer') };
const summary = { name: text, bytes: z.int() };

/** Paste buffers: text that the server keeps, shared by all sessions. */
export const bufferMethods = [
  defineMethod({
    name: 'buffer.set',
    description: 'Put text in a paste buffer, which becomes the newest.',
    effect: 'write',
    params: () => ({
      text: z.string().min(1),
      name: name.optional().describe('Replaces a buffer of that name. Default: a new automatic buffer'),
      append: z.boolean().default(false).describe('Add to the end of the named buffer, or else of the newest'),
    }),
    result: summary,
  }),
  defineMethod({
    name: 'buffer.get',
    description: 'Read a paste buffer. The newest is what a person last copied.',
    effect: 'read',
    params: orNewest,
    result: { ...summary, text },
  }),
  defineMethod({
    name: 'buffer.list',
    description: 'List the paste buffers, newest first.',
    effect: 'read',
    params: paging,
    result: () => ({
      ...nextPage,
      buffers: z.array(
        z.object({
          ...summary,
          automatic: flag.describe('Named by the server, and dropped when it grows old'),
          created_at: text.describe('ISO 8601'),
          preview: text.describe('The first 1,000 characters'),
        }),
      ),
    }),
  }),
  defineMethod({
    name: 'buffer.delete',
    description: 'Delete a paste buffer.',
    effect: 'destructive',
    params: orNewest,
    result: summary,
  }),
  defineMethod({
    name: 'buffer.paste',
    description: 'Paste a buffer into a terminal.',
    effect: 'destructive',
    params: () => ({
      ...orNewest,
      ...onSurface,
      bracketed: z.boolean().default(true).describe('Mark it as a paste, if the program asked for that'),
      separator: z.string().max(16).default('\r').describe('Sent for each line ending. Default: CR, as Enter'),
      delete: z.boolean().default(false).describe('Delete the buffer afterwards'),
    }),
    result: { ...surfaceIds, ...summary },
    tool: { target: 'explicit' },
  }),
] as const;
