import { hasCode } from '../../../../../protocol/errors.ts';
import { findByName, inWindow, placesOfPanes, splitTarget } from '../../../../../protocol/tmux/target.ts';
import { wholeNumber } from '../../../../../protocol/tmux/words.ts';
import type { Place, TmuxSession, TmuxWindow } from '../../tree.ts';
import type { Args } from '../args.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';
import { givenName, givenProgram, newProgram, printMade } from '../values.ts';

const WINDOW_FACTS = '#W#{window_raw_flags} (#{window_panes} panes) [#{window_width}x#{window_height}] ';
const WINDOW_LINE = `#I: ${WINDOW_FACTS}[layout #{window_layout}] #{window_id}#{?window_active, (active),}`;

interface Slot {
  window_id: string;
  number?: number;
  if_taken: 'fail' | 'shift' | 'replace';
}

/** What `-t` means for a window that is yet to come: a session, and maybe an index that need not be in use. */
function findIndex(target: string | undefined, tmux: Tmux): { place: Place; number?: number } {
  const { session, window: word } = splitTarget(target ?? '', 'window');
  if (word && /^=?(\d+|[+-]\d*)$/.test(word)) {
    const place = tmux.find(`${session ?? ''}:`, 'session');
    const [, sign, digits] = /([+-]?)(\d*)$/.exec(word) ?? [];
    const number = sign ? place.window.number + Number(sign + (digits || 1)) : Number(digits);
    if (number < 0 || number >= 2 ** 31) throw new Error(`can't find window: ${word}`);
    return { place, number };
  }
  const place = tmux.find(target, 'window');
  if (!word) return { place };
  const named = session === undefined && findByName(tmux.snapshot.sessions, ({ name }) => name, word);
  const meansSession = named === place.session && place.window.title !== word;
  return meansSession ? { place } : { place, number: place.window.number };
}

/** From `-t`, `-a`, `-b` and `-k`. */
export function findSlot(args: Args, tmux: Tmux): { place: Place; slot: Slot } {
  const { place, number } = findIndex(args.get('t'), tmux);
  const window_id = place.session.windowId;
  const anchor = place.session.workspaces.find((window) => window.number === (number ?? place.window.number));
  if (anchor && (args.has('a') || args.has('b')))
    return { place, slot: { window_id, number: anchor.number + Number(!args.has('b')), if_taken: 'shift' } };
  return { place, slot: { window_id, number, if_taken: args.has('k') ? 'replace' : 'fail' } };
}

export function checkIndexFree({ session }: Place, { number, if_taken }: Slot): void {
  if (if_taken === 'fail' && session.workspaces.some((window) => window.number === number))
    throw new Error(`index in use: ${number}`);
}

async function selectWindow(tmux: Tmux, session: TmuxSession, window: TmuxWindow): Promise<void> {
  await tmux.select(session, (inWindow(session, window) as Place).surface.id, 'window');
  tmux.subject = tmux.current;
}

async function selectNeighbour(tmux: Tmux, { session }: Place, which: 'next' | 'previous' | 'last'): Promise<void> {
  const { workspaces } = session;
  const index = workspaces.findIndex(({ selected }) => selected) + (which === 'next' ? 1 : -1);
  const window =
    which === 'last' ? workspaces.find(({ previous }) => previous) : workspaces.at(index % workspaces.length);
  if (!window || window.selected) throw new Error(`no ${which} window`);
  await selectWindow(tmux, session, window);
}

async function newWindow(args: Args, tmux: Tmux): Promise<void> {
  const { place, slot } = findSlot(args, tmux);
  const title = givenName(args, tmux, place);
  const namesakes =
    args.has('S') && slot.number === undefined
      ? place.session.workspaces.filter((window) => window.title === title)
      : [];
  if (namesakes[1]) throw new Error(`multiple windows named ${title}`);
  if (namesakes[0]) return args.has('d') ? undefined : selectWindow(tmux, place.session, namesakes[0]);
  const params = { ...slot, title, ...newProgram(args, tmux, place) };
  const { surface_id } = await tmux.call('tmux.new_window', params).catch((error: unknown) => {
    throw hasCode(error, 'already_exists') ? new Error(`create window failed: ${error.message}`) : error;
  });
  const replacesCurrent =
    slot.if_taken === 'replace' &&
    place.session.workspaces.some(({ number, selected }) => selected && number === slot.number);
  if (!args.has('d') || replacesCurrent) await tmux.select(place.session, surface_id, 'window');
  tmux.subject = { sessionId: place.session.id, surfaceId: surface_id };
  printMade(args, tmux, surface_id);
}

async function moveWindow(args: Args, tmux: Tmux): Promise<unknown> {
  if (args.has('r'))
    return tmux.call('tmux.renumber', { window_id: tmux.find(args.get('t'), 'session').session.windowId });
  const source = tmux.find(args.get('s'), 'window');
  const { place, slot } = findSlot(args, tmux);
  const staysInSession = place.session.windowId === source.session.windowId;
  if (staysInSession && slot.number === source.window.number && slot.if_taken !== 'shift')
    throw new Error(`same index: ${slot.number}`);
  checkIndexFree(place, slot);
  await tmux.call('tmux.move_window', { workspace_id: source.window.id, ...slot });
  if (!staysInSession) await selectHeirOf(tmux, source);
  if (!args.has('d')) await tmux.select(place.session, source.surface.id, 'window');
}

