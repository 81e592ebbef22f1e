import { readFileSync } from 'node:fs';
import { exactText } from '../../base/files/exact-text.ts';
import { sendAhead } from '../../client/long-text.ts';
import { readInput } from '../caller.ts';
import { defineCommand, type Family } from '../command.ts';
import { UsageError } from '../errors.ts';
import { counted, row, rowsOr } from '../output.ts';
import { absolutePath, offering, phrase, text, toggle } from '../params.ts';
import { print } from '../stdio.ts';
import { onSurface } from './flags.ts';

const LISTED_LENGTH = 60;

const orNewest = { name: offering('buffer', text('name', 'The buffer. Default: the newest')) };

export const buffers: Family = {
  title: 'Paste buffers',
  commands: [
    defineCommand({
      name: 'buffer set',
      summary: 'Put text in a paste buffer',
      example: 'buffer set --name notes --file notes.txt',
      params: {
        name: text('name', 'Replaces a buffer of this name. Default: a new automatic buffer'),
        append: toggle('Add to the end of the named buffer, or else of the newest'),
        file: offering('path', text('path', 'Take the text from a file, or from stdin if it is -')),
        text: phrase('The text. Put -- before it if it starts with a dash'),
      },
      async run({ name, append, file, text }, context) {
        if ((file === undefined) === (text === undefined))
          throw new UsageError('buffer set requires either text or --file');
        const content =
          file === undefined
            ? (text as string)
            : exactText(file === '-' ? await readInput() : readFileSync(absolutePath(file)));
        const result = await context.call('buffer.set', { name, append, text: await sendAhead(context, content) });
        context.out.result(result, `OK ${result.name}`);
      },
    }),
    defineCommand({
      name: 'buffer get',
      summary: 'Print a paste buffer, exactly as it is',
      example: 'buffer get --name notes',
      params: orNewest,
      async run(args, context) {
        const result = await context.call('buffer.get', args);
        if (context.out.wantsJson) context.out.json(result);
        else print(result.text);
      },
    }),
    defineCommand({
      name: 'buffer list',
      summary: 'List the paste buffers, newest first',
      async run(_args, context) {
        const result = await context.call('buffer.list', {});
        const rows = result.buffers.map(({ name, bytes, preview }, index) =>
          row(index === 0, name, counted(bytes, 'byte'), [...preview].slice(0, LISTED_LENGTH).join('')),
        );
        context.out.result(result, rowsOr('No buffers', rows));
      },
    }),
    defineCommand({
      name: 'buffer paste',
      summary: 'Paste a buffer into a terminal',
      details: 'Each line ending is sent as CR. The paste is bracketed if the program asked for that.',
      example: 'buffer paste --name notes --surface surface:2',
      params: { ...orNewest, ...onSurface, delete: toggle('Delete the buffer afterwards') },
      async run(args, context) {
        const params = { ...context.target(args), name: args.name, delete: args.delete };
        await context.perform('buffer.paste', params, 'surface', 'workspace');
      },
    }),
    defineCommand({
      name: 'buffer delete',
      summary: 'Delete a paste buffer',
      example: 'buffer delete --name notes',
      params: orNewest,
      async run(args, context) {
        const result = await context.call('buffer.delete', args);
        context.out.result(result, `OK ${result.name}`);
      },
    }),
  ],
};
