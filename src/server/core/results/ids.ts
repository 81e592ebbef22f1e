import type { Place } from '../../../protocol/methods/shapes.ts';
import type { Identity, InPane, InWorkspace, Spot, Window } from '../../model/state.ts';

/* The ids and refs that results carry. */

type Pair<Name extends string> = Record<`${Name}_id` | `${Name}_ref`, string>;
type WorkspaceIds = Pair<'window' | 'workspace'>;

export function pairOf<Name extends string>(name: Name, { id, ref }: Identity): Pair<Name> {
  return { [`${name}_id`]: id, [`${name}_ref`]: ref } as Pair<Name>;
}

/** A surface under its other name. */
export const asTab = ({ id, ref }: Identity): Identity => ({ id, ref: ref.replace('surface', 'tab') });

export const windowIds = (window: Window): Pair<'window'> => pairOf('window', window);

export function workspaceIds({ window, workspace }: InWorkspace): WorkspaceIds {
  return { ...windowIds(window), ...pairOf('workspace', workspace) };
}

export function paneIds(at: InPane): WorkspaceIds & Pair<'pane'> {
  return { ...workspaceIds(at), ...pairOf('pane', at.pane) };
}

export function surfaceIds(spot: Spot): WorkspaceIds & Pair<'surface'> {
  return { ...workspaceIds(spot), ...pairOf('surface', spot.surface) };
}

/** What a report or a match says of its place: without the window. */
export type SpotIds = Pair<'workspace' | 'surface'>;

export function spotIds({ workspace, surface }: Pick<Spot, 'workspace' | 'surface'>): SpotIds {
  return { ...pairOf('workspace', workspace), ...pairOf('surface', surface) };
}

export function allIds(spot: Spot): WorkspaceIds & Pair<'pane' | 'surface'> {
  return { ...paneIds(spot), ...pairOf('surface', spot.surface) };
}

export function placeOf(spot: Spot): Place {
  return { ...allIds(spot), ...pairOf('tab', asTab(spot.surface)), surface_type: spot.surface.type };
}
