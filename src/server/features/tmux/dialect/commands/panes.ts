import type { Direction } from '../../../../../base/geometry.ts';
import type { ParamsOf } from '../../../../../protocol/methods/index.ts';
import { paneToward } from '../../../../../protocol/pane-toward.ts';
import { inWindow, placesOfPanes } from '../../../../../protocol/tmux/target.ts';
import { wholeNumber } from '../../../../../protocol/tmux/words.ts';
import type { Place } from '../../tree.ts';
import type { Args } from '../args.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';
import { givenName, givenProgram, newProgram, printMade } from '../values.ts';
import { checkIndexFree, findSlot, selectHeirOf } from './windows.ts';

const PANE_LINE =
  '#P: [#{pane_width}x#{pane_height}] [history #{history_size}/#{history_limit}, #{history_bytes} bytes] #D#{?pane_active, (active),}#{?pane_dead, (dead),}';

const DIRECTIONS = { L: 'left', R: 'right', U: 'up', D: 'down' } as const;

export const directionIn = (args: Args): Direction | undefined =>
  Object.entries(DIRECTIONS).find(([flag]) => args.has(flag))?.[1];

function splitOf(args: Args, tmux: Tmux, place: Place): ParamsOf<'tmux.split'> {
  const format = args.get('l') ?? (args.has('p') ? `${args.get('p')}%` : undefined);
  const size = format === undefined ? undefined : tmux.expand(format, place);
  if (size !== undefined) wholeNumber('size', size.replace(/%$/, ''), 0, size.endsWith('%') ? 100 : undefined);
  const axis = args.has('h') ? 'horizontal' : 'vertical';
  return { surface_id: place.surface.id, axis, before: args.has('b'), full: args.has('f'), size };
}

/** `-Z` keeps a zoomed window zoomed, on the new pane. */
export async function selectPane(
  args: Args,
  tmux: Tmux,
  { session, window }: Place,
  surface_id: string,
): Promise<void> {
  await tmux.select(session, surface_id, 'pane');
  if (args.has('Z') && window.zoomed) await tmux.call('pane.zoom', { surface_id, zoomed: true });
}

async function selectLastPane(args: Args, tmux: Tmux, place: Place): Promise<void> {
  const places = placesOfPanes(place.session, place.window);
  const last = places.find(({ pane }) => pane.previous || (places.length === 2 && !pane.focused));
  if (!last) throw new Error('no last pane');
  await selectPane(args, tmux, place, last.surface.id);
  tmux.subject = tmux.current;
}

/** After a pane has left its window: if it was active, tmux goes to the last one, else the one before. */
async function selectHeirOfPane(tmux: Tmux, place: Place): Promise<void> {
  const { session, window, pane } = place;
  if (pane.surfaces.length > 1) return;
  if (window.panes.length === 1) return selectHeirOf(tmux, place);
  const places = placesOfPanes(session, window);
  const heir = places.find((other) => other.pane.previous) ?? places[window.panes.indexOf(pane) - 1];
  if (pane.focused && heir) await tmux.call('tmux.select', { surface_id: heir.surface.id, with_workspace: false });
}

async function joinPane(args: Args, tmux: Tmux, target: Place): Promise<void> {
  const source = tmux.find(args.get('s') ?? tmux.server.markedId, 'pane');
  if (source.pane.id === target.pane.id) throw new Error('source and target panes must be different');
  await tmux.call('tmux.split', { ...splitOf(args, tmux, target), source_id: source.surface.id });
  await selectHeirOfPane(tmux, source);
  if (!args.has('d')) await tmux.select(target.session, source.surface.id, 'window');
}

async function breakPane(args: Args, tmux: Tmux): Promise<void> {
  const source = tmux.find(args.get('s'), 'pane');
  const { place, slot } = findSlot(args, tmux);
  const title = givenName(args, tmux, source);
  checkIndexFree(place, slot);
  const surface_id = source.surface.id;
  const isAlone = source.window.panes.length === 1 && source.pane.surfaces.length === 1;
  const workspace_id = isAlone ? source.window.id : (await tmux.call('pane.break', { surface_id })).workspace_id;
  await tmux.call('tmux.move_window', { workspace_id, ...slot });
  if (title) await tmux.call('workspace.rename', { workspace_id, title });
  if (!isAlone) await selectHeirOfPane(tmux, source);
  if (!args.has('d')) await tmux.select(place.session, surface_id, 'window');
  printMade(args, tmux, surface_id);
}

async function swapPanes(args: Args, tmux: Tmux, target: Place): Promise<void> {
  const places = placesOfPanes(target.session, target.window);
  const step = args.has('D') ? 1 : args.has('U') ? -1 : 0;
  const beside = places.at((target.window.panes.indexOf(target.pane) + step) % places.length) as Place;
  const source = step ? beside : tmux.find(args.get('s') ?? tmux.server.markedId, 'pane');
  if (source.surface === target.surface) return;
  if (source.window !== target.window) {
    await tmux.call('tmux.swap_panes', { surface_id: source.surface.id, other_id: target.surface.id });
    if (!args.has('d'))
      for (const { surface } of [target, source]) await tmux.select(target.session, surface.id, 'pane');
    return;
  }
  const traded = new Map([
    [source.pane, target.pane],
    [target.pane, source.pane],
  ]);
  const pane_ids = target.window.panes.map((pane) => (traded.get(pane) ?? pane).id);
  await tmux.call('workspace.reorder_panes', { workspace_id: target.window.id, pane_ids });
  if (!args.has('d')) await selectPane(args, tmux, target, target.surface.id);
  else if (target.pane.focused) await selectPane(args, tmux, target, source.surface.id);
}

