import { ProgramaError } from '../../../protocol/errors.ts';
import { areaOf, MIN_PANE_TEXT } from '../../model/arrange.ts';
import { newId } from '../../model/create.ts';
import { nextPreset, presetLayout, withPaneOrder } from '../../model/presets.ts';
import { surfacesOf } from '../../model/state.ts';
import { SYNCHRONIZE, tmuxData, tmuxOption } from '../../model/tmux.ts';
import { workspaceIds } from '../results/ids.ts';
import type { Handlers } from '../socket/context.ts';

export const arrangeHandlers = {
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
