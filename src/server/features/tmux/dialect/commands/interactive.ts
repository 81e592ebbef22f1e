import type { ClientRequest } from '../../../../../protocol/client-requests.ts';
import type { Place } from '../../tree.ts';
import type { Args } from '../args.ts';
import { variableNames } from '../format/variables.ts';
import { readScript } from '../script.ts';
import { withoutStyles } from '../styles.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';

/* Commands that show or ask a person something. */

async function ask(tmux: Tmux, clientName: string | undefined, request: ClientRequest): Promise<string | undefined> {
  return (await tmux.wait(tmux.findPerson(clientName).requests.ask(request))).text;
}

/** `display-message` without `-p`. With nobody to show it to, it does nothing. */
function showMessage(args: Args, tmux: Tmux, text: string, place?: Place): void {
  const client = args.has('c') ? tmux.findClient(args.get('c')) : tmux.clientNear(place?.session);
  if (!text || !client) return;
  client.control?.tell(`%message ${text}`);
  const durationMs = Math.min(Number.parseInt(args.get('d') ?? '', 10), 2 ** 31 - 1) || undefined;
  if (client.readOnly) return;
  // By the time that "Reloaded" is shown, the keys that were bound before it must work.
  client.attached?.sendState();
  // It fails only if the client has gone.
  client.attached?.requests.ask({ kind: 'message', text: withoutStyles(text), durationMs }).catch(() => {});
}

async function commandPrompt(args: Args, tmux: Tmux): Promise<unknown> {
  const [template] = args.operands;
  const client = args.get('t');
  if (template === undefined && !args.has('p') && !args.has('I'))
    return ask(tmux, client, { kind: 'action', id: 'palette.open' });
  const place = tmux.findIfAny(undefined, 'pane');
  const lines = readScript(template ?? '', { variable: tmux.variable });
  const initials = args.get('I')?.split(',') ?? [];
  const answers: string[] = [];
  for (const [index, label] of (args.get('p')?.split(',') ?? [lines[0]?.chain[0]?.[0] ?? 'Command']).entries()) {
    const [title, initial] = [tmux.expand(label, place), tmux.expand(initials[index] ?? '', place)];
    const answer = await ask(tmux, client, { kind: 'prompt', title: title.trim(), initial });
    if (answer === undefined) return undefined;
    answers.push(answer);
  }
  if (template === undefined) return tmux.runScript(answers[0] as string);
  // Filled in after parsing, so that a quote or a semicolon in an answer stays text.
  let next = 0;
  const fill = (word: string): string =>
    word.replace(/%%%?|%([1-9])/g, (mark, digit) => answers[digit ? digit - 1 : next++] ?? mark);
  return tmux.run(tmux.parse(lines.flatMap(({ chain }) => chain.map((words) => words.map(fill)))));
}

async function confirmBefore(args: Args, tmux: Tmux): Promise<void> {
  const command = args.operands[0] as string;
  const template = args.get('p') ?? `Run ${command.replaceAll('#', '##')}?`;
  const question = tmux.expand(template, tmux.findIfAny(undefined, 'pane'));
  const answer = await ask(tmux, args.get('t'), { kind: 'confirm', question: question.replace(/\s*\(y\/n\)\s*$/, '') });
  if (answer === undefined) tmux.exitCode = 1;
  else await tmux.runScript(command);
}

/** A command that runs one of the client's own actions. */
function action(described: Pick<TmuxCommand, 'name' | 'usage'>, idOf: (args: Args) => string): TmuxCommand {
  const run = (args: Args, tmux: Tmux): Promise<unknown> =>
    ask(tmux, described.usage.includes('target-client') ? args.get('t') : undefined, {
      kind: 'action',
      id: idOf(args),
    });
  return { ...described, run };
}

const DEFAULT_MESSAGE = '[#S] #I:#W, current pane #P - (%H:%M %d-%b-%y)';

const displayMessage: TmuxCommand = {
  name: 'display-message',
  usage: '[-alNp] [-c target-client] [-d delay] [-F format] [-t target-pane] [message]',
  async run(args, tmux) {
    const place = tmux.findIfAny(args.get('t'), 'pane');
    if (args.has('F') && args.operands.length) throw new Error('only one of -F or argument must be given');
    if (args.has('a')) {
      const format = variableNames().map((name) => `${name}=#{${name}}`);
      return tmux.printLine(tmux.expand(format.join('\n'), place));
    }
    const template = args.operands[0] ?? args.get('F') ?? DEFAULT_MESSAGE;
    const message = args.has('l') ? template : tmux.expand(template, place, { withTime: true });
    if (args.has('p')) tmux.printLine(message);
    else showMessage(args, tmux, message, place);
  },
};

export const interactiveCommands: TmuxCommand[] = [
  displayMessage,
  {
    name: 'command-prompt',
    usage: '[-b] [-I inputs] [-p prompts] [-t target-client] [-T prompt-type] [template]',
    run: (args, tmux) => tmux.unlessInBackground(args, (own) => commandPrompt(args, own)),
  },
  {
    name: 'confirm-before',
    usage: '[-b] [-p prompt] [-t target-client] command',
    run: (args, tmux) => tmux.unlessInBackground(args, (own) => confirmBefore(args, own)),
  },
  action({ name: 'choose-tree', usage: '[-GNswZ] [-O sort-order]' }, (args) =>
    args.has('s') ? 'session.choose' : 'workspace.choose',
  ),
  action({ name: 'choose-buffer', usage: '[-NZ]' }, () => 'buffer.choose'),
  action({ name: 'find-window', usage: '[-Z]' }, () => 'tab.find'),
  action({ name: 'display-panes', usage: '[-b] [-d duration] [-t target-client]' }, () => 'pane.choose'),
  action({ name: 'suspend-client', usage: '[-t target-client]' }, () => 'client.suspend'),
];