async function swapWindows(args: Args, tmux: Tmux, target: Place): Promise<void> {
  const source = tmux.find(args.get('s') ?? tmux.server.markedId, 'window');
  if (source.window === target.window) return;
  await tmux.call('tmux.swap_windows', { workspace_id: source.window.id, other_id: target.window.id });
  // In tmux it is the index that is current, so the window that arrives there comes into view. -d goes to the target's.
  const staysInSession = source.session === target.session;
  if (args.has('d') || target.window.selected) await selectWindow(tmux, source.session, source.window);
  if (args.has('d') ? !staysInSession : source.window.selected) await selectWindow(tmux, target.session, target.window);
}

/** After a window has left its session: if it was current, tmux goes to the last one, else the one before. */
export async function selectHeirOf(tmux: Tmux, { session, window }: Place): Promise<void> {
  const { workspaces } = session;
  const heir = workspaces.find(({ previous }) => previous) ?? workspaces.at(workspaces.indexOf(window) - 1);
  if (window.selected && heir && heir !== window)
    await tmux.call('workspace.select', { workspace_id: heir.id }, { viewOf: session.viewOf });
}

export const windowCommands: TmuxCommand[] = [
  {
    name: 'new-window',
    usage:
      '[-abdkPS] [-c start-directory] [-e environment] [-F format] [-n window-name] [-t target-window] [shell-command [argument ...]]',
    run: newWindow,
  },
  {
    name: 'list-windows',
    usage: '[-a] [-F format] [-f filter] [-t target-session]',
    target: 'session',
    async run(args, tmux, place) {
      const sessions = args.has('a') ? tmux.snapshot.sessions : [place.session];
      const places = sessions.flatMap((session) =>
        session.workspaces.flatMap((window) => inWindow(session, window) ?? []),
      );
      tmux.list(args, places, args.has('a') ? `#S:#I: ${WINDOW_FACTS}` : WINDOW_LINE);
    },
  },
  {
    name: 'select-window',
    usage: '[-lnpT] [-t target-window]',
    target: 'window',
    run(args, tmux, place) {
      if (args.has('n') || args.has('p')) return selectNeighbour(tmux, place, args.has('n') ? 'next' : 'previous');
      if (args.has('l') || (args.has('T') && place.window.selected)) return selectNeighbour(tmux, place, 'last');
      return selectWindow(tmux, place.session, place.window);
    },
  },
  ...(['next', 'previous', 'last'] as const).map(
    (which): TmuxCommand => ({
      name: `${which}-window`,
      usage: '[-t target-session]',
      target: 'session',
      hook: 'after-select-window',
      run: (_, tmux, place) => selectNeighbour(tmux, place, which),
    }),
  ),
  {
    name: 'rename-window',
    usage: '[-t target-window] new-name',
    target: 'window',
    async run({ operands: [format = ''] }, tmux, place) {
      const title = tmux.expand(format, place).trim();
      await tmux.call('workspace.action', {
        workspace_id: place.window.id,
        ...(title ? { action: 'rename', title } : { action: 'clear_name' }),
      });
    },
  },
  {
    name: 'kill-window',
    usage: '[-a] [-t target-window]',
    target: 'window',
    async run(args, tmux, place) {
      const { session, window } = place;
      const closing = args.has('a') ? session.workspaces.filter((other) => other !== window) : [window];
      for (const { id } of closing) await tmux.call('workspace.close', { workspace_id: id, cascade: true });
      if (!args.has('a')) await selectHeirOf(tmux, place);
    },
  },
  { name: 'move-window', usage: '[-abdkr] [-s src-window] [-t dst-window]', run: moveWindow },
  { name: 'swap-window', usage: '[-d] [-s src-window] [-t dst-window]', target: 'window', run: swapWindows },
  {
    name: 'resize-window',
    usage: '[-x width] [-y height] [-t target-window]',
    target: 'window',
    run(args, tmux, { session }) {
      const cols = wholeNumber('width', args.get('x') ?? String(session.cols), 1);
      const rows = wholeNumber('height', args.get('y') ?? String(session.rows), 1);
      return tmux.call('tmux.resize_window', { window_id: session.windowId, cols, rows });
    },
  },
  {
    name: 'respawn-window',
    usage: '[-k] [-c start-directory] [-e environment] [-t target-window] [shell-command [argument ...]]',
    target: 'window',
    async run(args, tmux, { session, window }) {
      const [first, ...others] = placesOfPanes(session, window) as [Place, ...Place[]];
      if (!args.has('k') && [first, ...others].some(({ surface }) => surface.exitCode === null))
        throw new Error(`respawn window failed: window ${session.name}:${window.number} still active`);
      await tmux.call('tmux.respawn', { surface_id: first.surface.id, ...givenProgram(args, tmux, first) });
      for (const { surface } of others) await tmux.call('surface.close', { surface_id: surface.id });
    },
  },
];
