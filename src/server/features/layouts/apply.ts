import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { expandHome } from '../../../base/paths.ts';
import type { Core } from '../../core/core.ts';
import { DEFAULT_SIZE, typeFirstCommand, type WorkspaceSeed } from '../../core/surfaces/open.ts';
import { addWindow, newPane, newSurface, newWorkspace, windowName } from '../../model/create.ts';
import type { Target } from '../../model/find.ts';
import { insertWorkspace } from '../../model/insert.ts';
import { paneIdsOf, withNode } from '../../model/layout.ts';
import { removeSurface } from '../../model/remove.ts';
import type { InWorkspace, Pane, Spot, TerminalSurface, Window, Workspace } from '../../model/state.ts';
import { byId, focusedPane } from '../../model/state.ts';
import type { SavedLayout } from './format.ts';
import { type Plan, type PlannedTab, planLayout } from './plan.ts';

const MAX_WARNINGS = 5;

interface NewTab {
  pane: Pane;
  surface: TerminalSurface;
  tab: PlannedTab;
}

function surfaceFor({ state }: Core, { program, env, name }: PlannedTab): TerminalSurface {
  return { ...newSurface(state, { cwd: program.directory, env }, program), customTitle: name ?? null };
}

/** Puts the plan into the model, so that each program then starts at its final size. */
function build(core: Core, plan: Plan, given: Workspace | undefined): { workspace: Workspace; added: NewTab[] } {
  const added: NewTab[] = [];
  const panes = [...(given?.panes ?? [])];
  let { tree } = plan;
  let made = given;
  for (const slot of plan.slots) {
    let { pane } = slot;
    for (const tab of slot.tabs) {
      const surface = surfaceFor(core, tab);
      if (pane) {
        pane.surfaces.push(surface);
      } else {
        made ??= newWorkspace(core.state, surface);
        pane = panes.length ? newPane(core.state, surface) : focusedPane(made);
        const { id } = pane;
        tree = withNode(tree, slot.id, () => ({ kind: 'pane', id }));
        panes.push(pane);
      }
      added.push({ pane, surface, tab });
    }
  }
  const workspace = made as Workspace;
  workspace.layout = tree;
  workspace.panes = paneIdsOf(tree).map((id) => byId(panes, id));
  // Nobody is looking at a new workspace yet. One that was there keeps its focus.
  for (const { pane, surface } of given ? [] : added.filter(({ tab }) => tab.focus)) {
    pane.selectedId = surface.id;
    workspace.focusedPaneId = pane.id;
  }
  return { workspace, added };
}

function place({ state, settings }: Core, workspace: Workspace, window: Window | undefined): Window {
  if (!window) return addWindow(state, windowName(state, undefined), DEFAULT_SIZE, workspace);
  insertWorkspace(window, workspace, settings.values['app.newWorkspacePlacement']);
  return window;
}

/** Opens a layout in the workspace that `workspace_id` names, or else in a new one. */
export function applyLayout(
  core: Core,
  saved: SavedLayout,
  params: Target & { cwd?: string; seed?: WorkspaceSeed },
): InWorkspace & { warning?: string } {
  const { find, terminals } = core;
  const from = find.currentWindow || params.window_id || params.workspace_id ? find.surface(params) : undefined;
  const given = params.workspace_id ? from?.workspace : undefined;
  const inherited = from ? terminals.directoryOf(from.surface) : homedir();
  const base = resolve(inherited, expandHome(params.cwd ?? (given ? undefined : saved.directory) ?? '.'));
  const { cols: width, rows: height } = from?.window ?? DEFAULT_SIZE;
  const plan = planLayout(core, saved.layout, { base, area: given?.area ?? { width, height }, workspace: given });

  const before = given && { layout: given.layout, panes: given.panes };
  const { workspace, added } = build(core, plan, given);
  Object.assign(workspace, params.seed);
  const window = from && given ? from.window : place(core, workspace, from?.window);
  const spotOf = ({ pane, surface }: NewTab): Spot<TerminalSurface> => ({ window, workspace, pane, surface });
  try {
    for (const entry of added) terminals.start(spotOf(entry), entry.tab.program);
  } catch (error) {
    for (const entry of added) removeSurface(core.state, spotOf(entry));
    Object.assign(workspace, before);
    core.settle();
    throw error;
  }
  for (const { surface, tab } of added) if (tab.command) void typeFirstCommand(core, surface, tab.command);

  const warnings = new Set([...saved.warnings, ...added.flatMap(({ tab }) => tab.program.warning ?? [])]);
  return { window, workspace, warning: [...warnings].slice(0, MAX_WARNINGS).join('. ') || undefined };
}
