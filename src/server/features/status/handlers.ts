import { clamp } from '../../../base/geometry.ts';
import { toHexColor } from '../../../protocol/colors.ts';
import { pageOf } from '../../../protocol/paging.ts';
import type { Core } from '../../core/core.ts';
import { pairOf, workspaceIds } from '../../core/results/ids.ts';
import { type Context, findReported, type Handlers } from '../../core/socket/context.ts';
import type { Finder, Target } from '../../model/find.ts';
import { nest, unnest } from '../../model/nesting.ts';
import { branchOf, emptySidebar, portsOf, pullRequestOf, type Ranked, withdrawReports } from '../../model/reports.ts';
import { firstIn, focusedSurface, progressOf, type Spot, surfacesOf, type Workspace } from '../../model/state.ts';
import { clearStatus, putEntry, rank, removeEntry, type StatusOwners } from './owners.ts';

const MAX_LOG_LINES = 50;
const RECENT_LOG_LINES = 5;

type WorkspaceIds = Record<'workspace_id' | 'workspace_ref', string>;

/** Makes handlers that act on one workspace, and answer with its ids. */
function handlersOn(
  locate: (find: Finder, target: Target) => Spot,
): <Params extends Target, Result>(
  act: (workspace: Workspace, params: Params, core: Core) => Result,
) => (context: Context, params: Params) => Result & WorkspaceIds {
  return (act) =>
    ({ core, find }, params) => {
      const { workspace } = locate(find, params);
      return { ...pairOf('workspace', workspace), ...act(workspace, params, core) };
    };
}

const onRow = handlersOn((find, target) => find.surface(target));
const onNamedRow = handlersOn(findReported);

const described = <Entry extends Ranked>({ updatedAt, ...entry }: Entry): Omit<Entry, 'updatedAt'> => entry;

export const statusHandlers = (owners: StatusOwners) =>
  ({
    'workspace.set_status': onNamedRow(({ sidebar }, params) => {
      const { key, value, icon = null, url = null, pid } = params;
      const color = toHexColor(params.color ?? '') ?? null;
      const format = params.format === 'plain' ? 'plain' : 'markdown';
      putEntry(sidebar.statuses, { ...rank(key, params.priority), value, icon, color, url, format });
      if (pid) owners.tie(sidebar, key, pid);
      return { key, value };
    }),

    'workspace.clear_status': onNamedRow(({ sidebar }, { key }) => {
      clearStatus(sidebar, key);
      return { key };
    }),

    'workspace.list_status': onRow(({ sidebar: { statuses } }, params) => {
      const { items, nextOffset } = pageOf(statuses, params);
      return { entries: items.map(described), nextOffset };
    }),

    'workspace.set_agent_pid': onNamedRow(({ sidebar }, { key, pid }) => {
      owners.tie(sidebar, key, pid);
      return { key, pid };
    }),

    'workspace.clear_agent_pid': onNamedRow(({ sidebar: { pids } }, { key }) => {
      removeEntry(pids, key);
      return { key };
    }),

    'workspace.log': onNamedRow(({ sidebar: { log } }, { message, level, source = null }) => {
      if (log.push({ message, level, source, timestamp: Date.now() / 1000 }) > MAX_LOG_LINES) log.shift();
      return { message, level, source };
    }),

    'workspace.list_log': onRow(({ sidebar: { log } }, params) => {
      const { items, nextOffset } = pageOf(log.toReversed(), params);
      return { entries: items.reverse(), nextOffset };
    }),

    'workspace.clear_log': onNamedRow(({ sidebar }) => {
      sidebar.log = [];
      return {};
    }),

    'workspace.set_progress': onNamedRow(({ sidebar }, { value, label = null }) => {
      sidebar.progress = { value: clamp(value, 0, 1), label };
      return sidebar.progress;
    }),

    'workspace.clear_progress': onNamedRow((workspace) => {
      workspace.sidebar.progress = null;
      for (const { reports } of surfacesOf(workspace)) reports.progress = null;
      return {};
    }),

    'workspace.report_meta_block': onNamedRow(({ sidebar: { blocks } }, { key, markdown, priority }) => {
      const block = { ...rank(key, priority), markdown: markdown.replaceAll('\\n', '\n').replaceAll('\\t', '\t') };
      putEntry(blocks, block);
      return described(block);
    }),

    'workspace.clear_meta_block': onRow(({ sidebar: { blocks } }, { key }) => ({
      key,
      found: removeEntry(blocks, key),
    })),

    'workspace.list_meta_blocks': onRow(({ sidebar: { blocks } }, params) => {
      const { items, nextOffset } = pageOf(blocks, params);
      return { blocks: items.map(described), nextOffset };
    }),

    'workspace.reset_sidebar': onRow((workspace) => {
      workspace.sidebar = emptySidebar();
      for (const surface of surfacesOf(workspace)) withdrawReports(surface);
      return {};
    }),

    'workspace.sidebar_state': onRow((workspace, _, core) => {
      core.hooks.emit('reportsRead');
      const { statuses, blocks, log } = workspace.sidebar;
      const focused = focusedSurface(workspace);
      const cwd = core.terminals.directoryOf(focused);
      const progress = progressOf(workspace);
      return {
        color: workspace.color,
        cwd,
        focused_cwd: cwd,
        ...pairOf('focused_surface', focused),
        git_branch: firstIn(workspace, branchOf),
        pull_request: firstIn(workspace, pullRequestOf),
        ports: portsOf(surfacesOf(workspace)),
        progress: progress && { value: progress.value ?? 0, label: progress.label },
        status_entries: statuses.map(described),
        metadata_blocks: blocks.map(described),
        log_count: log.length,
        recent_log_entries: log.slice(-RECENT_LOG_LINES),
      };
    }),

    'workspace.nest': ({ find }, params) => {
      const at = find.workspace(params);
      const parent = find.workspace({ workspace_id: params.parent_workspace_id });
      return { ...workspaceIds(at), ...pairOf('parent_workspace', parent.workspace), index: nest(at, parent) };
    },

    'workspace.unnest': ({ find }, target) => {
      const at = find.workspace(target);
      return { ...workspaceIds(at), index: unnest(at) };
    },

    'workspace.fold': ({ find }, params) => {
      const at = find.workspace(params);
      at.workspace.folded = params.folded ?? !at.workspace.folded;
      return { ...workspaceIds(at), folded: at.workspace.folded };
    },
  }) satisfies Handlers;
