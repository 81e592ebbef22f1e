import * as z from 'zod';

/* The format of a detection manifest. Unknown keys are ignored, so that a file can hold notes. */

const patterns = z.array(z.string().min(1).max(4096)).max(64).default([]);
const names = z.array(z.string().min(1).max(1024)).max(64).default([]);

export const bucket = z.enum(['working', 'blocked', 'idle', 'done', 'error']);

export const manifestState = z.object({
  bucket,
  kind: z.enum(['permission', 'question', 'auth']).nullable().default(null),
  priority: z.number().default(0),
  anchor_last_n_lines: z.int().min(1).default(12),
  patterns,
  title_patterns: patterns,
  confidence: z.string().nullable().default(null),
  source_notes: z.string().nullable().default(null),
});

export const inputBox = z.object({
  patterns,
  cursor: z.enum(['shown', 'inside']).nullable().default(null),
  placeholders: patterns,
});

export const manifestFile = z.object({
  version: z.literal(1, 'must be 1, the only version that this release reads'),
  agent: z.string().min(1).max(64),
  display_name: z.string().min(1).max(64).optional(),
  recognize: z.object({ process_names: names, process_paths: names, screen_patterns: patterns }),
  input_box: inputBox.nullable().default(null),
  hold_patterns: patterns,
  interrupt_patterns: patterns,
  states: z.array(manifestState).max(32),
});

export type ManifestFile = z.output<typeof manifestFile>;
