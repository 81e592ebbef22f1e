import { randomBytes, randomUUID } from 'node:crypto';
import { ProgramaError } from '../../protocol/errors.ts';
import { isUuid, type ObjectKind } from '../../protocol/handles.ts';
import { noAgent } from './agents.ts';
import { emptyReports, emptySidebar } from './reports.ts';
import type { Identity, Launch, Pane, State, Surface, Tab, TerminalSurface, Window, Workspace } from './state.ts';
import { allWorkspaces, focusedSurface } from './state.ts';
import { tmuxOption } from './tmux.ts';

export const newId = (): string => randomUUID().toUpperCase();

export const newToken = (): string => randomBytes(16).toString('hex');

function identify(state: State, kind: ObjectKind): Identity {
  return { id: newId(), ref: `${kind}:${++state.lastRefs[kind]}` };
}

export function lowestFree(taken: number[], from = 0): number {
  const used = new Set(taken);
  let number = from;
  while (used.has(number)) number++;
  return number;
}

export function newTab(state: State, directory: string): Tab {
  return {
    ...identify(state, 'surface'),
    customTitle: null,
    directory,
    color: null,
    pinned: false,
    unread: false,
    reports: emptyReports(),
    agent: noAgent(newToken()),
  };
}

export function newSurface(
  state: State,
  launch: Launch,
  start: { command: string; directory: string },
): TerminalSurface {
  const { command, directory } = start;
  return { ...newTab(state, directory), type: 'terminal', launch, programTitle: null, command, exitCode: null };
}

export function newPane(state: State, surface: Surface): Pane {
  return { ...identify(state, 'pane'), surfaces: [surface], selectedId: surface.id };
}

export function newWorkspace(state: State, surface: Surface): Workspace {
  const pane = newPane(state, surface);
  return {
    ...identify(state, 'workspace'),
    number: 0,
    customTitle: null,
    description: null,
    color: null,
    pinned: false,
    unread: false,
    sidebar: emptySidebar(),
    parentId: null,
    folded: false,
    portBlock: lowestFree(allWorkspaces(state).map(({ workspace }) => workspace.portBlock)),
    layout: { kind: 'pane', id: pane.id },
    panes: [pane],
    focusedPaneId: pane.id,
    previousPaneId: null,
    zoomed: false,
  };
}

/** A name that a target can hold and no other window has. By default, the lowest free number. */
export function windowName(state: State, wanted: string | undefined, self?: Window): string {
  const taken = state.windows.filter((window) => window !== self).map(({ name }) => name);
  if (wanted === undefined) return String(lowestFree(taken.map(Number)));
  const name = wanted.replace(/[.:]/g, '_');
  if (isUuid(name)) throw new ProgramaError('invalid_params', 'a window name must not be a UUID');
  if (taken.includes(name)) throw new ProgramaError('already_exists', `a window is already named ${name}`, { name });
  return name;
}

/** It becomes the current window only if it is the first. */
export function addWindow(
  state: State,
  name: string,
  size: { cols: number; rows: number },
  workspace: Workspace,
): Window {
  workspace.number = Number(tmuxOption(state, 'base-index'));
  const window = {
    ...identify(state, 'window'),
    name,
    ...size,
    workspaces: [workspace],
    selectedId: workspace.id,
    previousId: null,
    firstNumber: workspace.number,
    createdAt: Date.now(),
    directory: focusedSurface(workspace).directory,
  };
  state.windows.push(window);
  state.recentWindowIds.push(window.id);
  return window;
}
