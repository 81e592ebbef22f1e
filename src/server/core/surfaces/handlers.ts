import { ProgramaError } from '../../../protocol/errors.ts';
import { knownCode } from '../../../protocol/exit-code.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import { pageOf } from '../../../protocol/paging.ts';
import type { Finder } from '../../model/find.ts';
import { insertSplit, moveSurface, planSplit } from '../../model/insert.ts';
import { type Position, requireExactlyOne } from '../../model/order.ts';
import { removeSurface } from '../../model/remove.ts';
import { ttyPath } from '../../model/reports.ts';
import { allSpots, exitCodeOf, type Spot, type Surface, surfacesOf } from '../../model/state.ts';
import { describeSurface } from '../results/describe.ts';
import { allIds, spotIds, surfaceIds, workspaceIds } from '../results/ids.ts';
import type { Handlers } from '../socket/context.ts';
import { checkClosable } from '../workspaces/handlers.ts';
import { runTabAction } from './action.ts';
import { previewEnding } from './ending.ts';
import { type Opened, openSplit, openTab, respawn } from './open.ts';

export function describeOpened({ spot, warning }: Opened): ResultOf<'surface.split'> {
  return { ...allIds(spot), type: spot.surface.type, warning };
}

function findPosition(
  find: Finder,
  {
    index,
    before_surface_id,
    after_surface_id,
  }: { index?: number; before_surface_id?: string; after_surface_id?: string },
): { anchor?: Spot; position: Position<Surface> } {
  if (before_surface_id && after_surface_id) {
    throw new ProgramaError('invalid_params', 'give before_surface_id or after_surface_id, not both');
  }
  const surface_id = before_surface_id ?? after_surface_id;
  if (!surface_id) return { position: { index } };
  const anchor = find.surface({ surface_id });
  return { anchor, position: { [before_surface_id ? 'before' : 'after']: anchor.surface } };
}

export const surfaceHandlers = {
  'surface.list': ({ core, find }, target) => {
    const at = find.workspace(target);
    const spots = at.workspace.panes.flatMap((pane) => pane.surfaces.map((surface) => ({ ...at, pane, surface })));
    const { items, nextOffset } = pageOf(
      spots.map((spot) => describeSurface(core, spot)),
      target,
    );
    return { ...workspaceIds(at), surfaces: items, nextOffset };
  },

  'surface.current': ({ find }, target) => {
    const spot = find.surface({ workspace_id: find.workspace(target).workspace.id });
    return { ...allIds(spot), surface_type: spot.surface.type };
  },

  'surface.focus': ({ find, focus }, target) => {
    const spot = find.surface(target);
    focus.surface(spot);
    return surfaceIds(spot);
  },

  'surface.split': ({ core }, params) => describeOpened(openSplit(core, params)),

  'surface.create': ({ core, find }, params) => describeOpened(openTab(core, find.surface(params), params)),

  'surface.close': ({ core, state, find }, params) => {
    const spot = find.surface(params);
    if (surfacesOf(spot.workspace).length === 1) {
      if (!params.cascade) {
        throw new ProgramaError(
          'invalid_state',
          `${spot.surface.ref} is the last in its workspace: pass cascade to close both`,
        );
      }
      checkClosable(spot, true);
    }
    if (params.dry_run) return previewEnding(core, [spot.surface], surfaceIds(spot));
    removeSurface(state, spot);
    return surfaceIds(spot);
  },

  'surface.respawn': ({ core, find }, params) => {
    const spot = find.terminal(params);
    if (params.dry_run) return previewEnding(core, [spot.surface], surfaceIds(spot));
    const { warning } = respawn(core, spot, params);
    return { ...surfaceIds(spot), warning };
  },

  'surface.move': ({ state, find }, params) => {
    const { anchor, position } = findPosition(find, params);
    const { surface_id, pane_id, workspace_id, window_id } = params;
    const from = find.surface({ surface_id });
    const destination = (pane_id && { pane_id }) || (workspace_id && { workspace_id }) || (window_id && { window_id });
    return allIds(moveSurface(state, from, anchor ?? (destination ? find.pane(destination) : from), position));
  },

  'surface.reorder': ({ state, find }, params) => {
    const { index, before_surface_id, after_surface_id } = params;
    requireExactlyOne({ index, before_surface_id, after_surface_id });
    const spot = find.surface(params);
    const { anchor = spot, position } = findPosition(find, params);
    if (anchor.pane !== spot.pane) {
      throw new ProgramaError('invalid_params', `${anchor.surface.ref} is in another pane: use surface.move`);
    }
    return allIds(moveSurface(state, spot, spot, position));
  },

  'surface.drag_to_split': ({ core, state, find }, params) => {
    const spot = find.surface(params);
    const target = params.target_pane_id ? find.pane({ pane_id: params.target_pane_id }) : spot;
    const isAlone = spot.pane.surfaces.length === 1;
    if (isAlone && target.pane === spot.pane) {
      throw new ProgramaError('invalid_state', `${spot.surface.ref} already has a pane to itself`);
    }
    const panesFreed = isAlone && target.workspace === spot.workspace ? 1 : 0;
    const plan = planSplit(target, params, core.settings.values['panes.max'] + panesFreed);
    removeSurface(state, spot);
    return allIds(insertSplit(state, plan, spot.surface));
  },

  'surface.action': runTabAction,
  'tab.action': runTabAction,

  'surface.refresh': ({ core, find }, target) => {
    const at = find.workspace(target);
    for (const client of core.clients.of(at.window)) client.redraw();
    return { ...workspaceIds(at), refreshed: surfacesOf(at.workspace).length };
  },

  'surface.health': ({ find }, target) => {
    const at = find.workspace(target);
    const surfaces = surfacesOf(at.workspace).map((surface, index) => {
      const { id, ref, type } = surface;
      const exitCode = exitCodeOf(surface);
      return { index, id, ref, type, running: exitCode === null, exit_code: knownCode(exitCode) };
    });
    return { ...workspaceIds(at), surfaces };
  },

  'surface.trigger_flash': ({ core, find }, target) => {
    const spot = find.surface(target);
    const place = { paneId: spot.pane.id, workspaceId: spot.workspace.id };
    for (const client of core.clients.of(spot.window)) client.send({ event: 'client.flash', ...place });
    return surfaceIds(spot);
  },

  'surface.resolve_tty': ({ core, state }, { tty }) => {
    const path = ttyPath(tty);
    const spots = allSpots(state);
    const spot =
      spots.find(({ surface }) => core.terminals.get(surface.id)?.pty?.tty === path) ??
      spots.find(({ surface }) => surface.reports.tty === path);
    if (!spot) throw new ProgramaError('not_found', `no surface is on ${path}`);
    return spotIds(spot);
  },
} satisfies Handlers;
