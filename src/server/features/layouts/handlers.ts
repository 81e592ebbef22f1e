import { homedir } from 'node:os';
import { relative } from 'node:path';
import { abbreviateHome, isWithin } from '../../../base/paths.ts';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import { pageOf } from '../../../protocol/paging.ts';
import type { Core } from '../../core/core.ts';
import { workspaceIds } from '../../core/results/ids.ts';
import type { Handlers } from '../../core/socket/context.ts';
import type { Layout } from '../../model/layout.ts';
import type { Pane, Surface, Workspace } from '../../model/state.ts';
import { byId, focusedSurface, isTerminal, surfacesOf } from '../../model/state.ts';
import { applyLayout } from './apply.ts';
import type { SavedLayout, SavedNode, SavedTab } from './format.ts';
import { layoutNames, readLayout, writeLayout } from './store.ts';

/** The highest of its terminals' directories that holds the focused one: as a rule, the project's root. */
function rootOf({ terminals }: Core, workspace: Workspace): string {
  const focused = terminals.directoryOf(focusedSurface(workspace));
  return surfacesOf(workspace)
    .map((surface) => terminals.directoryOf(surface))
    .filter((directory) => !isWithin(directory, homedir()))
    .reduce((root, directory) => (isWithin(directory, root) ? directory : root), focused);
}

/** A layout holds terminals. A pane that has none keeps its place, with a shell. */
function savedTabs({ surfaces }: Pane): Surface[] {
  const terminals = surfaces.filter(isTerminal);
  return terminals.length > 0 ? terminals : surfaces.slice(0, 1);
}

/** Directories below the root are relative, so that the layout serves another checkout too. */
function captureLayout(core: Core, workspace: Workspace): Pick<SavedLayout, 'directory' | 'layout'> {
  const root = rootOf(core, workspace);
  const tabOf = (surface: Surface): SavedTab => {
    const directory = core.terminals.directoryOf(surface);
    const below = relative(root, directory).replace(/^~/, './~') || undefined;
    const cwd = isWithin(root, directory) ? below : abbreviateHome(directory);
    return { type: 'terminal', name: surface.customTitle ?? undefined, cwd };
  };
  const nodeOf = (node: Layout): SavedNode => {
    if (node.kind === 'pane') return { pane: { surfaces: savedTabs(byId(workspace.panes, node.id)).map(tabOf) } };
    const split = Number(node.ratio.toFixed(4));
    return { direction: node.axis, split, children: [nodeOf(node.first), nodeOf(node.second)] };
  };
  return { directory: abbreviateHome(root), layout: nodeOf(workspace.layout) };
}

function describeLayout(name: string): ResultOf<'layout.list'>['layouts'][number] {
  try {
    return { name, saved_at: readLayout(name).savedAt ?? null };
  } catch (error) {
    return { name, saved_at: null, error: messageOf(error) };
  }
}

export const layoutHandlers = {
  'layout.save': ({ core, find }, params) => {
    if (!find.currentWindow) throw new ProgramaError('no_active_workspace', 'there is no workspace to save');
    const { name, force } = params;
    return { name, path: writeLayout(name, captureLayout(core, find.workspace(params).workspace), force) };
  },

  'layout.apply': ({ core }, params) => {
    const { warning, ...at } = applyLayout(core, readLayout(params.name), params);
    return { ...workspaceIds(at), warning };
  },

  'layout.list': (_, params) => {
    const { items, nextOffset } = pageOf(layoutNames(), params);
    return { layouts: items.map(describeLayout), nextOffset };
  },
} satisfies Handlers;
