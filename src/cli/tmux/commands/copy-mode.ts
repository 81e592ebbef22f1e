import { spawnSync } from 'node:child_process';
import type { Args } from '../args.ts';
import type { Place } from '../target.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';

/** `send-keys -X`. */
export async function sendCopyCommand(args: Args, tmux: Tmux, place: Place, count: number): Promise<void> {
  const [command = '', ...rest] = args.operands;
  const [argument] = command.startsWith('copy-') ? rest.filter((word) => !/^-[CP]+$/.test(word)) : rest.slice(-1);
  const { text } = await tmux.call('client.copy_mode', { surface_id: place.surface.id, command, argument, count });
  if (text === undefined || !command.startsWith('copy-pipe')) return;
  const pipe = argument ? await tmux.expand(argument, place) : await tmux.option('copy-command');
  if (!pipe) return;
  const { text: input } = await tmux.call('buffer.get', {});
  // A clipboard tool leaves a child behind, which must hold no pipe of ours.
  spawnSync('/bin/sh', ['-c', pipe], { input, stdio: ['pipe', 'ignore', 'ignore'] });
}

export async function pressInCopyMode(keys: string[], tmux: Tmux, { surface }: Place): Promise<void> {
  for (const argument of keys)
    await tmux.call('client.copy_mode', { surface_id: surface.id, command: 'press', argument });
}

export const copyModeCommand: TmuxCommand = {
  name: 'copy-mode',
  usage: '[-eHqu] [-t target-pane]',
  target: 'pane',
  async run(args, tmux, { surface }) {
    const send = (command: string): Promise<unknown> =>
      tmux.call('client.copy_mode', { surface_id: surface.id, command });
    if (args.has('q')) return surface.terminal?.isInMode && send('cancel');
    await send('enter');
    return args.has('u') && (await tmux.snapshot()).clients.some(({ readOnly }) => !readOnly) && send('page-up');
  },
};
