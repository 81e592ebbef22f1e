import { isForward } from '../../../base/geometry.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { areaOf, MIN_PANE_TEXT, type PanePlace, placePanes, withDividerMoved } from '../../model/arrange.ts';
import { newId, newWorkspace } from '../../model/create.ts';
import { insertWorkspace, moveSurface } from '../../model/insert.ts';
import { type Split, splitAtBorder } from '../../model/layout.ts';
import { placeAt, removeFrom } from '../../model/order.ts';
import { nextPreset, presetLayout, withPaneOrder } from '../../model/presets.ts';
import { removeSurface } from '../../model/remove.ts';
import { focusedPane, type Spot, type Surface, surfacesOf, surfaceTitle } from '../../model/state.ts';
import { SYNCHRONIZE, tmuxData, tmuxOption } from '../../model/tmux.ts';
import { describePane } from '../results/describe.ts';
import { allIds, pairOf, paneIds, workspaceIds } from '../results/ids.ts';
import type { Handlers } from '../socket/context.ts';
import { describeOpened } from '../surfaces/handlers.ts';
import { openSplit } from '../surfaces/open.ts';

function replaceSelectedTab({ pane, surface }: Spot, replacement: Surface): void {
  const index = pane.surfaces.indexOf(surface);
  removeFrom(pane.surfaces, surface);
  placeAt(pane.surfaces, replacement, index);
  pane.selectedId = replacement.id;
}

export function tradeTabs(a: Spot, b: Spot): void {
  replaceSelectedTab(a, b.surface);
  replaceSelectedTab(b, a.surface);
}

export const paneHandlers = {
  'pane.list': ({ find }, target) => {
    const at = find.workspace(target);
    const places = placePanes(at);
    const panes = at.workspace.panes.map((pane, index) => {
      const { frame, content } = places[index] as PanePlace;
      return { ...describePane({ ...at, pane }), columns: content.width, rows: content.height, frame };
    });
    return { ...workspaceIds(at), container_frame: areaOf(at), panes };
  },

  'pane.surfaces': ({ find }, target) => {
    const at = find.pane(target);
    const surfaces = at.pane.surfaces.map((surface, index) => {
      const { id, ref, type } = surface;
      return { id, ref, index, title: surfaceTitle(surface), type, selected: at.pane.selectedId === id };
    });
    return { ...paneIds(at), surfaces };
  },

  'pane.focus': ({ find, focus }, target) => {
    const spot = find.surface(target);
    focus.surface(spot);
    return paneIds(spot);
  },

  'pane.last': ({ find, focus }, target) => {
    const { previousPaneId, panes, focusedPaneId } = find.workspace(target).workspace;
    const pane_id = previousPaneId ?? panes.find(({ id }) => id !== focusedPaneId)?.id;
    if (!pane_id) throw new ProgramaError('not_found', 'there is no other pane');
    const spot = find.surface({ pane_id });
    focus.surface(spot);
    return allIds(spot);
  },

  'pane.create': ({ core }, params) => describeOpened(openSplit(core, params)),

  'pane.resize': ({ find }, params) => {
    const { direction, amount } = params;
    const at = find.pane(params);
    const { workspace, pane } = at;
    const before = splitAtBorder(workspace.layout, pane.id, direction);
    if (!before) throw new ProgramaError('invalid_state', `${pane.ref} has no border to push ${direction}`);
    workspace.layout = withDividerMoved(
      workspace.layout,
      areaOf(at),
      before.id,
      isForward(direction) ? amount : -amount,
    );
    const after = splitAtBorder(workspace.layout, pane.id, direction) as Split;
    const positions = { old_divider_position: before.ratio, new_divider_position: after.ratio };
    return { ...paneIds(at), split_id: before.id, direction, amount, ...positions };
  },

  'pane.zoom': ({ find }, params) => {
    const at = find.pane(params);
    const { workspace, pane } = at;
    if (pane === focusedPane(workspace)) {
      workspace.zoomed = workspace.panes.length > 1 && (params.zoomed ?? !workspace.zoomed);
      return { ...paneIds(at), zoomed: workspace.zoomed };
    }
    if (params.zoomed === false) return { ...paneIds(at), zoomed: false };
    throw new ProgramaError('invalid_state', `only the focused pane can be zoomed, and ${pane.ref} is not`);
  },

  'pane.swap': ({ find }, params) => {
    const source = find.surface(params);
    const target = find.surface({ pane_id: params.target_pane_id });
    if (source.pane === target.pane || source.workspace !== target.workspace) {
      throw new ProgramaError('invalid_params', 'pane_id and target_pane_id must be two panes of one workspace');
    }
    tradeTabs(source, target);
    return {
      ...paneIds(source),
      ...pairOf('target_pane', target.pane),
      ...pairOf('source_surface', source.surface),
      ...pairOf('target_surface', target.surface),
    };
  },

  'pane.break': ({ core, state, find }, target) => {
    const from = find.surface(target);
    const { window, surface } = from;
    const workspace = newWorkspace(state, surface);
    insertWorkspace(window, workspace, core.settings.values['app.newWorkspacePlacement']);
    removeSurface(state, from);
    return allIds({ window, workspace, pane: focusedPane(workspace), surface });
  },

  'pane.join': ({ state, find }, params) =>
    allIds(moveSurface(state, find.surface(params), find.pane({ pane_id: params.target_pane_id }))),

  'workspace.select_layout': ({ find }, params) => {
    const at = find.workspace(params);
    const { workspace } = at;
    const name = params.layout === 'next' ? nextPreset(workspace.layout, areaOf(at), newId) : params.layout;
    const layout = name && presetLayout(workspace.layout, name, areaOf(at), newId);
    if (!name || !layout) {
      const needs = `each pane needs ${MIN_PANE_TEXT}`;
      throw new ProgramaError('limit_reached', `no space for ${name ?? 'another layout'}: ${needs}`);
    }
    workspace.layout = layout;
    workspace.zoomed = false;
    return { ...workspaceIds(at), layout: name };
  },

  'workspace.reorder_panes': ({ find }, params) => {
    const at = find.workspace(params);
    const { workspace } = at;
    const panes = params.pane_ids.map((pane_id) => find.pane({ pane_id }).pane);
    if (panes.length !== workspace.panes.length || workspace.panes.some((pane) => !panes.includes(pane))) {
      throw new ProgramaError('invalid_params', `pane_ids must name each pane of ${workspace.ref} once`);
    }
    workspace.layout = withPaneOrder(
      workspace.layout,
      panes.map(({ id }) => id),
    );
    workspace.panes = panes;
    workspace.zoomed = false;
    return workspaceIds(at);
  },

  'workspace.synchronize_panes': ({ state, find }, params) => {
    const at = find.surface(params);
    const { workspace } = at;
    const enabled = params.enabled ?? tmuxOption(state, SYNCHRONIZE, at) !== 'on';
    for (const surface of surfacesOf(workspace)) delete surface.tmux?.options?.[SYNCHRONIZE];
    const data = tmuxData(workspace);
    data.options = { ...data.options, [SYNCHRONIZE]: enabled ? 'on' : 'off' };
    return { ...workspaceIds(at), enabled };
  },
} satisfies Handlers;
