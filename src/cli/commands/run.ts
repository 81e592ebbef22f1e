import { ProgramaError } from '../../protocol/errors.ts';
import { defineCommand, type Family } from '../command.ts';
import type { Context, Target } from '../context.ts';
import { describeFailure } from '../errors.ts';
import { integer, phrase, required, seconds } from '../params.ts';
import { print, printError } from '../stdio.ts';
import { onSurface } from './flags.ts';

const NO_LIMIT = Number.MAX_SAFE_INTEGER;
/** As `timeout` exits. */
const TIMED_OUT = 124;

/** The server would wait for a prompt that cannot come until we have ended. */
async function refuseOwnPane(context: Context, target: Target): Promise<void> {
  if (!context.caller()) return;
  const { surface_id, surface_ref, workspace_id } = await context.call('surface.commands', { ...target, limit: 1 });
  const { windows } = await context.call('system.tree', { workspace_id });
  const surface = windows
    .flatMap((window) => window.workspaces)
    .flatMap((workspace) => workspace.panes)
    .flatMap((pane) => pane.surfaces)
    .find(({ id }) => id === surface_id);
  const { readLineage } = await import('../../base/runtime/ancestors.ts');
  if (!surface?.pid || !readLineage().includes(surface.pid)) return;
  throw new ProgramaError(
    'invalid_state',
    `${surface_ref} is this command's own pane: its shell is waiting for programa run, and cannot run anything else ` +
      'until that ends. Name another pane with --surface, or open one with new-split',
  );
}

export const running: Family = {
  title: 'Running commands',
  commands: [
    defineCommand({
      name: 'run',
      summary: "Run a command in a terminal's shell, print its output, and exit with its status",
      details:
        'As with ssh, the words are joined by spaces and that shell reads them, so quote the command as a whole.',
      example: "run --surface surface:2 -- 'npm test'",
      params: {
        ...onSurface,
        timeout: seconds('Stop waiting after this long, and exit 124. The command keeps running'),
        lines: integer('n', 'Print only the last n lines', 1),
        command: required(phrase('What to run. Put -- before it')),
      },
      async run(args, context) {
        const target = context.target(args);
        await refuseOwnPane(context, target);
        const { command, timeout: timeout_ms = NO_LIMIT, lines = NO_LIMIT } = args;
        try {
          const result = await context.call('surface.run', { ...target, command, timeout_ms, lines });
          if (context.out.wantsJson) context.out.json(result);
          else print(result.output);
          if (result.truncated && !args.lines) printError('Warning: the start of the output is no longer in history');
          context.exitCode = result.exit_code ?? 1;
        } catch (error) {
          if (!(error instanceof ProgramaError) || typeof error.data?.output !== 'string') throw error;
          if (context.out.wantsJson) context.out.json(error.data);
          else print(error.data.output);
          printError(describeFailure(error, context.out.wantsJson ? 'json' : 'programa'));
          context.exitCode = error.code === 'timeout' ? TIMED_OUT : 1;
        }
      },
    }),
  ],
};
