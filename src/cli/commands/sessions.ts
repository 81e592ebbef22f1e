import { packagePath, workingDirectory } from '../../base/paths.ts';
import { isServerAbsent } from '../../client/client.ts';
import { endHeldPrograms, hasHeldPrograms } from '../../client/held-programs.ts';
import { ownInstallation } from '../../client/older-server.ts';
import type { AttachRequest } from '../../protocol/attach-request.ts';
import { hasCode } from '../../protocol/errors.ts';
import type { WindowShape } from '../../protocol/methods/shapes.ts';
import { sessionName } from '../../protocol/tmux/target.ts';
import { attach, ONLY_ATTACHES, prepareToAttach, requireTerminal } from '../attach.ts';
import { defineCommand, type Family } from '../command.ts';
import type { Context } from '../context.ts';
import { counted, pairs, printable } from '../output.ts';
import { offering, path, text, toggle, variables, wordList } from '../params.ts';
import { hasTerminal } from '../stdio.ts';
import type * as TmuxBundle from '../tmux/main.ts';
import { tmuxCount } from '../tmux/parse.ts';
import { findTarget } from '../tmux/target.ts';
import { dryRun } from './flags.ts';

const t = offering('window', text('session', 'The session: a name, the start of one, a pattern or an id'));

const listSessions = async (context: Context): Promise<WindowShape[]> => (await context.call('window.list')).windows;

/** Attaches once the rest of a `;` chain has run, on that session. */
function attachAtEnd(context: Context, request: AttachRequest): void {
  if (request.window) context.chainTarget = { window_id: request.window };
  context.finale = () => attach(context, request);
}

async function attachTo(context: Context, target: string | undefined, request: AttachRequest): Promise<void> {
  // Without a terminal no server is started, but as in tmux a missing session is the first complaint.
  if (hasTerminal()) prepareToAttach(context);
  let existing = await listSessions(context).catch((error: unknown) => {
    if (isServerAbsent(error)) return [];
    throw error;
  });
  if (!existing.length && hasTerminal())
    existing = await context.call('client.restore').then(() => listSessions(context));
  if (!existing.length) throw new Error('no sessions');
  const found = target === undefined ? undefined : await findTarget(context, target, 'session');
  requireTerminal();
  if (found && !request.readOnly && !request.ownView && !(found.window.selected && found.surface.focused)) {
    await context.call('surface.focus', { surface_id: found.surface.id });
  }
  const window = found?.session.id ?? context.chainTarget?.window_id ?? context.globals.window;
  attachAtEnd(context, { ...request, window, ownView: request.ownView && { startOn: found?.window.id } });
}

const newSession = defineCommand({
  name: 'new-session',
  aliases: ['new'],
  dialect: 'tmux',
  summary: 'Start a session, and attach to it',
  details: 'It starts the server if there is none.',
  example: "new -d -s api -c ~/src/api 'npm start'",
  params: {
    s: text('name', "The session's name"),
    d: toggle('Do not attach'),
    A: toggle('If the session exists, attach to it'),
    t: offering('window', text('session', 'Start none: attach to this one, as attach --own-view does')),
    c: path('dir', 'The directory to start in. Default: this one'),
    n: text('title', 'The title of its first workspace'),
    e: variables('Set a variable in its first terminal. Can be repeated'),
    x: tmuxCount('width', 'Columns, until a client attaches'),
    y: tmuxCount('height', 'Rows, until a client attaches'),
    command: wordList('Runs in place of the shell: one word through the shell, several directly'),
  },
  async run({ s, d, A, t, c, n, e, x, y, command }, context) {
    if (t !== undefined && (d || s !== undefined || command.length > 0)) throw new Error(ONLY_ATTACHES);
    if (t !== undefined) return attachTo(context, t, { ownView: {} });
    const name = s === undefined ? undefined : sessionName(s);
    if (name === '') throw new Error(`invalid session: ${s}`);
    if (d) await context.connectOrStart();
    else prepareToAttach(context);
    const create = {
      name,
      cwd: c ?? workingDirectory(),
      env: e,
      ...(command.length > 1 ? { argv: command } : { initial_command: command[0] || undefined }),
    };
    const findExisting = async (): Promise<string | undefined> =>
      (await listSessions(context)).find((window) => (name ? window.name === name : window.key))?.id;

    let id = A ? await findExisting() : undefined;
    try {
      // The client opens the window if it can, because it knows the size that the program should start at.
      if (!id && !d && !n && !context.isFollowed) return await attach(context, { create });
      if (!id) {
        const created = await context.call('window.create', { ...create, title: n, cols: x, rows: y });
        context.out.result(created);
        id = created.window_id;
      }
    } catch (error) {
      if (!hasCode(error, 'already_exists')) throw error;
      // With -A, another caller made it since we looked.
      id = A ? await findExisting() : undefined;
      if (!id) throw new Error(`duplicate session: ${name}`);
    }
    if (d) context.chainTarget = { window_id: id };
    else attachAtEnd(context, { window: id });
  },
});

