import { readFileSync } from 'node:fs';
import { NO_USAGE, NO_WINDOWS, PROVIDER_NAMES, planParts, resetText, shareLeft } from '../../protocol/limit-text.ts';
import type { ProviderLimits } from '../../protocol/methods/usage.ts';
import { defineCommand, type Family } from '../command.ts';
import { printable, row, rowsOr } from '../output.ts';
import { text } from '../params.ts';

function limitRows(limits: ProviderLimits): string[] {
  const now = Date.now() / 1000;
  const windows = limits.windows.map((window) =>
    row(false, window.label, shareLeft(window), resetText(window, now) || false),
  );
  const header = printable([PROVIDER_NAMES[limits.provider], ...planParts(limits)].join('  '));
  return [header, rowsOr(row(false, limits.error ? `Error: ${limits.error}` : NO_WINDOWS), windows)];
}

export const usage: Family = {
  title: 'Usage',
  commands: [
    defineCommand({
      name: 'usage limits',
      summary: 'Show how much of the Claude and OpenAI rate limits is left',
      example: 'usage limits',
      params: {},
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
        context.exitCode = await passOnStatus(readFileSync(0), command);
      },
    }),
  ],
};
