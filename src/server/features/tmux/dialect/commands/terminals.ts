import { hasCode } from '../../../../../protocol/errors.ts';
import { rowOrDefault, wholeNumber } from '../../../../../protocol/tmux/words.ts';
import type { Place } from '../../tree.ts';
import type { Args } from '../args.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';
import { storeBuffer } from './buffers.ts';
import { pressInCopyMode, sendCopyCommand } from './copy-mode.ts';

async function sendKeys(args: Args, tmux: Tmux, place: Place): Promise<unknown> {
  const { surface } = place;
  const surface_id = surface.id;
  const keys = args.operands;
  const repeat = wholeNumber('repeat count', args.get('N') ?? '1', 1);
  if (args.has('M')) {
    if (!tmux.caller.mouse) throw new Error('no mouse target');
    tmux.passesMouse = true;
    return;
  }
  if (args.has('X')) return sendCopyCommand(args, tmux, place, repeat);
  // A script's keys pass a person's copy mode by. Those of a binding are that person's own.
  if (tmux.caller.client && surface.terminal?.isInMode) return pressInCopyMode(keys, tmux, place);
  if (args.has('R')) await tmux.call('tmux.reset_terminal', { surface_id });
  const format = args.has('H') ? 'hex' : args.has('l') ? 'literal' : 'keys';
  await tmux.call('surface.send_keys', { surface_id, keys, format, repeat }).catch((error: unknown) => {
    // As in tmux, a dead pane takes keys without a word.
    if (surface.exitCode === null || !hasCode(error, 'invalid_state')) throw error;
  });
}

export const terminalCommands: TmuxCommand[] = [
  { name: 'send-keys', usage: '[-HlMRX] [-N repeat-count] [-t target-pane] [key ...]', target: 'pane', run: sendKeys },
  {
    name: 'send-prefix',
    usage: '[-2] [-t target-pane]',
    target: 'pane',
    run: (args, tmux, place) =>
      tmux.call('surface.send_keys', {
        surface_id: place.surface.id,
        keys: [tmux.option(args.has('2') ? 'prefix2' : 'prefix', place)],
      }),
  },
  {
    name: 'capture-pane',
    usage: '[-eJNpqT] [-b buffer-name] [-E end-line] [-S start-line] [-t target-pane]',
    target: 'pane',
    async run(args, tmux, place) {
      const row = (flag: string): string | undefined => rowOrDefault(tmux.expand(args.get(flag) ?? '', place));
      const range = {
        start: row('S'),
        end: row('E'),
        join: args.has('J'),
        keep_spaces: args.has('N'),
        escapes: args.has('e'),
      };
      const { text } = await tmux.call('surface.capture', { surface_id: place.surface.id, ...range });
      if (args.has('p')) tmux.print(text);
      else await storeBuffer(tmux, text, { name: args.get('b') });
    },
  },
  {
    name: 'clear-history',
    usage: '[-H] [-t target-pane]',
    target: 'pane',
    run: (_, tmux, { surface }) => tmux.call('surface.clear_history', { surface_id: surface.id }),
  },
  {
    name: 'pipe-pane',
    usage: '[-IOo] [-t target-pane] [shell-command]',
    target: 'pane',
    async run(args, tmux, place) {
      const { surface } = place;
      if (surface.exitCode !== null) throw new Error('target pane has exited');
      const onlyCloses = args.has('o') && surface.terminal?.isPiped;
      const command = onlyCloses ? '' : tmux.expand(args.operands[0] ?? '', place, { withTime: true });
      const directions = { input: args.has('I'), output: args.has('O') || !args.has('I') };
      const env = tmux.shimVariables(place);
      await tmux.call('tmux.pipe', { surface_id: surface.id, command, cwd: tmux.caller.cwd, env, ...directions });
    },
  },
];