const attachSession = defineCommand({
  name: 'attach-session',
  aliases: ['attach', 'a', 'at'],
  dialect: 'tmux',
  summary: 'Attach to a session',
  details: 'A target like work:2.1 also selects that workspace and pane.',
  example: 'attach -t work',
  params: {
    t,
    d: toggle('Detach its other clients'),
    r: toggle('Only watch: send no input'),
    'own-view': toggle('Select workspaces here without moving its other clients'),
  },
  run: ({ t, d, r, 'own-view': isOwn }, context) =>
    attachTo(context, t, { detachOthers: d, readOnly: r, ownView: isOwn && {} }),
});

const tmux = defineCommand({
  name: 'tmux',
  summary: "Run tmux commands, with tmux's flags, formats and errors",
  details: "'programa tmux list-commands' lists them.",
  example: "tmux list-panes -a -F '#{pane_id} #{pane_current_command}'",
  forwardsFlags: true,
  runsAlone: true,
  params: { args: wordList("What would follow 'tmux'") },
  run: ({ args }, { globals }) =>
    (require(packagePath('dist', 'tmux.cjs')) as typeof TmuxBundle).runTmux(args, globals),
});

export const sessions: Family = {
  title: "Sessions, with tmux's flags",
  commands: [
    newSession,
    attachSession,
    defineCommand({
      name: 'list-sessions',
      aliases: ['ls'],
      dialect: 'tmux',
      summary: 'List the sessions',
      example: 'ls',
      async run(_, context) {
        const windows = await listSessions(context);
        const rows = windows
          .toSorted((a, b) => (a.name < b.name ? -1 : 1))
          .map(({ name, workspace_count, visible }) =>
            printable(`${name}: ${counted(workspace_count, 'workspace')}${visible ? ' (attached)' : ''}`),
          );
        context.out.result({ windows }, rows.join('\n') || undefined);
      },
    }),
    defineCommand({
      name: 'detach-client',
      aliases: ['detach'],
      dialect: 'tmux',
      summary: 'Detach a client, and leave its programs running',
      example: 'detach -s work',
      params: { s: offering('window', text('session', 'Detach every client of this session')) },
      async run({ s }, context) {
        if (!(await listSessions(context)).some(({ visible }) => visible)) throw new Error('no current client');
        const { session } = await findTarget(context, s, 'session');
        const result = await context.call('window.detach', { window_id: session.id, all: s !== undefined });
        if (!result.detached && s === undefined) throw new Error('no current client');
        context.out.result(result);
      },
    }),
    defineCommand({
      name: 'has-session',
      aliases: ['has'],
      dialect: 'tmux',
      summary: 'Exit with 0 if a session exists, else with 1',
      example: 'has-session -t =work',
      params: { t },
      async run({ t }, context) {
        const { session } = await findTarget(context, t, 'session');
        context.out.result({ window_id: session.id, window_ref: session.ref });
      },
    }),
    defineCommand({
      name: 'kill-session',
      dialect: 'tmux',
      summary: 'Close a session, and end its programs',
      example: 'kill-session -t work',
      params: { t },
      async run({ t }, context) {
        const { session } = await findTarget(context, t, 'session');
        context.out.result(await context.call('window.close', { window_id: session.id }));
      },
    }),
    defineCommand({
      name: 'kill-server',
      dialect: 'tmux',
      summary: 'End every program, and the server',
      example: '-L scratch kill-server',
      params: { force: toggle("Do it even from one of the server's own panes"), ...dryRun },
      async run({ force, 'dry-run': dry_run }, context) {
        if (dry_run) {
          context.out.preview(await context.call('system.shutdown', { dry_run }));
          return;
        }
        if (endHeldPrograms(context.socket.path)) return;
        const client = await context.connect();
        const caller = context.caller();
        if (!force && caller && (await client.call('system.identify', { caller })).caller) {
          throw new Error('kill-server would end this pane and every other program; add --force to do that');
        }
        context.out.result(await context.shutDown());
      },
    }),
    defineCommand({
      name: 'restart-server',
      summary: 'Start the installed release in place of the server. Programs keep running',
      details: 'If it cannot start, the old server carries on.',
      async run(_, context) {
        const client = await (hasHeldPrograms(context.socket.path) ? context.connectOrStart() : context.connect());
        const result = await client.call('system.restart', ownInstallation());
        context.out.result(result, `OK restarted ${pairs(result)}`);
      },
    }),
    tmux,
  ],
};
