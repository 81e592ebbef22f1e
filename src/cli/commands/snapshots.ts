import { defineCommand, type Family } from '../command.ts';
import { pairs, printable, rowsOr } from '../output.ts';
import { operand, text } from '../params.ts';

export const snapshots: Family = {
  title: 'Snapshots',
  commands: [
    defineCommand({
      name: 'snapshot list',
      summary: 'List earlier and closed work that can be restored',
      details: 'It starts the server if there is none.',
      async run(_, context) {
        await context.connectOrStart();
        const result = await context.call('snapshot.list', {});
        const rows = result.snapshots.map((each) => {
          const counts = { windows: each.window_count, workspaces: each.workspace_count, panels: each.panel_count };
          const fields = [each.id, each.saved_at, each.clean_shutdown ? 'clean' : 'unclean', pairs(counts)];
          return [...fields, ...(each.kind === 'tab' ? [printable(each.title)] : [])].join('  ');
        });
        context.out.result(result, rowsOr('No snapshots', rows));
      },
    }),
    defineCommand({
      name: 'snapshot restore',
      summary: "Bring back a snapshot's sessions or tabs, in new shells",
      details: 'It starts the server if there is none. No command is run again.',
      params: { id: operand(text('id', "From 'programa snapshot list'. Default: latest")) },
      async run({ id }, context) {
        await context.connectOrStart();
        const result = await context.call('snapshot.restore', { id });
        context.out.result(result, `OK restored ${pairs(result.restored)}`);
      },
    }),
  ],
};
