import { hostname, userInfo } from 'node:os';
import { knownCode } from '../../../../../protocol/exit-code.ts';
import { effectiveOption, optionRow } from '../../../../../protocol/tmux/options.ts';
import { TMUX_VERSION } from '../../../../../protocol/tmux/shim.ts';
import { numberOf } from '../../../../../protocol/tmux/snapshot.ts';
import type { Place, TmuxSession, TmuxSnapshot, TmuxWindow } from '../../tree.ts';
import type { Caller } from '../caller.ts';
import type { Jobs } from '../jobs.ts';
import { layoutString } from '../layout-string.ts';
import { quoteWord } from '../script.ts';
import type { Alert, TmuxClient, TmuxServer } from '../server.ts';

/** What a format is about. Variables of a part that is missing are empty. */
export interface Subject extends Partial<Place> {
  client?: TmuxClient;
  /** The variables of one line of a list. */
  listed?: Record<string, string>;
}

export interface Scope extends Subject {
  snapshot: TmuxSnapshot;
  server: TmuxServer;
  /** Those of a hook or a file. */
  extra?: Record<string, string>;
  mouse?: Caller['mouse'];
  /** Without it, `#()` is empty. */
  jobs?: Jobs;
  /** How long the output of `#()` is used before its command runs again. */
  jobAgeMs?: number;
  /** What runs in a pane is taken as last seen, and the system is not asked. */
  isLastSeen?: boolean;
}

type Value = string | number | boolean | null | undefined;
type Table<From> = Record<string, (from: From) => Value>;

const ofServer: Table<Scope> = {
  host: () => hostname(),
  host_short: () => hostname().split('.')[0],
  mouse_x: ({ mouse }) => mouse?.x,
  mouse_y: ({ mouse }) => mouse?.y,
  pid: () => process.pid,
  server_sessions: ({ snapshot }) => snapshot.sessions.length,
  socket_path: ({ server }) => server.core.socketPath,
  start_time: () => Math.floor(performance.timeOrigin / 1000),
  uid: () => process.getuid?.(),
  user: () => userInfo().username,
  version: () => TMUX_VERSION,
};

const keyTableOf = (scope: Scope & { client: TmuxClient }): string | undefined =>
  (scope.client.attached && scope.server.keyTables.get(scope.client.attached)) || lookUp('key-table', scope);

const ofClient: Table<Scope & { client: TmuxClient }> = {
  client_control_mode: ({ client }) => client.control !== undefined,
  client_flags: ({ client }) =>
    `attached,${client.control ? 'control-mode,' : ''}${client.readOnly ? 'read-only,' : ''}UTF-8`,
  client_height: ({ client }) => client.rows,
  client_key_table: keyTableOf,
  client_prefix: (scope) => keyTableOf(scope) !== lookUp('key-table', scope),
  client_name: ({ client }) => client.name,
  client_readonly: ({ client }) => client.readOnly,
  client_session: ({ client, snapshot }) => snapshot.sessions.find(({ id }) => id === client.sessionId)?.name,
  client_termname: () => 'xterm-256color',
  client_termtype: () => 'programa',
  client_tty: ({ client }) => client.name,
  client_utf8: () => true,
  client_width: ({ client }) => client.cols,
};

type Placed = Scope & Place;

const clientCount = ({ server, session }: Placed): number =>
  server.clients.filter(({ sessionId }) => sessionId === session.id).length;
const activityOf = ({ panes }: TmuxWindow): number =>
  Math.max(...panes.flatMap(({ surfaces }) => surfaces.map(({ terminal }) => terminal?.activity ?? 0)));
const groupOf = ({ snapshot, session }: Placed): TmuxSession[] | undefined =>
  session.group === undefined
    ? undefined
    : snapshot.sessions
        .filter(({ windowId }) => windowId === session.windowId)
        .sort((a, b) => numberOf(a) - numberOf(b));
const hasAlert = ({ server, window }: Placed, alert: Alert): boolean => !!server.alerts.get(window.id)?.has(alert);
const isMarked = ({ window, server: { markedId } }: Pick<Placed, 'window' | 'server'>): boolean =>
  window.panes.some(({ surfaces }) => surfaces.some(({ id }) => id === markedId));

function windowFlags(at: Placed): string {
  const { selected, previous, zoomed } = at.window;
  const flags = [
    hasAlert(at, 'activity'),
    hasAlert(at, 'bell'),
    hasAlert(at, 'silence'),
    selected,
    previous,
    isMarked(at),
    zoomed,
  ];
  return [...'#!~*-MZ'].filter((_, index) => flags[index]).join('');
}