/** Marking the marked pane takes the mark away. */
function markPane({ server }: Tmux, id: string | undefined): void {
  server.markedId = id === server.markedId ? undefined : id;
  server.core.publish();
}

const JOIN_USAGE = '[-bdfhv] [-l size] [-p percentage] [-s src-pane] [-t dst-pane]';

export const paneCommands: TmuxCommand[] = [
  {
    name: 'split-window',
    usage:
      '[-bdfhPvZ] [-c start-directory] [-e environment] [-F format] [-l size] [-p percentage] [-t target-pane] [shell-command [argument ...]]',
    target: 'pane',
    async run(args, tmux, place) {
      const params = { ...splitOf(args, tmux, place), ...newProgram(args, tmux, place) };
      const { surface_id } = await tmux.call('tmux.split', params);
      tmux.subject = { sessionId: place.session.id, surfaceId: surface_id };
      if (!args.has('d')) await tmux.select(place.session, surface_id, 'pane');
      if (args.has('Z')) await tmux.call('pane.zoom', { workspace_id: place.window.id, zoomed: true });
      printMade(args, tmux, surface_id);
    },
  },
  {
    name: 'list-panes',
    usage: '[-as] [-F format] [-f filter] [-t target-window]',
    target: 'window',
    async run(args, tmux, place) {
      const sessions = args.has('a') ? tmux.snapshot.sessions : [place.session];
      const isWide = args.has('a') || args.has('s');
      const places = sessions.flatMap((session) =>
        (isWide ? session.workspaces : [place.window]).flatMap((window) => placesOfPanes(session, window)),
      );
      tmux.list(args, places, `${args.has('a') ? '#S:' : ''}${isWide ? '#I.' : ''}${PANE_LINE}`);
    },
  },
  {
    name: 'select-pane',
    usage: '[-DLlMmRUZ] [-P style] [-T title] [-t target-pane]',
    target: 'pane',
    async run(args, tmux, place) {
      if (args.has('l')) return selectLastPane(args, tmux, place);
      tmux.subject = null;
      if (args.has('m') || args.has('M')) return markPane(tmux, args.has('m') ? place.surface.id : undefined);
      const direction = directionIn(args);
      const places = placesOfPanes(place.session, place.window);
      const panes = places.map(({ pane, surface }) => ({ id: surface.id, frame: pane.tile, pane }));
      const origin = panes.find(({ pane }) => pane === place.pane) as (typeof panes)[number];
      const recent = panes.filter(({ pane }) => pane.previous).map(({ id }) => id);
      const surface_id = direction ? paneToward(panes, origin, direction, recent).id : place.surface.id;
      const format = args.get('T');
      if (format === undefined && surface_id !== inWindow(place.session, place.window)?.surface.id)
        tmux.subject = { sessionId: place.session.id, surfaceId: surface_id };
      if (format === undefined) return selectPane(args, tmux, place, surface_id);
      const title = tmux.expand(format, place).trim();
      await tmux.call('tab.action', {
        surface_id,
        ...(title ? { action: 'rename', title } : { action: 'clear_name' }),
      });
    },
  },
  {
    name: 'last-pane',
    usage: '[-Z] [-t target-window]',
    target: 'window',
    hook: 'after-select-pane',
    run: selectLastPane,
  },
  {
    name: 'kill-pane',
    usage: '[-a] [-t target-pane]',
    target: 'pane',
    async run(args, tmux, place) {
      const others = placesOfPanes(place.session, place.window).filter(({ pane }) => pane !== place.pane);
      for (const { surface } of args.has('a') ? others : [place])
        await tmux.call('surface.close', { surface_id: surface.id, cascade: true });
      if (!args.has('a')) await selectHeirOfPane(tmux, place);
    },
  },
  {
    name: 'respawn-pane',
    usage: '[-k] [-c start-directory] [-e environment] [-t target-pane] [shell-command [argument ...]]',
    target: 'pane',
    async run(args, tmux, place) {
      if (!args.has('k') && place.surface.exitCode === null)
        throw new Error(tmux.expand('respawn pane failed: pane #S:#I.#P still active', place));
      await tmux.call('tmux.respawn', { surface_id: place.surface.id, ...givenProgram(args, tmux, place) });
    },
  },
  { name: 'join-pane', usage: JOIN_USAGE, target: 'pane', run: joinPane },
  { name: 'move-pane', usage: JOIN_USAGE, target: 'pane', run: joinPane },
  { name: 'break-pane', usage: '[-abdP] [-F format] [-n window-name] [-s src-pane] [-t dst-window]', run: breakPane },
  { name: 'swap-pane', usage: '[-dDUZ] [-s src-pane] [-t dst-pane]', target: 'pane', run: swapPanes },
];
