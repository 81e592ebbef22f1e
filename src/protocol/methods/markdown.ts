import * as z from 'zod';
import type { DocumentView } from '../client-events.ts';
import { defineMethod } from './define.ts';
import { execText, onSurface, splitDirection, surfaceId } from './params.ts';
import { allIds, pair, text } from './shapes.ts';

export const markdownMethods = [
  defineMethod({
    name: 'markdown.open',
    description: "Split a surface's pane and show a markdown file in the new half. It follows the file. Focus stays.",
    effect: 'write',
    params: () => ({
      path: execText.min(1).max(4096).describe('Absolute, or from ~. At most 1 MiB and 20,000 lines'),
      ...onSurface,
      direction: splitDirection.default('right'),
    }),
    result: { ...allIds, ...pair('source_surface'), ...pair('source_pane'), ...pair('target_pane'), path: text },
    tool: false,
  }),
  defineMethod({
    name: 'client.document',
    description: 'Get the text of a markdown pane. Its tab has a new `revision` whenever the answer has changed.',
    effect: 'read',
    params: { surface_id: surfaceId },
    result: { document: z.custom<DocumentView>() },
  }),
] as const;
