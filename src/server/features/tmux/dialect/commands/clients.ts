import { inSession } from '../../../../../protocol/tmux/target.ts';
import { wholeNumber } from '../../../../../protocol/tmux/words.ts';
import type { TmuxSession } from '../../tree.ts';
import type { Args } from '../args.ts';
import type { Control, TmuxClient } from '../server.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';
import { checkTable } from './keys.ts';

const CLIENT_LINE = '#{client_name}: #S [#{client_width}x#{client_height} #{client_termname}] (#{client_flags})';

export function switchTo({ server }: Tmux, { attached, control }: Partial<TmuxClient>, session: TmuxSession): void {
  const { core } = server;
  if (control) Object.assign(control, { lastSessionId: control.sessionId, sessionId: session.id });
  if (attached) {
    attached.viewId = session.id;
    core.clients.show(attached, core.find.window({ window_id: session.windowId }));
  }
  core.settle();
}

/** Like `no-output,!read-only,pause-after=5`. */
export function setFlags({ flags }: Control, list = ''): void {
  for (const word of list.split(',').filter(Boolean)) {
    const [name = '', value = ''] = word.split('=');
    if (name.startsWith('!')) flags.delete(name.slice(1));
    else flags.set(name, value);
  }
}

async function switchClient(args: Args, tmux: Tmux): Promise<unknown> {
  const client = tmux.findClient(args.get('c'));
  const { sessionId, attached, control } = client;
  const table = args.get('T');
  if (table !== undefined) {
    await checkTable(tmux, table);
    return attached && tmux.wait(attached.requests.ask({ kind: 'table', name: table }));
  }
  const { sessions } = tmux.snapshot;
  let target = args.get('t');
  if (args.has('n') || args.has('p')) {
    const index = sessions.findIndex(({ id }) => id === sessionId) + (args.has('n') ? 1 : -1);
    target = sessions.at(index % sessions.length)?.id;
  } else if (args.has('l')) {
    const recentIds = control ? [control.lastSessionId] : tmux.server.core.state.recentWindowIds;
    target = recentIds.find((id) => id !== sessionId && sessions.some((session) => session.id === id));
    if (!target) throw new Error("can't find last session");
  }
  const { session, surface } = tmux.find(target, 'session');
  await tmux.select(session, surface.id, 'window');
  return switchTo(tmux, client, session);
}

function detachClient(args: Args, tmux: Tmux): void {
  const { clients, core } = tmux.server;
  const named = tmux.findClient(args.get('t'), tmux.findIfAny(undefined, 'pane')?.session);
  const only = args.has('s') && tmux.find(args.get('s'), 'session').session.id;
  const leaves = ({ name, sessionId }: TmuxClient): boolean =>
    only ? sessionId === only : (name === named.name) !== args.has('a');
  for (const { attached, control } of clients.filter(leaves)) {
    if (attached) core.clients.dismiss(attached, 'detached');
    control?.exit();
  }
  core.settle();
}

async function refreshControl(args: Args, tmux: Tmux, control: Control): Promise<void> {
  setFlags(control, args.get('f'));
  for (const word of args.all('A')) {
    const [pane, state = ''] = word.split(':');
    const place = tmux.findIfAny(pane, 'pane');
    if (place) control.setPaneState(place.surface.id, state);
  }
  for (const word of args.all('B')) {
    const [, name = word, what, format] = /^([^:]*):([^:]*):(.*)$/s.exec(word) ?? [];
    control.subscribe(name, what, format);
  }
  if (!args.has('C')) return;
  const [, width, height] = /^(?:@\d+:)?(\d+)[x,](\d+)$/.exec(args.get('C') ?? '') ?? [];
  if (!width || !height) throw new Error('bad size argument');
  control.size = { cols: wholeNumber('size', width, 1), rows: wholeNumber('size', height, 1) };
  const { windowId } = tmux.find(control.sessionId, 'session').session;
  // A person's terminal goes first.
  if (tmux.server.core.clients.all().some(({ window }) => window.id === windowId)) return;
  await tmux.call('tmux.resize_window', { window_id: windowId, ...control.size });
}

export const clientCommands: TmuxCommand[] = [
  {
    name: 'list-clients',
    usage: '[-F format] [-f filter] [-t target-session]',
    run(args, tmux) {
      const only = args.has('t') ? tmux.find(args.get('t'), 'session').session.id : undefined;
      const { sessions } = tmux.snapshot;
      const subjects = tmux.server.clients
        .filter(({ sessionId }) => sessionId === (only ?? sessionId))
        .map((client) => ({ client, ...inSession(sessions.find(({ id }) => id === client.sessionId)) }));
      tmux.list(args, subjects, CLIENT_LINE);
    },
  },
  { name: 'switch-client', usage: '[-ElnpZ] [-c target-client] [-t target-session] [-T key-table]', run: switchClient },
  { name: 'detach-client', usage: '[-a] [-s target-session] [-t target-client]', run: detachClient },
  {
    name: 'refresh-client',
    usage: '[-S] [-A pane:state] [-B name:what:format] [-C size] [-f flags] [-t target-client]',
    async run(args, tmux) {
      const { attached, control } = tmux.findClient(args.get('t'));
      if (control) return refreshControl(args, tmux, control);
      if ([...'ABC'].some((flag) => args.has(flag))) throw new Error('not a control client');
      tmux.server.events.emit('refresh');
      if (attached && !args.has('S')) await tmux.call('surface.refresh', { window_id: attached.window.id });
    },
  },
];
