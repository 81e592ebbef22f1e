import type { SocketClient } from '../../client/client.ts';
import { ProgramaError } from '../../protocol/errors.ts';
import type { EventFrame } from '../../protocol/frames.ts';
import type { ResultOf } from '../../protocol/methods/index.ts';
import { defineCommand, exactlyOne, type Family } from '../command.ts';
import { UsageError } from '../errors.ts';
import { windowFlag } from '../globals.ts';
import type { Output } from '../output.ts';
import { choice, handle, integer, operand, type Param, required, seconds, text, toggle } from '../params.ts';
import { print, printError, printLine } from '../stdio.ts';
import { onSurface, surfaceFlag } from './flags.ts';

const MAX_MATCHES = 10_000;

const surfaceList: Param<string[] | undefined> = {
  placeholder: 'id,...',
  help: 'What these tabs print',
  read(words, label) {
    const ids = words.flatMap((word) => word.split(','));
    return ids.length ? ids.map((id) => handle('surface', '').read([id.trim()], label) as string) : undefined;
  },
};

/** One line for each event: a value with a space or a control character is quoted, as in JSON. */
function describeEvent({ event, ...fields }: EventFrame): string {
  const word = (value: unknown): string =>
    typeof value === 'string' && /^[^\s"\p{Cc}]+$/u.test(value) ? value : JSON.stringify(value);
  const sorted = Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1));
  return [`[${event}]`, ...sorted.map(([key, value]) => `${key}=${word(value)}`)].join(' ');
}

/** As grep prints them: a line of context has dashes for colons. */
function describeMatch(out: Output, match: ResultOf<'surface.search'>['matches'][number]): string {
  const { line, text, before, after } = match;
  const surface = out.handle(match, 'surface');
  const rows = [...before, text, ...after].map((content, index) => {
    const mark = index === before.length ? ':' : '-';
    return `${surface}${mark}${line - before.length + index}${mark} ${content}\n`;
  });
  return rows.join('');
}

export const watching: Family = {
  title: 'Waiting, searching and events',
  commands: [
    defineCommand({
      name: 'wait-surface',
      summary: 'Wait until a terminal shows some text, its agent reaches a state, or its program exits',
      details: 'Text that is already there counts, and so does what was typed.',
      example: "wait-surface --surface surface:2 --pattern 'listening on \\d+' --timeout 60",
      staysLocal: true,
      params: {
        ...onSurface,
        pattern: text('regex', 'Wait for a match, and print it'),
        exit: toggle('Wait for the program to end'),
        'agent-state': choice(['idle', 'working', 'blocked', 'any_change'], "Wait for its agent's state"),
        'program-state': {
          ...choice(
            ['idle', 'working', 'done', 'blocked', 'error', 'cleared', 'any_change'],
            'Wait for its OSC 7501 state: idle, working, done, blocked, error, cleared or any_change',
          ),
          placeholder: 'state',
        },
        timeout: seconds('Fail after this long. Default: 30; at most 3600'),
        lines: integer('n', 'How far back the pattern looks. Default: 2000', 1),
      },
      async run(args, context) {
        const { pattern, exit, lines, timeout: timeout_ms } = args;
        const { 'agent-state': agent_state, 'program-state': program_state } = args;
        exactlyOne('wait-surface', { pattern, exit, 'agent-state': agent_state, 'program-state': program_state });
        const conditions = { pattern, exit, agent_state, program_state };
        const params = { ...context.target(args), ...conditions, lines, timeout_ms };
        const { waitThroughBreaks } = await import('../../client/repeat-read.ts');
        const result = await waitThroughBreaks(context.endpoint, await context.connect(), params);
        context.out.result(result, exit ? 'exited' : (result.match ?? result.outcome ?? 'ok'), 'both');
        if (exit || !result.outcome) return;
        // What follows `&&` must not run as if the text had come.
        throw new ProgramaError('not_found', `${result.surface_ref} closed before that happened`);
      },
    }),
    defineCommand({
      name: 'search',
      summary: 'Search the history and screen of every terminal, newest first',
      details: 'It exits 1 if nothing matches.',
      example: "search -i -C 2 'connection refused'",
      params: {
        regex: toggle('The pattern is a regular expression'),
        'ignore-case': { ...toggle('Match either case'), alias: 'i' },
        context: { ...integer('n', 'Also print n lines before and after', 0), alias: 'C' },
        limit: integer('n', 'Print at most n matches. Default, and most: 10000', 1),
        offset: integer('n', 'Skip the newest n matches', 0),
        surface: surfaceFlag('Only this tab'),
        workspace: handle('workspace', 'Only this workspace'),
        window: windowFlag('Only this session'),
        pattern: required(operand(text('pattern', 'What to find. Put -- before it if it starts with a dash'))),
      },
      async run(args, context) {
        const { pattern, regex, offset, limit = MAX_MATCHES } = args;
        const { surface: surface_id, workspace: workspace_id, window: window_id = context.globals.window } = args;
        const how = { pattern, regex, ignore_case: args['ignore-case'], context: args.context, limit, offset };
        const result = await context.call('surface.search', { ...how, surface_id, workspace_id, window_id });
        const { out } = context;
        if (out.wantsJson) out.json(result);
        else print(result.matches.map((match) => describeMatch(out, match)).join(args.context ? '--\n' : ''));
        if (result.nextOffset && result.matches.length !== args.limit)
          printError(`Warning: there are more matches. --offset ${result.nextOffset} goes on from here`);
        if (result.matches.length === 0) context.exitCode = 1;
      },
    }),
    defineCommand({
      name: 'watch-events',
      summary: 'Print events as they happen, one on each line',
      example: 'watch-events --workspace-lifecycle --output surface:2,surface:3',
      staysLocal: true,
      runsAlone: true,
      params: {
        'agent-state': toggle('Agents that start work, get blocked or finish'),
        'workspace-lifecycle': toggle('Workspaces that open, close or are renamed'),
        output: surfaceList,
        'no-reconnect': toggle('Fail when the server goes away, rather than wait for the next'),
      },
      async run(args, context) {
        const flags = {
          agent_state: args['agent-state'],
          workspace_lifecycle: args['workspace-lifecycle'],
          output: args.output,
        };
        const classes = (Object.keys(flags) as (keyof typeof flags)[]).filter((name) => flags[name]);
        if (classes.length === 0)
          throw new UsageError('watch-events requires --agent-state, --workspace-lifecycle or --output');
        let surface_ids = args.output;
        const subscribe = async (client: SocketClient): Promise<void> => {
          client.onEvent = (frame) => printLine(context.out.wantsJson ? JSON.stringify(frame) : describeEvent(frame));
          // From now on by UUID, since the next server may give a ref to another surface.
          ({ surface_ids } = await client.call('subscribe', { classes, surface_ids }));
        };
        const first = await context.connect();
        await subscribe(first);
        await first.ended;
        const lost = `lost the connection to the server on ${first.socketPath}`;
        if (args['no-reconnect']) throw new ProgramaError('transport_error', lost);
        printError(`Warning: ${lost}; waiting for it to come back`);
        const { stayConnected } = await import('../../client/reconnect.ts');
        await stayConnected(context.endpoint, (client) => subscribe(client).then(() => printError('Reconnected')));
      },
    }),
  ],
};
