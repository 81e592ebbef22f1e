import { once } from 'node:events';
import type { ParamsOf } from '../../../../../protocol/methods/index.ts';
import type { Place } from '../../tree.ts';
import type { Args } from '../args.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';

/** A client does the work, and answers. */
const askClient = (tmux: Tmux, params: ParamsOf<'client.copy_mode'>): Promise<{ text?: string }> =>
  tmux.wait(tmux.call('client.copy_mode', params));

/** `send-keys -X`. */
export async function sendCopyCommand(args: Args, tmux: Tmux, place: Place, count: number): Promise<void> {
  const [command = '', ...rest] = args.operands;
  const [argument] = command.startsWith('copy-') ? rest.filter((word) => !/^-[CP]+$/.test(word)) : rest.slice(-1);
  const { text } = await askClient(tmux, { surface_id: place.surface.id, command, argument, count });
  if (text === undefined || !command.startsWith('copy-pipe')) return;
  const pipe = argument ? tmux.expand(argument, place) : tmux.option('copy-command');
  if (!pipe) return;
  const { text: input } = await tmux.call('buffer.get', {});
  // A clipboard tool leaves a child behind, which must hold no pipe of ours.
  const child = tmux.spawn(pipe, place, ['pipe', 'ignore', 'ignore']);
  child.stdin?.on('error', () => {}).end(input);
  await tmux.wait(once(child, 'exit'));
}

export async function pressInCopyMode(keys: string[], tmux: Tmux, { surface }: Place): Promise<void> {
  for (const argument of keys) await askClient(tmux, { surface_id: surface.id, command: 'press', argument });
}

export const copyModeCommand: TmuxCommand = {
  name: 'copy-mode',
  usage: '[-eHqu] [-t target-pane]',
  target: 'pane',
  async run(args, tmux, { surface }) {
    const send = (command: string): Promise<unknown> => askClient(tmux, { surface_id: surface.id, command });
    if (args.has('q')) return surface.terminal?.isInMode && send('cancel');
    await send('enter');
    return (
      args.has('u') && tmux.server.clients.some(({ attached, readOnly }) => attached && !readOnly) && send('page-up')
    );
  },
};
