import { resolve } from 'node:path';
import type { Rect, Size } from '../../../base/geometry.ts';
import { expandHome } from '../../../base/paths.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import type { Core } from '../../core/core.ts';
import { type Program, resolveProgram } from '../../core/terminals/program.ts';
import { arrange, MIN_PANE_TEXT } from '../../model/arrange.ts';
import { newId } from '../../model/create.ts';
import { type Layout, paneIdsOf, withoutPane } from '../../model/layout.ts';
import { isTerminal, type Pane, type Workspace } from '../../model/state.ts';
import type { SavedNode, SavedTab } from './format.ts';

const MAX_TABS = 256;

export interface PlannedTab extends SavedTab {
  program: Program;
}

/** One pane of the saved layout. */
export interface Slot {
  /** Its id in the plan's tree: that of `pane`, or else a stand-in. */
  id: string;
  /** The workspace's own pane that takes this place. */
  pane?: Pane;
  tabs: PlannedTab[];
}

export interface Plan {
  tree: Layout;
  slots: Slot[];
}

interface Setting {
  /** Where relative directories start. */
  base: string;
  area: Size;
  /** Undefined for a new one. */
  workspace?: Workspace;
}

const tabsByPane = (node: SavedNode): SavedTab[][] =>
  'pane' in node ? [node.pane.surfaces] : node.children.flatMap(tabsByPane);

/** Takes a leaf off the list for each pane. */
function treeOf(node: SavedNode, leaves: Layout[]): Layout {
  if ('pane' in node) return leaves.shift() as Layout;
  const [first, second] = node.children.map((child) => treeOf(child, leaves)) as [Layout, Layout];
  return { kind: 'split', id: newId(), axis: node.direction, ratio: node.split, first, second };
}

function planTab(core: Core, tab: SavedTab, base: string): PlannedTab {
  const cwd = resolve(base, expandHome(tab.cwd ?? '.'));
  const program = resolveProgram({ cwd, env: tab.env, typedCommand: tab.command }, base, core.settings.values);
  return { ...tab, program };
}

/** A tab that the pane has already stands for one that asks for no more than a shell in that directory. */
function missingFrom({ terminals }: Core, pane: Pane, tabs: PlannedTab[]): PlannedTab[] {
  const directories = pane.surfaces.filter(isTerminal).map((surface) => terminals.directoryOf(surface));
  return tabs.filter(({ command, env, program }) => {
    const index = command || env ? -1 : directories.indexOf(program.directory);
    if (index >= 0) directories.splice(index, 1);
    return index < 0;
  });
}

/** Checks all that can be checked, and changes nothing. A workspace's own panes take the layout's places in order. */
export function planLayout(core: Core, saved: SavedNode, { base, area, workspace }: Setting): Plan {
  const maxPanes = core.settings.values['panes.max'];
  const refuse = (why: string): ProgramaError => new ProgramaError('limit_reached', why, { max_panes: maxPanes });
  const wanted = tabsByPane(saved);
  if (wanted.length > maxPanes) {
    throw refuse(`the layout has ${wanted.length} panes, and a workspace holds at most ${maxPanes} (panes.max)`);
  }
  if (wanted.flat().length > MAX_TABS) throw refuse(`a layout holds at most ${MAX_TABS} tabs`);

  const slots = wanted.map((entries, index): Slot => {
    const pane = workspace?.panes[index];
    const tabs = entries.map((tab) => planTab(core, tab, base));
    return pane ? { id: pane.id, pane, tabs: missingFrom(core, pane, tabs) } : { id: newId(), tabs };
  });
  const leaves = slots.map(({ id }): Layout => ({ kind: 'pane', id }));
  if (workspace && workspace.panes.length > slots.length) {
    // The panes that are left over share the last place, arranged as they were.
    const placed = slots.slice(0, -1);
    leaves[placed.length] = placed.reduce((rest, { id }) => withoutPane(rest, id) as Layout, workspace.layout);
  }
  const tree = treeOf(saved, leaves);
  const { width, height } = arrange(tree, area).frames.get(tree.id) as Rect;
  if (paneIdsOf(tree).length > 1 && (width > area.width || height > area.height)) {
    const sizes = `it needs ${width}x${height} cells, and the window has ${area.width}x${area.height}`;
    throw refuse(`no space for the layout: ${sizes}. Each pane needs ${MIN_PANE_TEXT}`);
  }
  return { tree, slots };
}
