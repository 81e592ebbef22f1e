import type { ObjectKind } from '../../protocol/handles.ts';
import { lowestFree, newId } from './create.ts';
import type { Layout } from './layout.ts';
import { allPanes, allSpots, allWorkspaces, emptyState, type Identity, type State } from './state.ts';

/* Adding a saved model to the live one. */

function objectsOf(state: State): Record<ObjectKind, Identity[]> {
  return {
    window: state.windows.flatMap((window) => [window, ...(window.tmux?.views ?? [])]),
    workspace: allWorkspaces(state).map(({ workspace }) => workspace),
    pane: allPanes(state).map(({ pane }) => pane),
    surface: allSpots(state).map(({ surface }) => surface),
  };
}

const splitIdsOf = (node: Layout): string[] =>
  node.kind === 'pane' ? [] : [node.id, ...splitIdsOf(node.first), ...splitIdsOf(node.second)];

function idsOf(state: State): string[] {
  const splitIds = allWorkspaces(state).flatMap(({ workspace }) => splitIdsOf(workspace.layout));
  return [...[...Object.values(objectsOf(state)).flat(), ...state.notifications].map(({ id }) => id), ...splitIds];
}

/** Keeps every id, ref and setting. The live model must have no window. */
export function replaceModel(state: State, saved: State): void {
  // What a later release has added to the model keeps its default.
  Object.assign(state, emptyState(), saved);
}

export function freeName(state: State, wanted: string): string {
  const taken = state.windows.map(({ name }) => name);
  if (!taken.includes(wanted)) return wanted;
  if (/^\d+$/.test(wanted)) return String(lowestFree(taken.map(Number)));
  let number = 2;
  while (taken.includes(`${wanted}-${number}`)) number++;
  return `${wanted}-${number}`;
}

/** Adds the windows of a saved model, under new refs. Returns them as a model, and the new id of each id that was taken. */
export function addWindows(state: State, saved: State): { added: State; newIds: Map<string, string> } {
  const taken = new Set(idsOf(state));
  const newIds = new Map(idsOf(saved).flatMap((id) => (taken.has(id) ? [[id, newId()] as const] : [])));
  const added: State = JSON.parse(JSON.stringify(saved), (_, value: unknown) => newIds.get(value as string) ?? value);
  for (const [kind, objects] of Object.entries(objectsOf(added)) as [ObjectKind, Identity[]][]) {
    for (const object of objects) object.ref = `${kind}:${++state.lastRefs[kind]}`;
  }
  const blocks = allWorkspaces(state).map(({ workspace }) => workspace.portBlock);
  for (const { workspace } of allWorkspaces(added)) {
    if (blocks.includes(workspace.portBlock)) workspace.portBlock = lowestFree(blocks);
    blocks.push(workspace.portBlock);
  }
  for (const window of added.windows) state.windows.push(Object.assign(window, { name: freeName(state, window.name) }));
  state.recentWindowIds.push(...added.recentWindowIds);
  return { added, newIds };
}
