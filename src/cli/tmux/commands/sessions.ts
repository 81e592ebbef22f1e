import { isServerAbsent } from '../../../client/client.ts';
import type { AttachRequest } from '../../../protocol/attach-request.ts';
import { hasCode } from '../../../protocol/errors.ts';
import type { TmuxClient } from '../../../protocol/tmux/snapshot.ts';
import { attach, ONLY_ATTACHES, requireTerminal } from '../../attach.ts';
import type { Args } from '../args.ts';
import { wholeNumber } from '../parse.ts';
import type { Place } from '../target.ts';
import { inSession, sessionName } from '../target.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';
import { givenName, newProgram, printMade } from '../values.ts';

const SESSION_LINE = '#S: #{session_windows} windows (created #{t:session_created})#{?session_attached, (attached),}';
const CLIENT_LINE = '#{client_name}: #S [#{client_width}x#{client_height} #{client_termname}] (#{client_flags})';

/** Only the client that was used last can be switched or detached alone. */
async function leadingClient(tmux: Tmux, name: string | undefined): Promise<TmuxClient> {
  const client = await tmux.findClient(name);
  if (client !== (await tmux.findClient(undefined)))
    throw new Error(`unsupported: ${name} is not the client last used`);
  return client;
}

async function checkCanAttach(tmux: Tmux): Promise<void> {
  if (tmux.isFromClient) return;
  requireTerminal();
  if (process.env.TMUX && (await tmux.snapshot()).callerId)
    throw new Error('sessions should be nested with care: use switch-client');
}

/** Attaches once the other commands have run. A client that asks is switched instead. */
async function show(tmux: Tmux, window_id: string, options: AttachRequest = {}): Promise<void> {
  tmux.current = { window_id };
  if (tmux.isFromClient) await tmux.call('window.focus', { window_id });
  else tmux.context.finale = () => attach(tmux.context, { window: window_id, ...options });
}

async function nameFrom(tmux: Tmux, format: string, near: Place | undefined): Promise<string> {
  const name = sessionName(await tmux.expand(format, near));
  if (!name) throw new Error(`invalid session: ${format}`);
  return name;
}

const asDuplicate =
  (name: string | undefined) =>
  (error: unknown): never => {
    throw hasCode(error, 'already_exists') ? new Error(`duplicate session: ${name}`) : error;
  };

async function sizeFor(args: Args, tmux: Tmux): Promise<{ cols: number; rows: number }> {
  const [defaultCols, defaultRows] = (await tmux.option('default-size')).split('x').map(Number);
  const length = (flag: string, noun: string, ofTerminal: () => number, fallback: number): number => {
    const word = args.get(flag) ?? (args.has('d') ? undefined : '-');
    return word === undefined ? fallback : word === '-' ? ofTerminal() || fallback : wholeNumber(noun, word, 1);
  };
  return {
    cols: length('x', 'width', () => process.stdout.columns, defaultCols || 80),
    rows: length('y', 'height', () => process.stdout.rows, defaultRows || 24),
  };
}

/** tmux makes a second session in a group. Here it is the same session, seen with a selection of its own. */
async function joinSession(args: Args, tmux: Tmux): Promise<void> {
  if (args.has('d') || args.has('s') || tmux.isFromClient) throw new Error(ONLY_ATTACHES);
  const { session, window } = await tmux.find(args.get('t'), 'session');
  await checkCanAttach(tmux);
  await show(tmux, session.id, { ownView: { startOn: window.id }, keepEnvironment: args.has('E') });
}

async function newSession(args: Args, tmux: Tmux): Promise<void> {
  if (args.has('t')) return joinSession(args, tmux);
  const near = await tmux.findIfAny(undefined, 'pane');
  const format = args.get('s');
  const name = format === undefined ? undefined : await nameFrom(tmux, format, near);
  const existing = (await tmux.snapshot()).sessions.find((session) =>
    name ? session.name === name : args.has('A') && session.key,
  );
  if (existing && !args.has('A')) throw new Error(`duplicate session: ${name}`);
  const attaches = !args.has('d');
  if (attaches) await checkCanAttach(tmux);
  let window_id = existing?.id;
  if (!window_id) {
    const program = await newProgram(args, tmux, near, {});
    const params = { name, title: await givenName(args, tmux, near), ...(await sizeFor(args, tmux)), ...program };
    const made = await tmux.call('tmux.new_session', params).catch(asDuplicate(name));
    window_id = made.window_id;
    await printMade(args, tmux, made.surface_id, '#S:');
  }
  tmux.current = { window_id };
  if (attaches) await show(tmux, window_id, { detachOthers: args.has('D'), keepEnvironment: args.has('E') });
}