const ofPlace: Table<Placed> = {
  session_activity: ({ session }) => Math.max(...session.workspaces.map(activityOf)),
  session_attached: clientCount,
  session_created: ({ session }) => session.created,
  session_group: ({ session }) => session.group,
  session_group_list: (at) =>
    groupOf(at)
      ?.map(({ name }) => name)
      .join(','),
  session_group_size: (at) => groupOf(at)?.length,
  session_grouped: ({ session }) => session.group !== undefined,
  session_marked: ({ session, server }) => session.workspaces.some((window) => isMarked({ window, server })),
  session_id: ({ session }) => `$${numberOf(session)}`,
  session_many_attached: (at) => clientCount(at) > 1,
  session_name: ({ session }) => session.name,
  session_path: ({ session }) => session.directory,
  session_windows: ({ session }) => session.workspaces.length,
  active_window_index: ({ session }) => session.workspaces.find(({ selected }) => selected)?.number,
  last_window_index: ({ session }) => session.workspaces.at(-1)?.number,

  window_active: ({ window }) => window.selected,
  window_active_clients: (at) => (at.window.selected ? clientCount(at) : 0),
  window_activity: ({ window }) => activityOf(window),
  window_activity_flag: (at) => hasAlert(at, 'activity'),
  window_bell_flag: (at) => hasAlert(at, 'bell'),
  window_marked_flag: isMarked,
  window_silence_flag: (at) => hasAlert(at, 'silence'),
  window_end_flag: ({ session, window }) => window === session.workspaces.at(-1),
  window_flags: (at) => windowFlags(at).replace('#', '##'),
  window_height: ({ session }) => session.rows,
  window_id: ({ window }) => `@${numberOf(window)}`,
  window_index: ({ window }) => window.number,
  window_last_flag: ({ window }) => window.previous,
  window_layout: ({ window }) => layoutString(window.layout),
  window_linked: () => false,
  window_name: ({ window }) => window.title,
  window_panes: ({ window }) => window.panes.length,
  window_raw_flags: windowFlags,
  window_start_flag: ({ session, window }) => window === session.workspaces[0],
  window_visible_layout: ({ window, pane, surface }) =>
    layoutString(window.zoomed ? { ...pane.frame, pane: numberOf(surface) } : window.layout),
  window_width: ({ session }) => session.cols,
  window_zoomed_flag: ({ window }) => window.zoomed,

  pane_active: ({ pane, surface }) => pane.focused && surface.selected,
  pane_at_bottom: ({ pane: { frame }, session }) => frame.y + frame.height >= session.rows,
  pane_at_left: ({ pane }) => pane.frame.x === 0,
  pane_at_right: ({ pane: { frame }, session }) => frame.x + frame.width >= session.cols,
  pane_at_top: ({ pane }) => pane.frame.y === 0,
  pane_bottom: ({ pane: { content } }) => content.y + content.height - 1,
  pane_current_command: ({ surface, isLastSeen }) => (!isLastSeen && surface.front?.command) || surface.command,
  pane_current_path: ({ surface, isLastSeen }) => (!isLastSeen && surface.front?.directory) || surface.directory,
  pane_dead: ({ surface }) => surface.exitCode !== null,
  pane_dead_status: ({ surface }) => knownCode(surface.exitCode),
  pane_height: ({ pane }) => pane.content.height,
  pane_id: ({ surface }) => `%${numberOf(surface)}`,
  pane_in_mode: ({ surface }) => surface.terminal?.isInMode ?? false,
  pane_index: ({ pane }) => pane.index,
  pane_input_off: () => false,
  pane_last: ({ pane }) => pane.previous,
  pane_left: ({ pane }) => pane.content.x,
  pane_marked: ({ surface, server }) => surface.id === server.markedId,
  pane_marked_set: ({ server }) => server.markedId !== undefined,
  pane_mode: ({ surface }) => (surface.terminal?.isInMode ? 'copy-mode' : ''),
  pane_pid: ({ surface }) => surface.terminal?.pid,
  pane_pipe: ({ surface }) => surface.terminal?.isPiped ?? false,
  pane_right: ({ pane: { content } }) => content.x + content.width - 1,
  pane_start_command: ({ surface }) => surface.startCommand.map(quoteWord).join(' '),
  pane_start_path: ({ surface }) => surface.startDirectory,
  pane_synchronized: (at) => lookUp('synchronize-panes', at),
  pane_title: ({ surface }) => surface.title ?? hostname(),
  pane_top: ({ pane }) => pane.content.y,
  pane_tty: ({ surface }) => surface.terminal?.tty,
  pane_width: ({ pane }) => pane.content.width,

  alternate_on: ({ surface }) => surface.terminal?.isAlternate ?? false,
  cursor_flag: ({ surface }) => surface.terminal?.cursor.visible ?? false,
  cursor_x: ({ surface }) => surface.terminal?.cursor.x ?? 0,
  cursor_y: ({ surface }) => surface.terminal?.cursor.y ?? 0,
  mouse_any_flag: ({ surface }) => !!surface.terminal?.mouse,
  history_limit: ({ snapshot }) => snapshot.options.settings['history-limit'],
  history_bytes: ({ surface }) => surface.terminal?.historyBytes ?? 0,
  history_size: ({ surface }) => surface.terminal?.historySize ?? 0,
};

export const variableNames = (): string[] => Object.keys({ ...ofServer, ...ofClient, ...ofPlace }).sort();

const entry = <Item>(table: Record<string, Item> | undefined, name: string): Item | undefined =>
  table && Object.hasOwn(table, name) ? table[name] : undefined;

function ofNearClient(name: string, scope: Scope): Value {
  const read = entry(ofClient, name);
  const client =
    read && (scope.client ?? scope.server.clients.find(({ sessionId }) => sessionId === scope.session?.id));
  return client && read({ ...scope, client });
}

/** An option, else a variable, else a variable of the environment. */
export function lookUp(name: string, scope: Scope): string | undefined {
  const { snapshot, session, window, surface } = scope;
  const own = { session: session?.options, window: window?.options, pane: surface?.options };
  const option = effectiveOption(name, snapshot.options, own);
  if (option !== undefined) return optionRow(name)?.type === 'flag' ? String(Number(option === 'on')) : option;

  const value =
    entry(scope.listed, name) ??
    entry(scope.extra, name) ??
    entry(ofServer, name)?.(scope) ??
    (surface && entry(ofPlace, name)?.(scope as Placed)) ??
    ofNearClient(name, scope) ??
    [...(session?.environment ?? []), ...snapshot.environment].find((variable) => variable.name === name)?.value;
  if (value === undefined || value === null) return undefined;
  return String(typeof value === 'boolean' ? Number(value) : value);
}
