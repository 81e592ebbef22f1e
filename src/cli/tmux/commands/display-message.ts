import { variableNames } from '../format/variables.ts';
import type { TmuxCommand } from '../tmux.ts';
import { showMessage } from './interactive.ts';

const DEFAULT_MESSAGE = '[#S] #I:#W, current pane #P - (%H:%M %d-%b-%y)';

export const displayMessage: TmuxCommand = {
  name: 'display-message',
  usage: '[-alNp] [-c target-client] [-d delay] [-F format] [-t target-pane] [message]',
  async run(args, tmux) {
    const place = await tmux.findIfAny(args.get('t'), 'pane');
    if (args.has('F') && args.operands.length) throw new Error('only one of -F or argument must be given');
    if (args.has('a')) {
      const format = variableNames().map((name) => `${name}=#{${name}}`);
      return tmux.printLine(await tmux.expand(format.join('\n'), place));
    }
    const template = args.operands[0] ?? args.get('F') ?? DEFAULT_MESSAGE;
    const message = args.has('l') ? template : await tmux.expand(template, place, { withTime: true });
    if (args.has('p')) tmux.printLine(message);
    else await showMessage(args, tmux, message, place);
  },
};