async function switchClient(args: Args, tmux: Tmux): Promise<void> {
  const { sessionId } = await leadingClient(tmux, args.get('c'));
  const { sessions, recentIds } = await tmux.snapshot();
  let target = args.get('t');
  if (args.has('n') || args.has('p')) {
    const index = sessions.findIndex(({ id }) => id === sessionId) + (args.has('n') ? 1 : -1);
    target = sessions.at(index % sessions.length)?.id;
  } else if (args.has('l')) {
    target = recentIds.find((id) => id !== sessionId);
    if (!target) throw new Error("can't find last session");
  }
  const place = await tmux.find(target, 'session');
  await tmux.select(place.surface.id, 'window');
  await tmux.call('window.focus', { window_id: place.session.id });
}

export const sessionCommands: TmuxCommand[] = [
  {
    name: 'new-session',
    usage:
      '[-AdDEP] [-c start-directory] [-e environment] [-F format] [-n window-name] [-s session-name] [-t target-session] [-x width] [-y height] [shell-command [argument ...]]',
    startsServer: true,
    run: newSession,
  },
  {
    name: 'attach-session',
    usage: '[-dEr] [-t target-session]',
    async run(args, tmux) {
      const sessions = await tmux.snapshot().then(
        (snapshot) => snapshot.sessions,
        (error: unknown) => (isServerAbsent(error) ? [] : Promise.reject(error)),
      );
      if (!sessions.length) throw new Error('no sessions');
      const { session, surface } = await tmux.find(args.get('t'), 'session');
      await checkCanAttach(tmux);
      if (args.has('t') && !args.has('r')) await tmux.select(surface.id, 'window');
      await show(tmux, session.id, {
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
        (await tmux.snapshot()).sessions.flatMap((session) => inSession(session) ?? []),
        SESSION_LINE,
      ),
  },
  {
    name: 'rename-session',
    usage: '[-t target-session] new-name',
    target: 'session',
    async run({ operands: [format = ''] }, tmux, place) {
      const name = await nameFrom(tmux, format, place);
      await tmux.call('window.rename', { window_id: place.session.id, name }).catch(asDuplicate(name));
    },
  },
  {
    name: 'kill-session',
    usage: '[-a] [-t target-session]',
    target: 'session',
    async run(args, tmux, { session }) {
      const others = (await tmux.snapshot()).sessions.filter(({ id }) => id !== session.id);
      for (const { id } of args.has('a') ? others : [session]) await tmux.call('window.close', { window_id: id });
    },
  },
  {
    name: 'kill-server',
    usage: '',
    async run(_, tmux) {
      if (!tmux.isFromClient && (await tmux.snapshot()).callerId)
        throw new Error(
          "kill-server would end this pane and every other program; 'programa kill-server --force' does that",
        );
      await tmux.context.shutDown();
    },
  },
  { name: 'start-server', usage: '', startsServer: true, run: (_, tmux) => tmux.call('system.ping') },
  {
    name: 'list-clients',
    usage: '[-F format] [-f filter] [-t target-session]',
    async run(args, tmux) {
      const only = args.has('t') ? (await tmux.find(args.get('t'), 'session')).session.id : undefined;
      const { clients, sessions } = await tmux.snapshot();
      const subjects = clients
        .filter(({ sessionId }) => sessionId === (only ?? sessionId))
        .map((client) => ({ client, ...inSession(sessions.find(({ id }) => id === client.sessionId)) }));
      await tmux.list(args, subjects, CLIENT_LINE);
    },
  },
  { name: 'switch-client', usage: '[-ElnpZ] [-c target-client] [-t target-session]', run: switchClient },
  {
    name: 'detach-client',
    usage: '[-s target-session] [-t target-client]',
    async run(args, tmux) {
      const { sessionId } = await leadingClient(tmux, args.get('t'));
      const window_id = args.has('t') ? sessionId : (await tmux.find(args.get('s'), 'session')).session.id;
      const { detached } = await tmux.call('window.detach', { window_id, all: args.has('s') });
      if (!detached && !args.has('s')) await tmux.call('window.detach', { window_id: sessionId });
    },
  },
  {
    name: 'refresh-client',
    usage: '[-S] [-t target-client]',
    async run(args, tmux) {
      const { sessionId } = await tmux.findClient(args.get('t'));
      // -S asks for the status line alone, and our interface keeps itself up to date.
      if (!args.has('S')) await tmux.call('surface.refresh', { window_id: sessionId });
    },
  },
];
