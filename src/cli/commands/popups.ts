import { defineCommand, type Family } from '../command.ts';
import { UsageError } from '../errors.ts';
import { integer, text, toggle } from '../params.ts';
import { launch, onSurface } from './flags.ts';

export const popups: Family = {
  title: 'Popups',
  commands: [
    defineCommand({
      name: 'popup',
      summary: 'Run a program in a terminal that floats over the panes, and exit with its status',
      details: 'Without a program, it runs your shell. It needs an attached client.',
      example: 'popup --title git --width 90% -- lazygit',
      params: {
        title: text('text', 'Shown in its border'),
        width: text('cells|n%', 'With the border. Default: 80%'),
        height: text('rows|n%', 'With the border. Default: 80%'),
        x: integer('column', 'Of its left edge. Default: centred', 0),
        y: integer('row', 'Of its top edge. Default: centred', 0),
        'no-border': toggle('Draw no border'),
        ...launch,
        'remain-on-exit': toggle('Keep it open after its program ends, until Escape'),
        close: toggle('Close the popup that is open'),
        ...onSurface,
      },
      async run(args, context) {
        const target = context.target(args);
        if (args.close && args.program) throw new UsageError('popup: --close takes no program');
        if (args.close) return context.out.ok(await context.call('popup.close', target));
        const { title, width, height, x, y, env, cwd = process.cwd(), program: argv } = args;
        const remain = args['remain-on-exit'] ? 'always' : 'never';
        const look = { title, width, height, x, y, border: !args['no-border'] };
        const result = await context.call('popup.open', { ...target, ...look, cwd, env, argv, remain });
        if (context.out.wantsJson) context.out.json(result);
        context.exitCode = result.exit_code;
      },
    }),
  ],
};
