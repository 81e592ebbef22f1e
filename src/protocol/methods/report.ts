import * as z from 'zod';
import { defineMethod } from './define.ts';
import { inWorkspace, KIB, surfaceId, textUpTo, webUrl } from './params.ts';
import { count, flag, pair, pullRequest, text } from './shapes.ts';
import { reports } from './sidebar.ts';

const named = { surface_id: surfaceId, ...inWorkspace };
const maybeNamed = { surface_id: surfaceId.optional(), ...inWorkspace };
const ids = { ...pair('workspace'), ...pair('surface') };
const branch = textUpTo(KIB).min(1);

/** What a shell or a script says about its own terminal. */
export const reportMethods = [
  defineMethod({
    name: 'surface.report_tty',
    description: "Give a terminal's tty another name, which surface_resolve_tty then knows.",
    ...reports,
    params: () => ({ ...maybeNamed, tty_name: textUpTo(4 * KIB).min(1) }),
    result: { ...ids, tty_name: text },
  }),
  defineMethod({
    name: 'surface.report_pwd',
    description: "Report a shell's working directory.",
    ...reports,
    params: () => ({ ...named, path: textUpTo(4 * KIB).regex(/^\/[^\0]*$/, 'must be an absolute path') }),
    result: { ...ids, path: text },
  }),
  defineMethod({
    name: 'surface.report_shell_state',
    description: 'Report whether a shell is at its prompt or running a command.',
    ...reports,
    params: () => ({ ...named, state: z.enum(['prompt', 'idle', 'running', 'busy', 'command', 'unknown', 'clear']) }),
    result: () => ({ ...ids, state: text, deduped: flag.optional().describe('True if that was its state already') }),
  }),
  defineMethod({
    name: 'surface.report_git_branch',
    description: 'Show this git branch for a terminal, in place of the one found in its directory.',
    ...reports,
    params: () => ({ ...named, branch, dirty: z.boolean().default(false) }),
    result: { ...ids, branch: text, dirty: flag },
  }),
  defineMethod({
    name: 'surface.clear_git_branch',
    description: "Withdraw a terminal's reported git branch.",
    ...reports,
    params: named,
    result: ids,
  }),
  defineMethod({
    name: 'surface.report_pr',
    description: 'Show a pull request in the sidebar, for a terminal.',
    ...reports,
    params: () => ({
      ...named,
      number: z.int().min(1),
      url: webUrl,
      state: pullRequest.shape.state.default('open'),
      label: textUpTo(512).min(1).default('PR').describe('Cut to 16 characters'),
      branch: branch.optional(),
      checks: pullRequest.shape.checks.unwrap().optional(),
    }),
    result: { ...ids, ...pullRequest.shape },
  }),
  defineMethod({
    name: 'surface.clear_pr',
    description: "Withdraw a terminal's reported pull request.",
    ...reports,
    params: named,
    result: ids,
  }),
  defineMethod({
    name: 'surface.report_ports',
    description: "Show the ports that a terminal's programs listen on, in place of those reported before.",
    ...reports,
    params: () => ({ ...named, ports: z.array(z.int().min(1).max(65_535)).min(1).max(1024) }),
    result: () => ({ ...ids, ports: z.array(count) }),
  }),
  defineMethod({
    name: 'surface.clear_ports',
    description: 'Withdraw the reported ports of a terminal or, with no surface_id, of a whole workspace.',
    ...reports,
    params: maybeNamed,
    result: () => ({ ...pair('workspace'), ...pair('surface', text.nullable()) }),
  }),
] as const;
