import { allIds } from '../../core/results/ids.ts';
import type { Context, Handlers } from '../../core/socket/context.ts';
import type { LaunchParams } from '../../core/surfaces/open.ts';
import { openInNewWorkspace, openTerminal, openWindow, respawn } from '../../core/surfaces/open.ts';
import { panePath } from '../../core/terminals/environment.ts';
import { insertSplit, insertWorkspace } from '../../model/insert.ts';
import { removeSurface } from '../../model/remove.ts';
import type { Spot } from '../../model/state.ts';
import { tmuxData } from '../../model/tmux.ts';
import { planTmuxSplit } from './layout.ts';
import { checkSlot, takeSlot } from './numbering.ts';

function withPath<Params extends LaunchParams & { path?: string }>({ core }: Context, params: Params): Params {
  return params.path
    ? { ...params, env: { PATH: panePath(core.settings.values, params.path), ...params.env } }
    : params;
}

function join({ core, state, find }: Context, source: Spot, params: Parameters<typeof planTmuxSplit>[2]): Spot {
  const at = find.pane(params);
  const frees = source.workspace === at.workspace && source.pane.surfaces.length === 1;
  const { nodeId, ...plan } = planTmuxSplit(core, at, params, Number(frees));
  removeSurface(state, source);
  at.workspace.zoomed = false;
  // Its leaving can change the root.
  return insertSplit(state, { ...plan, nodeId: params.full ? at.workspace.layout.id : nodeId }, source.surface);
}

export const tmuxOpeningHandlers = {
  'tmux.new_session': (context, params) => {
    const { clients } = context.core;
    const opened = openWindow(context.core, withPath(context, params));
    const { window } = opened.spot;
    tmuxData(window).environment = Object.entries(params.env ?? {}).map(([name, value]) => ({ name, value }));
    if (clients.all().length === 0) clients.awaitingId = window.id;
    return allIds(opened.spot);
  },

  'tmux.new_window': (context, params) => {
    const { window, surface } = context.find.surface(params);
    checkSlot(window, params);
    const opened = openInNewWorkspace(context.core, withPath(context, params), surface, (workspace) => {
      insertWorkspace(window, workspace, 'end');
      return window;
    });
    takeSlot(context.state, opened.spot, params);
    return allIds(opened.spot);
  },

  'tmux.split': (context, params) => {
    const { core, state, find } = context;
    const beside = find.surface(params);
    if (params.source_id) return allIds(join(context, find.surface({ surface_id: params.source_id }), params));
    const plan = planTmuxSplit(core, beside, params);
    const insert = (surface: Spot['surface']): Spot => {
      beside.workspace.zoomed = false;
      return insertSplit(state, plan, surface);
    };
    return allIds(openTerminal(core, withPath(context, params), beside.surface, insert).spot);
  },

  'tmux.respawn': (context, params) => {
    respawn(context.core, context.find.terminal(params), withPath(context, params));
    return {};
  },
} satisfies Handlers;
