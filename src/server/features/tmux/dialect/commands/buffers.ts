import { hasCode } from '../../../../../protocol/errors.ts';
import type { Args } from '../args.ts';
import { visible } from '../script.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';

const SAMPLE_LENGTH = 200;

/** Gives the buffer's name. As in tmux, an empty text makes none. */
export async function storeBuffer(
  tmux: Tmux,
  text: string,
  { name, append }: { name?: string; append?: boolean },
): Promise<string | undefined> {
  if (name === '') throw new Error('empty buffer name');
  if (text === '') return undefined;
  return (await tmux.call('buffer.set', { text, name, append })).name;
}

/** With `-w`, the clipboard gets it too. */
async function store(args: Args, tmux: Tmux, text: string): Promise<void> {
  const name = await storeBuffer(tmux, text, { name: args.get('b'), append: args.has('a') && args.has('b') });
  const place = args.has('w') && tmux.findIfAny(undefined, 'pane');
  if (!place || !name) return;
  const { clients, buffers, find } = tmux.server.core;
  clients.copy(
    find.surface({ surface_id: place.surface.id }).surface,
    Buffer.from(buffers.get(name).text).toString('base64'),
  );
}

const asUnknown =
  (args: Args) =>
  (error: unknown): never => {
    if (!hasCode(error, 'not_found')) throw error;
    throw new Error(args.has('b') ? `unknown buffer: ${args.get('b')}` : 'no buffer');
  };

export const bufferCommands: TmuxCommand[] = [
  {
    name: 'set-buffer',
    usage: '[-aw] [-b buffer-name] [-n new-buffer-name] [-t target-client] [data]',
    async run(args, tmux) {
      if (args.has('n')) {
        const { name, text } = await tmux.call('buffer.get', { name: args.get('b') }).catch(asUnknown(args));
        if ((await storeBuffer(tmux, text, { name: args.get('n') })) !== name)
          await tmux.call('buffer.delete', { name });
        return;
      }
      if (args.operands[0] === undefined) throw new Error('no data specified');
      await store(args, tmux, args.operands[0]);
    },
  },
  {
    name: 'load-buffer',
    usage: '[-w] [-b buffer-name] [-t target-client] path',
    async run(args, tmux) {
      const path = tmux.expand(args.operands[0] ?? '', tmux.findIfAny(undefined, 'pane'));
      await store(args, tmux, await tmux.wait(tmux.caller.read(path === '-' ? path : tmux.path(path), false)));
    },
  },
  {
    name: 'save-buffer',
    usage: '[-a] [-b buffer-name] path',
    async run(args, tmux) {
      const { text } = await tmux.call('buffer.get', { name: args.get('b') });
      const path = tmux.expand(args.operands[0] ?? '', tmux.findIfAny(undefined, 'pane'));
      if (path === '-') tmux.print(text);
      else await tmux.wait(tmux.caller.write(tmux.path(path), text, args.has('a')));
    },
  },
  {
    name: 'show-buffer',
    usage: '[-b buffer-name]',
    run: async (args, tmux) => tmux.print((await tmux.call('buffer.get', { name: args.get('b') })).text),
  },
  {
    name: 'delete-buffer',
    usage: '[-b buffer-name]',
    run: (args, tmux) => tmux.call('buffer.delete', { name: args.get('b') }).catch(asUnknown(args)),
  },
  {
    name: 'list-buffers',
    usage: '[-F format] [-f filter]',
    async run(args, tmux) {
      const { buffers } = await tmux.call('buffer.list', {});
      const subjects = buffers.map(({ name, bytes, preview, created_at }) => ({
        listed: {
          buffer_name: name,
          buffer_size: String(bytes),
          buffer_created: String(Math.floor(Date.parse(created_at) / 1000)),
          buffer_sample: visible(preview.slice(0, SAMPLE_LENGTH)) + (preview.length > SAMPLE_LENGTH ? '...' : ''),
        },
      }));
      tmux.list(args, subjects, '#{buffer_name}: #{buffer_size} bytes: "#{buffer_sample}"');
    },
  },
  {
    name: 'paste-buffer',
    usage: '[-dpr] [-s separator] [-b buffer-name] [-t target-pane]',
    target: 'pane',
    async run(args, tmux, { surface }) {
      if (surface.exitCode !== null) throw new Error('target pane has exited');
      const separator = args.get('s') ?? (args.has('r') ? '\n' : '\r');
      const params = {
        surface_id: surface.id,
        name: args.get('b'),
        separator,
        bracketed: args.has('p'),
        delete: args.has('d'),
      };
      await tmux.call('buffer.paste', params).catch((error: unknown) => {
        if (args.has('b') || !hasCode(error, 'not_found')) throw error;
      });
    },
  },
];
