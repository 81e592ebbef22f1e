import { ProgramaError } from '../../../protocol/errors.ts';
import { checkClosable } from '../../core/workspaces/handlers.ts';
import { lowestFree } from '../../model/create.ts';
import { placeWorkspace } from '../../model/nesting.ts';
import { removeWorkspace } from '../../model/remove.ts';
import type { InWorkspace, State, Window, Workspace } from '../../model/state.ts';

/* A workspace's number is tmux's window index. */

export interface Slot {
  number?: number;
  if_taken: 'fail' | 'shift' | 'replace';
}

const holderOf = (window: Window, number: number | undefined): Workspace | undefined =>
  window.workspaces.find((workspace) => workspace.number === number);

/** Before anything is made or moved. */
export function checkSlot(window: Window, { number, if_taken }: Slot): void {
  const workspace = holderOf(window, number);
  if (workspace && if_taken === 'fail') throw new ProgramaError('already_exists', `index ${number} in use`, { number });
  if (workspace && if_taken === 'replace') checkClosable({ window, workspace }, true);
}

/** Puts a workspace before the first that has a higher number, as far as pins and nesting allow. */
export function placeByNumber(at: InWorkspace): void {
  const others = at.window.workspaces.filter((other) => other !== at.workspace);
  const next = others.findIndex(({ number, pinned }) => !pinned && number > at.workspace.number);
  placeWorkspace(at, next < 0 ? others.length : next);
}

/** For a workspace that is in the window already. */
export function takeSlot(state: State, at: InWorkspace, slot: Slot): void {
  const { window, workspace } = at;
  workspace.number = -1;
  const taken = window.workspaces.map(({ number }) => number);
  const number = slot.number ?? lowestFree(taken, window.firstNumber);
  const holder = holderOf(window, number);
  if (holder && slot.if_taken === 'replace') {
    removeWorkspace(state, { window, workspace: holder });
  } else {
    const free = lowestFree(taken, number);
    for (const other of window.workspaces) if (other.number >= number && other.number < free) other.number++;
  }
  workspace.number = number;
  placeByNumber(at);
}

export function renumber({ workspaces, firstNumber = 0 }: Window): void {
  for (const [index, workspace] of workspaces.toSorted((a, b) => a.number - b.number).entries())
    workspace.number = firstNumber + index;
}
