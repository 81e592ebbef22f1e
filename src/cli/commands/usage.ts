import type { ResultOf } from '../../protocol/methods/index.ts';
import type { ProviderLimits, Tokens } from '../../protocol/methods/usage.ts';
import {
  NO_USAGE,
  NO_WINDOWS,
  PROVIDER_NAMES,
  planParts,
  resetText,
  shareLeft,
} from '../../protocol/wording/limit-text.ts';
import { readInput } from '../caller.ts';
import { defineCommand, type Family } from '../command.ts';
import { type Output, printable, row, rowsOr } from '../output.ts';
import { handle, text } from '../params.ts';

function limitRows(limits: ProviderLimits): string[] {
  const now = Date.now() / 1000;
  const windows = limits.windows.map((window) =>
    row(false, window.label, shareLeft(window), resetText(window, now) || false),
  );
  const header = printable([PROVIDER_NAMES[limits.provider], ...planParts(limits)].join('  '));
  return [header, rowsOr(row(false, limits.error ? `Error: ${limits.error}` : NO_WINDOWS), windows)];
}

const HEADINGS = ['WORKSPACE', 'AGENT', 'SESSION', 'STATE', 'INPUT', 'OUTPUT', 'CACHE READ', 'CACHE WRITE', 'TOTAL'];
const FIRST_COUNT_COLUMN = 4;

const countCells = ({ input, output, cache_read, cache_write, total }: Tokens): string[] =>
  [input, output, cache_read, cache_write, total].map((count) => count.toLocaleString('en-US'));

/** A workspace's title goes last, where its width cannot push the columns apart. */
function tokenRows({ workspaces, tokens }: ResultOf<'usage.tokens'>, out: Output): string[] {
  if (workspaces.length === 0) return [];
  const sessions = workspaces.flatMap((workspace) =>
    workspace.sessions.map((session) => [
      ...[out.handle(workspace, 'workspace') ?? '', session.provider, session.session_id, session.state],
      ...[...countCells(session.tokens), workspace.title],
    ]),
  );
  const rows = [[...HEADINGS, 'TITLE'], ...sessions, ['Total', '', '', '', ...countCells(tokens)]];
  const widths = HEADINGS.map((_, column) => Math.max(...rows.map((cells) => cells[column]?.length ?? 0)));
  const padded = (cell: string, column: number): string =>
    cell[column < FIRST_COUNT_COLUMN ? 'padEnd' : 'padStart'](widths[column] ?? 0);
  return rows.map((cells) => printable(cells.map(padded).join('  ')));
}

export const usage: Family = {
  title: 'Usage',
  commands: [
    defineCommand({
      name: 'usage',
      summary: 'Count the tokens that Claude Code and Codex sessions have used',
      example: 'usage --workspace workspace:2',
      params: { workspace: handle('workspace', 'Only this workspace. Default: all') },
      async run({ workspace: workspace_id }, context) {
        const result = await context.call('usage.tokens', { workspace_id, window_id: context.globals.window });
        const skipped = result.skipped.map(({ provider, session_id, reason }) =>
          printable(`Skipped ${provider} ${session_id}: ${reason}`),
        );
        context.out.result(result, rowsOr('No agent sessions', [...tokenRows(result, context.out), ...skipped]));
      },
    }),
    defineCommand({
      name: 'usage limits',
      summary: 'Show how much of the Claude and OpenAI rate limits is left',
      async run(_, context) {
        const result = await context.call('usage.limits', {});
        context.out.result(result, rowsOr(NO_USAGE, result.providers.flatMap(limitRows)));
      },
    }),
    defineCommand({
      name: 'statusline',
      summary: "Be Claude Code's status line: record its rate limits, then run your own status line",
      details: "It reads Claude's status from stdin, and needs no server.",
      example: "statusline --command '~/.claude/status.sh'",
      params: { command: text('text', "Your status line, run by sh. Default: the one in Claude's settings") },
      async run({ command }, context) {
        const { passOnStatus } = await import('../status-line.ts');
        context.exitCode = await passOnStatus(await readInput(), command);
      },
    }),
  ],
};
