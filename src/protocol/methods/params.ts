import * as z from 'zod';
import { NAMED_COLORS, toHexColor } from '../colors.ts';
import { isHandle, type ObjectKind } from '../handles.ts';

const MAX_COLUMNS = 2000;
const MAX_ROWS = 1000;

const handle = (kind: ObjectKind): z.ZodString =>
  z
    .string()
    .refine((text) => isHandle(kind, text), `must be a UUID or a ref such as ${kind}:1`)
    .describe(`UUID or ref, like ${kind}:2`);

export const windowId = z.string().min(1).describe('UUID, ref like window:1, or name');
export const workspaceId = handle('workspace');
export const paneId = handle('pane');
export const surfaceId = handle('surface');

export const inWindow = { window_id: windowId.optional() };
export const inWorkspace = { workspace_id: workspaceId.optional() };
export const onPane = { pane_id: paneId.optional(), ...inWorkspace };
export const onSurface = { surface_id: surfaceId.optional(), ...onPane };

/** Every method accepts these, whether it declares them or not. */
export const routing = { ...inWindow, ...inWorkspace, surface_id: surfaceId.optional() };

/** For a list that can grow. Its result has `nextPage`, and its handler uses `pageOf`. */
export const paging = { limit: z.int().min(1).optional(), offset: z.int().min(0).default(0) };

export const direction = z.enum(['left', 'right', 'up', 'down']);
export const splitDirection = z
  .enum([...direction.options, 'l', 'r', 'u', 'd'])
  .describe('The side that the new pane takes');

export const index = z.int().min(0).describe('Position, from 0');
export const columns = z.int().min(1).max(MAX_COLUMNS);
export const rows = z.int().min(1).max(MAX_ROWS);
export const title = z.string().trim().min(1).max(1024);
export const description = z.string().max(16 * 1024);
export const cascade = z.boolean().default(false).describe('Also close the workspace or window that this empties');

export const dryRun = { dry_run: z.boolean().default(false).describe('Only report what would end') };

export const color = z
  .string()
  .refine(toHexColor, `must be #RRGGBB or one of ${Object.keys(NAMED_COLORS).join(', ')}`)
  .describe('#RRGGBB, or a name such as teal');

/** Linux starts no program with an argument or variable of 128 KiB. This leaves room for the variable's name. */
const MAX_EXEC_TEXT_BYTES = 127 * 1024;

export const KIB = 1024;

export function textUpTo(bytes: number): z.ZodString {
  const limit = bytes < KIB ? `${bytes} bytes` : `${bytes / KIB} KiB`;
  return z.string().refine((text) => Buffer.byteLength(text) <= bytes, `must be at most ${limit}`);
}

/** It ends up in a link's escape sequence, and with the system's opener. */
export const webUrl = textUpTo(4 * KIB).refine(
  (text) => /^https?:\/\/[^\s\p{C}]+$/iu.test(text) && URL.canParse(text),
  'must be an http or https URL',
);

/** Text that goes to `exec`, where a NUL would cut it short. */
export const execText = z
  .string()
  .refine((text) => !text.includes('\0'), 'must not hold a NUL character')
  .refine((text) => Buffer.byteLength(text) <= MAX_EXEC_TEXT_BYTES, 'must be at most 127 KiB');

export const variableName = execText.refine((name) => name !== '' && !name.includes('='), 'is not a variable name');
export const environment = z.record(variableName, execText);

export const launch = {
  cwd: execText.optional().describe('Directory to start in. Default: that of the terminal it comes from'),
  env: environment.optional().describe('Extra environment variables'),
  argv: z.array(execText).min(1).optional().describe('A program and its arguments, run in place of the shell'),
  remain_on_exit: z.boolean().optional().describe('Keep the tab when its program ends'),
};

const SIZE_FORMS = 'must be a number of cells, or a share like "30%"';

export const splitSize = z
  .union([z.int().min(1), z.string().regex(/^0*[1-9]\d*$|^[1-9]\d?%$/, SIZE_FORMS)], SIZE_FORMS)
  .optional()
  .describe('Of the new pane: cells, or a share like "30%"');

export const surfaceType = z.enum(['terminal', 'browser']).default('terminal').describe('Only terminal is supported');

export const caller = z
  .strictObject({ workspace_id: workspaceId.nullish(), surface_id: surfaceId.nullish() })
  .optional()
  .describe('Where the caller runs');
