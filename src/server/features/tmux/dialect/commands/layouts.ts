import { axisOf, isForward } from '../../../../../base/geometry.ts';
import { LAYOUT_NAMES } from '../../../../../protocol/layout-names.ts';
import { placesOfPanes } from '../../../../../protocol/tmux/target.ts';
import { commandsMatching, wholeNumber } from '../../../../../protocol/tmux/words.ts';
import type { Place } from '../../tree.ts';
import type { Args } from '../args.ts';
import { parseLayoutString } from '../layout-string.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';
import { cellCount } from '../values.ts';
import { directionIn, selectPane } from './panes.ts';

const nextLayout = (_: Args, tmux: Tmux, { window }: Place): Promise<unknown> =>
  tmux.call('workspace.select_layout', { workspace_id: window.id, layout: 'next' });

async function selectLayout(args: Args, tmux: Tmux, place: Place): Promise<unknown> {
  const workspace_id = place.window.id;
  const [word] = args.operands;
  if (args.has('n')) return nextLayout(args, tmux, place);
  if (args.has('E')) return tmux.call('workspace.equalize_splits', { workspace_id });
  if (word === undefined) return;
  const [named, another] = commandsMatching(
    LAYOUT_NAMES.map((name) => ({ name })),
    word,
  );
  const layout = named && !another ? named.name : parseLayoutString(word);
  if (!layout) throw new Error(`invalid layout: ${word}`);
  await tmux.call('tmux.select_layout', { workspace_id, layout }).catch((error: Error) => {
    throw typeof layout === 'string' ? error : new Error(`${error.message}: ${word}`);
  });
}

async function resizePane(args: Args, tmux: Tmux, { session, window, surface }: Place): Promise<unknown> {
  const surface_id = surface.id;
  if (args.has('Z')) {
    if (!window.zoomed) await tmux.select(session, surface_id, 'pane');
    return tmux.call('pane.zoom', { workspace_id: window.id });
  }
  const amount = wholeNumber('adjustment', args.operands[0] ?? '1', 1);
  const [width, height, direction] = [args.get('x'), args.get('y'), directionIn(args)];
  if (width !== undefined)
    await tmux.call('tmux.resize_pane', {
      surface_id,
      axis: 'horizontal',
      to: cellCount('width', width, session.cols),
    });
  if (height !== undefined)
    await tmux.call('tmux.resize_pane', {
      surface_id,
      axis: 'vertical',
      to: cellCount('height', height, session.rows),
    });
  if (direction)
    await tmux.call('tmux.resize_pane', {
      surface_id,
      axis: axisOf(direction),
      by: isForward(direction) ? amount : -amount,
    });
}

export const layoutCommands: TmuxCommand[] = [
  { name: 'select-layout', usage: '[-En] [-t target-pane] [layout-name]', target: 'pane', run: selectLayout },
  { name: 'next-layout', usage: '[-t target-window]', target: 'window', run: nextLayout },
  {
    name: 'resize-pane',
    usage: '[-DLRUZ] [-x width] [-y height] [-t target-pane] [adjustment]',
    target: 'pane',
    run: resizePane,
  },
  {
    name: 'rotate-window',
    usage: '[-DUZ] [-t target-window]',
    target: 'window',
    async run(args, tmux, place) {
      const { session, window } = place;
      const places = placesOfPanes(session, window);
      const cut = args.has('D') ? -1 : 1;
      const turned = [...places.slice(cut), ...places.slice(0, cut)];
      await tmux.call('workspace.reorder_panes', {
        workspace_id: window.id,
        pane_ids: turned.map(({ pane }) => pane.id),
      });
      await selectPane(args, tmux, place, (turned[places.findIndex(({ pane }) => pane.focused)] as Place).surface.id);
    },
  },
];
