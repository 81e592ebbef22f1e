import { ProgramaError } from '../../protocol/errors.ts';
import { lowestFree } from './create.ts';
import { placeAt } from './order.ts';
import { byId, type InWorkspace, type Window, type Workspace } from './state.ts';

/* A window's workspaces are one flat list, in which each is followed by those nested under it. */

/** Nearest first. */
export function ancestorsOf({ window, workspace }: InWorkspace): Workspace[] {
  if (workspace.parentId === null) return [];
  const parent = byId(window.workspaces, workspace.parentId);
  return [parent, ...ancestorsOf({ window, workspace: parent })];
}

/** The workspace, and all that are nested under it. */
export function familyOf({ window, workspace }: InWorkspace): Workspace[] {
  const ids = new Set<string | null>([workspace.id]);
  for (const { id, parentId } of window.workspaces) if (ids.has(parentId)) ids.add(id);
  return window.workspaces.filter(({ id }) => ids.has(id));
}

export const isFoldedAway = (at: InWorkspace): boolean => ancestorsOf(at).some(({ folded }) => folded);

/** With the workspace itself. */
export function siblingsOf({ window, workspace }: InWorkspace): Workspace[] {
  return window.workspaces.filter(({ parentId }) => parentId === workspace.parentId);
}

/** Puts the list back in order after a change of parents or pins. Siblings keep the order that they have in `from`. */
export function regroup(window: Window, from: Iterable<Workspace> = window.workspaces): void {
  const children = new Map<string | null, Workspace[]>();
  for (const workspace of [...from].sort((a, b) => Number(b.pinned) - Number(a.pinned))) {
    if (!children.get(workspace.parentId)?.push(workspace)) children.set(workspace.parentId, [workspace]);
  }
  const below = (id: string | null): Workspace[] =>
    (children.get(id) ?? []).flatMap((workspace) => [workspace, ...below(workspace.id)]);
  window.workspaces.splice(0, window.workspaces.length, ...below(null));
}

/** Gives a workspace a place among its siblings. Its children follow. Returns its index in the window. */
export function placeAmongSiblings(at: InWorkspace, place: number): number {
  const { window, workspace } = at;
  const siblings = siblingsOf(at);
  placeAt(siblings, workspace, place);
  regroup(window, new Set([...siblings, ...window.workspaces]));
  return window.workspaces.indexOf(workspace);
}

/** Puts a workspace as near to an index of its window as its parent and the pins allow. Returns where it went. */
export function placeWorkspace(at: InWorkspace, index: number): number {
  const { window, workspace } = at;
  const above = window.workspaces.filter((other) => other !== workspace).slice(0, index);
  return placeAmongSiblings(at, above.filter(({ parentId }) => parentId === workspace.parentId).length);
}

/** After rows have been moved: the same numbers are dealt out again, from the top. */
export function numberInOrder({ workspaces }: Window): void {
  const numbers = workspaces.map(({ number }) => number).sort((a, b) => a - b);
  for (const [index, workspace] of workspaces.entries()) workspace.number = numbers[index] as number;
}

/** Gives a new workspace the lowest free number that is in order among its siblings. With none, it goes last. */
export function placeNew(at: InWorkspace): void {
  const { window, workspace } = at;
  placeAmongSiblings(at, window.workspaces.length);
  const last = window.workspaces.indexOf(workspace);
  const others = window.workspaces.toSpliced(last, 1);
  const taken = others.map(({ number }) => number);
  const slots = others.flatMap(({ parentId, pinned }, index) =>
    parentId === workspace.parentId && !pinned ? index : [],
  );
  const numberAt = (index: number): number =>
    index === 0 ? (window.firstNumber ?? 0) : (taken[index - 1] as number) + 1;
  const used = new Set(taken);
  const slot = [...slots, last].find(
    (index) => !used.has(numberAt(index)) && numberAt(index) < (taken[index] ?? Infinity),
  );
  workspace.number = slot === undefined ? lowestFree(taken, numberAt(last)) : numberAt(slot);
  if (slot === undefined) numberInOrder(window);
  else placeWorkspace(at, slot);
}

/** For a workspace that has just been made for that parent, in its window. */
export function nestNew(at: InWorkspace, parent: Workspace): void {
  at.workspace.parentId = parent.id;
  placeNew(at);
}

export function nest(at: InWorkspace, parent: InWorkspace): number {
  const { window, workspace } = at;
  if (parent.window !== window) {
    throw new ProgramaError('invalid_params', `${parent.workspace.ref} is in another window: move one of them first`);
  }
  if (familyOf(at).includes(parent.workspace)) {
    throw new ProgramaError('invalid_params', `${workspace.ref} cannot be nested under itself or one of its children`);
  }
  workspace.parentId = parent.workspace.id;
  const index = placeAmongSiblings(at, window.workspaces.length);
  numberInOrder(window);
  return index;
}

/** It lands below the family that it leaves. */
export function unnest(at: InWorkspace): number {
  at.workspace.parentId = null;
  const index = placeWorkspace(at, at.window.workspaces.indexOf(at.workspace));
  numberInOrder(at.window);
  return index;
}

/** For a workspace that has left the list: its children move up a level, since closing them would end their work. */
export function releaseChildren({ window, workspace }: InWorkspace): void {
  const children = window.workspaces.filter(({ parentId }) => parentId === workspace.id);
  for (const child of children) child.parentId = workspace.parentId;
  if (children.length > 0) regroup(window);
}
