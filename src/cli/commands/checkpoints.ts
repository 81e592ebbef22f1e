import { defineCommand, type Family } from '../command.ts';
import { pairs, printable, rowsOr } from '../output.ts';
import { operand, text, toggle } from '../params.ts';
import { onSurface } from './flags.ts';

function leftOutRows({ left_out, left_out_count }: { left_out: string[]; left_out_count: number }): string[] {
  const more = left_out_count - left_out.length;
  return [...left_out, ...(more > 0 ? [`${more} more`] : [])].map((path) => printable(`left out ${path}`));
}

export const checkpoints: Family = {
  title: 'Turn checkpoints',
  commands: [
    defineCommand({
      name: 'checkpoint list',
      summary: "List the files saved at the start of an agent's turns",
      params: onSurface,
      async run(args, context) {
        const result = await context.call('checkpoint.list', context.target(args));
        const rows = result.checkpoints.map(
          ({ id, created_at, kind }) => `${id}  ${new Date(created_at * 1000).toISOString().slice(0, 19)}Z  ${kind}`,
        );
        if (result.skipped_reason) rows.unshift(printable(`The last turn has no checkpoint: ${result.skipped_reason}`));
        context.out.result(result, rowsOr('No checkpoints', [...rows, ...leftOutRows(result)]));
      },
    }),
    defineCommand({
      name: 'checkpoint revert',
      summary: 'Put the files back as they were before a turn',
      details:
        'Files made since are deleted. The present files are saved first: revert to the undo id to get them back.',
      example: 'checkpoint revert --dry-run',
      params: {
        id: operand(text('id', 'The checkpoint. Default: the start of the last turn')),
        'dry-run': toggle('Only say what would change'),
        ...onSurface,
      },
      async run(args, context) {
        const { id: checkpoint_id, 'dry-run': dry_run } = args;
        const result = await context.call('checkpoint.revert', { ...context.target(args), checkpoint_id, dry_run });
        const { restored, deleted, skipped, undo_checkpoint_id: undo } = result;
        const rows = [
          ...restored.map((path) => `${dry_run ? 'would restore' : 'restored'} ${path}`),
          ...deleted.map((path) => `${dry_run ? 'would delete' : 'deleted'} ${path}`),
          ...skipped.map((path) => `${dry_run ? 'would skip' : 'skipped'} ${path}`),
          ...leftOutRows(result),
          ...(undo ? [`OK ${pairs({ undo })}`] : []),
        ];
        context.out.result(result, rowsOr('Nothing to revert', rows.map(printable)));
      },
    }),
  ],
};
