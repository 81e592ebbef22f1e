import { exactText } from '../../base/files/exact-text.ts';
import { sendAhead } from '../../client/long-text.ts';
import { rowOrDefault } from '../../protocol/tmux/words.ts';
import { readInput } from '../caller.ts';
import { type Command, defineCommand, type Family } from '../command.ts';
import type { Context, Target, TargetFlags } from '../context.ts';
import { UsageError } from '../errors.ts';
import { integer, offering, operand, phrase, required, text, toggle, valued, wordList } from '../params.ts';
import { print } from '../stdio.ts';
import { tmuxCount } from '../tmux/parse.ts';
import { findTarget } from '../tmux/target.ts';
import { onPanel, onSurface } from './flags.ts';

const tmuxTarget = {
  t: offering('window', text('target', 'session:workspace.pane, any part optional; or an id or ref')),
  ...onSurface,
};

async function resolveTarget(args: TargetFlags & { t?: string }, context: Context): Promise<Target> {
  if (args.t === undefined) return context.target(args);
  if (args.surface || args.pane || args.workspace) {
    throw new UsageError('-t cannot be used with --surface, --pane or --workspace');
  }
  return { surface_id: (await findTarget(context, args.t, 'pane')).surface.id };
}

const rowNumber = (help: string): ReturnType<typeof text> => valued('row', help, rowOrDefault);

function send(name: string, summary: string, example: string, target: typeof onSurface | typeof onPanel): Command {
  return defineCommand({
    name,
    summary,
    details: '\\n and \\r press Enter, and \\t presses Tab. To type those as they are, use send-keys -l.',
    example,
    params: {
      ...target,
      'answer-prompt': toggle("Type even into an agent's permission dialog"),
      text: required(phrase('What to type. Put -- before it if it starts with a dash')),
    },
    async run(args, context) {
      const text = args.text.replace(/\\[nr]/g, '\r').replaceAll('\\t', '\t');
      context.out.ok(
        await context.call('surface.send_text', {
          ...context.target(args),
          text,
          answer_prompt: args['answer-prompt'],
        }),
        'surface',
        'workspace',
      );
    },
  });
}

function sendKey(name: string, summary: string, example: string, target: typeof onSurface | typeof onPanel): Command {
  return defineCommand({
    name,
    summary,
    example,
    params: { ...target, key: required(operand(text('key', 'Like enter, escape, up, ctrl+c or shift+tab'))) },
    run: (args, context) =>
      context.perform('surface.send_key', { ...context.target(args), key: args.key }, 'surface', 'workspace'),
  });
}

export const terminals: Family = {
  title: 'Typing and reading',
  commands: [
    send('send', 'Type text into a terminal', "send --surface surface:2 'npm test\\n'", onSurface),
    {
      ...send('send-panel', 'Type text into a terminal that you name', "send-panel --panel surface:2 'ls\\n'", onPanel),
      isRepeat: true,
    },
    defineCommand({
      name: 'paste',
      summary: 'Paste text, or standard input, into a terminal',
      details:
        'A program that asked for bracketed pastes, as shells and agents do, takes it whole and waits for Enter.',
      example: "paste --surface surface:2 'Fix the failing test'",
      params: { ...onSurface, text: phrase('What to paste. Default: standard input') },
      async run(args, context) {
        const text = await sendAhead(context, args.text ?? exactText(await readInput()).replace(/^\ufeff/, ''));
        await context.perform('surface.paste', { ...context.target(args), text }, 'surface', 'workspace');
      },
    }),
    sendKey('send-key', 'Press one key in a terminal', 'send-key --surface surface:2 ctrl+c', onSurface),
    {
      ...sendKey(
        'send-key-panel',
        'Press one key in a terminal that you name',
        'send-key-panel --panel surface:2 up',
        onPanel,
      ),
      isRepeat: true,
    },
    defineCommand({
      name: 'send-keys',
      dialect: 'tmux',
      summary: 'Send keys and text, as tmux does',
      details: 'A word that ends in ; ends the command, unless it ends in \\;.',
      example: "send-keys -t work 'make test' Enter",
      params: {
        ...tmuxTarget,
        l: toggle('Send every word as text'),
        H: toggle('Each word is a byte, in hex'),
        N: tmuxCount('repeat count', 'Send it all this many times'),
        keys: wordList('Key names like Enter, C-c and M-Up. Any other word is text'),
      },
      async run(args, context) {
        const format = args.H ? 'hex' : args.l ? 'literal' : 'keys';
        const params = { ...(await resolveTarget(args, context)), keys: args.keys, format, repeat: args.N } as const;
        await context.callAhead('surface.send_keys', params);
      },
    }),
    defineCommand({
      name: 'read-screen',
      summary: "Print a terminal's text",
      example: 'read-screen --surface surface:2 --lines 200',
      params: {
        ...onSurface,
        scrollback: toggle('Include history'),
        lines: integer('n', 'Only the last n lines, history included', 1),
        escapes: toggle('Keep colours, as escape sequences'),
      },
      async run(args, context) {
        const { scrollback, lines, escapes } = args;
        const result = await context.call('surface.read_text', { ...context.target(args), scrollback, lines, escapes });
        context.out.result(result, result.text, 'both');
      },
    }),
    defineCommand({
      name: 'capture-pane',
      aliases: ['capturep'],
      dialect: 'tmux',
      summary: "Print a range of a terminal's rows, as tmux does",
      details: 'Row 0 is the top of the screen, and history is negative.',
      example: 'capture-pane -t work -p -J -S -200',
      params: {
        ...tmuxTarget,
        p: toggle('Print, which it always does'),
        e: toggle('Keep colours, as escape sequences'),
        J: toggle('Join wrapped rows, and keep trailing spaces'),
        S: rowNumber('The first row, or - for the start of history'),
        E: rowNumber('The last row, or - for the bottom of the screen'),
      },
      async run(args, context) {
        const range = { start: args.S, end: args.E, join: args.J, escapes: args.e };
        const result = await context.call('surface.capture', { ...(await resolveTarget(args, context)), ...range });
        if (context.out.wantsJson) context.out.json(result);
        else print(result.text);
      },
    }),
    defineCommand({
      name: 'clear-history',
      summary: "Forget a terminal's history",
      example: 'clear-history --surface surface:2',
      params: onSurface,
      run: (args, context) => context.perform('surface.clear_history', context.target(args), 'surface', 'workspace'),
    }),
  ],
};
