import { ProgramaError } from '../../../protocol/errors.ts';
import { tradeTabs } from '../../core/panes/handlers.ts';
import type { Handlers } from '../../core/socket/context.ts';
import { insertWorkspace, moveWorkspace } from '../../model/insert.ts';
import { removeWorkspace } from '../../model/remove.ts';
import { layoutOfCells, namedLayout, resizedLayout } from './layout.ts';
import { checkSlot, placeByNumber, renumber, takeSlot } from './numbering.ts';
import type { TmuxSupport } from './tmux.ts';

export const tmuxArrangingHandlers = (tmux: TmuxSupport) =>
  ({
    'tmux.select': ({ find, focus }, { surface_id, with_workspace, caller }) => {
      const spot = find.surface({ surface_id });
      const isInView = with_workspace || find.viewOf(spot.window).selectedId === spot.workspace.id;
      if (isInView) focus.surface(spot);
      else focus.withinWorkspace(spot);
      if (isInView && caller) tmux.noteSelection(caller, spot);
      return {};
    },

    'tmux.move_window': ({ state, find }, { workspace_id, window_id, ...slot }) => {
      const from = find.workspace({ workspace_id });
      const window = find.window({ window_id });
      const { workspace } = from;
      if (window === from.window && workspace.number === slot.number) return {};
      checkSlot(window, slot);
      moveWorkspace(state, from, window);
      takeSlot(state, { window, workspace }, slot);
      return {};
    },

    'tmux.swap_windows': ({ state, find }, { workspace_id, other_id }) => {
      const a = find.workspace({ workspace_id });
      const b = find.workspace({ workspace_id: other_id });
      const moves = [
        { from: a, window: b.window, workspace: a.workspace, number: b.workspace.number },
        { from: b, window: a.window, workspace: b.workspace, number: a.workspace.number },
      ];
      if (a.window !== b.window) {
        // Each arrives before either leaves, so that no window is emptied and closed on the way.
        for (const { workspace } of moves) workspace.parentId = null;
        for (const { window, workspace } of moves) insertWorkspace(window, workspace, 'end');
        for (const { from } of moves) removeWorkspace(state, from);
      }
      for (const { workspace, number } of moves) workspace.number = number;
      for (const move of moves.sort((x, y) => x.number - y.number)) placeByNumber(move);
      return {};
    },

    'tmux.renumber': ({ find }, target) => {
      renumber(find.window(target));
      return {};
    },

    'tmux.swap_panes': ({ find }, { surface_id, other_id }) => {
      const [a, b] = [find.surface({ surface_id }), find.surface({ surface_id: other_id })];
      if (a.pane === b.pane) throw new ProgramaError('invalid_params', 'those are two tabs of one pane');
      tradeTabs(a, b);
      return {};
    },

    'tmux.resize_pane': ({ find }, params) => {
      const at = find.pane(params);
      at.workspace.zoomed = false;
      at.workspace.layout = resizedLayout(at, params);
      return {};
    },

    'tmux.resize_window': ({ find }, { window_id, cols, rows }) => {
      const window = Object.assign(find.window({ window_id }), { cols, rows });
      for (const workspace of window.workspaces) workspace.area = workspace.narrowArea = undefined;
      return {};
    },

    'tmux.select_layout': ({ core, find }, { workspace_id, layout }) => {
      const at = find.workspace({ workspace_id });
      const tree = typeof layout === 'string' ? namedLayout(core, at, layout) : layoutOfCells(core, at, layout);
      if (!tree) throw new ProgramaError('limit_reached', `no space for ${layout}`);
      if (typeof layout === 'string') tmux.provisionalLayouts.set(tree, layout);
      at.workspace.layout = tree;
      at.workspace.zoomed = false;
      return {};
    },
  }) satisfies Handlers;
