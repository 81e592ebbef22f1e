import type { AttachRequest } from '../../../../../protocol/attach-request.ts';
import { inSession, sessionName } from '../../../../../protocol/tmux/target.ts';
import { wholeNumber } from '../../../../../protocol/tmux/words.ts';
import type { Place, TmuxSession } from '../../tree.ts';
import type { Args } from '../args.ts';
import { addToGroup, leaveGroup, renameView } from '../groups.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';
import { givenName, newProgram, printMade } from '../values.ts';
import { setFlags, switchTo } from './clients.ts';

const SESSION_LINE =
  '#S: #{session_windows} windows (created #{t:session_created})#{?session_grouped, (group #{session_group}),}#{?session_attached, (attached),}';

function checkCanAttach({ caller, callerId }: Tmux): void {
  if (caller.client || caller.control) return;
  if (caller.isNested && callerId) throw new Error('sessions should be nested with care: use switch-client');
  if (!caller.terminal) throw new Error('open terminal failed: not a terminal');
}

/** A command line attaches once its other commands have run. A client that asks is switched instead. */
function show(tmux: Tmux, session: TmuxSession, options: AttachRequest): void {
  const { client, control } = tmux.caller;
  tmux.current = { sessionId: session.id };
  if (control && options.readOnly) control.flags.set('read-only', '');
  if (client || control) switchTo(tmux, { attached: client, control }, session);
  else tmux.attach = { window: session.windowId, viewId: session.id, ...options };
}

function nameFrom(tmux: Tmux, format: string, near: Place | undefined): string {
  const name = sessionName(tmux.expand(format, near));
  if (!name) throw new Error(`invalid session: ${format}`);
  return name;
}

function checkNameFree(tmux: Tmux, name: string | undefined): void {
  if (tmux.snapshot.sessions.some((session) => session.name === name)) throw new Error(`duplicate session: ${name}`);
}

function sizeFor(args: Args, tmux: Tmux): { cols: number; rows: number } {
  const [defaultCols, defaultRows] = tmux.option('default-size').split('x').map(Number);
  const length = (flag: string, noun: string, ofTerminal: number | undefined, fallback: number): number => {
    const word = args.get(flag) ?? (args.has('d') ? undefined : '-');
    return word === undefined ? fallback : word === '-' ? ofTerminal || fallback : wholeNumber(noun, word, 1);
  };
  return {
    cols: length('x', 'width', tmux.caller.terminal?.cols, defaultCols || 80),
    rows: length('y', 'height', tmux.caller.terminal?.rows, defaultRows || 24),
  };
}

/** Gives its id. With `-t` it joins that session's group. */
async function makeSession(args: Args, tmux: Tmux, name: string | undefined, near: Place | undefined): Promise<string> {
  if (args.has('t')) return addToGroup(tmux.server, tmux.find(args.get('t'), 'session').session, name);
  const params = {
    name,
    title: givenName(args, tmux, near),
    ...sizeFor(args, tmux),
    ...newProgram(args, tmux, near, {}),
  };
  return (await tmux.call('tmux.new_session', params)).window_id;
}

async function newSession(args: Args, tmux: Tmux): Promise<void> {
  if (args.has('t') && (args.has('n') || args.operands.length > 0))
    throw new Error('command or window name given with target');
  const near = tmux.findIfAny(undefined, 'pane');
  const format = args.get('s');
  const name = format === undefined ? undefined : nameFrom(tmux, format, near);
  const existing =
    args.has('A') && tmux.snapshot.sessions.find((session) => (name ? session.name === name : session.key));
  if (!existing) checkNameFree(tmux, name);
  const attaches = !args.has('d');
  if (attaches) checkCanAttach(tmux);
  const sessionId = existing ? existing.id : await makeSession(args, tmux, name, near);
  tmux.current = { sessionId };
  tmux.subject = existing ? null : tmux.current;
  if (!existing) printMade(args, tmux, sessionId, '#S:');
  if (attaches)
    show(tmux, tmux.find(sessionId, 'session').session, {
      detachOthers: args.has('D'),
      keepEnvironment: args.has('E'),
    });
}

export const sessionCommands: TmuxCommand[] = [
  {
    name: 'new-session',
    usage:
      '[-AdDEP] [-c start-directory] [-e environment] [-F format] [-n window-name] [-s session-name] [-t target-session] [-x width] [-y height] [shell-command [argument ...]]',
    run: newSession,
  },
  {
    name: 'attach-session',
    usage: '[-dEr] [-f flags] [-t target-session]',
    async run(args, tmux) {
      if (tmux.snapshot.sessions.length === 0) throw new Error('no sessions');
      const { session, surface } = tmux.find(args.get('t'), 'session');
      checkCanAttach(tmux);
      if (tmux.caller.control) setFlags(tmux.caller.control, args.get('f'));
      if (args.has('t') && !args.has('r')) await tmux.select(session, surface.id, 'window');
      show(tmux, session, {
        detachOthers: args.has('d'),
        readOnly: args.has('r'),
        keepEnvironment: args.has('E'),
      });
    },
  },
  { name: 'has-session', usage: '[-t target-session]', run: (args, tmux) => tmux.find(args.get('t'), 'session') },
  {
    name: 'list-sessions',
    usage: '[-F format] [-f filter]',
    run: async (args, tmux) =>
      tmux.list(
        args,
        tmux.snapshot.sessions.flatMap((session) => inSession(session) ?? []),
        SESSION_LINE,
      ),
  },
  {
    name: 'rename-session',
    usage: '[-t target-session] new-name',
    target: 'session',
    async run({ operands: [format = ''] }, tmux, place) {
      const name = nameFrom(tmux, format, place);
      if (name !== place.session.name) checkNameFree(tmux, name);
      if (!renameView(tmux.server, place.session, name))
        await tmux.call('window.rename', { window_id: place.session.id, name });
    },
  },
  {
    name: 'kill-session',
    usage: '[-a] [-t target-session]',
    target: 'session',
    async run(args, tmux, { session }) {
      const others = tmux.snapshot.sessions.filter(({ id }) => id !== session.id);
      // A group's own window comes last, since another session would take its place.
      others.sort((a, b) => Number(a.id === a.windowId) - Number(b.id === b.windowId));
      for (const each of args.has('a') ? others : [session])
        if (!leaveGroup(tmux.server, each)) await tmux.call('window.close', { window_id: each.windowId });
    },
  },
  {
    name: 'kill-server',
    usage: '',
    async run(_, tmux) {
      if (!tmux.caller.client && tmux.callerId)
        throw new Error(
          "kill-server would end this pane and every other program; 'programa kill-server --force' does that",
        );
      await tmux.call('system.shutdown', {});
    },
  },
  { name: 'start-server', usage: '', run: (_, tmux) => tmux.call('system.ping', {}) },
];
