import { abbreviateHome } from '../../../base/paths.ts';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { textOnly } from '../../../vt/saved-state.ts';
import { moveSurface, moveToOwnPane } from '../../model/insert.ts';
import { addWindows, replaceModel } from '../../model/merge.ts';
import { emptyReports } from '../../model/reports.ts';
import {
  allSpots,
  allWorkspaces,
  focusedPane,
  focusedSurface,
  isTerminal,
  type Spot,
  type State,
  selectedWorkspace,
  type TerminalSurface,
  type Window,
} from '../../model/state.ts';
import { resolveProgram } from '../terminals/program.ts';
import type { Terminal } from '../terminals/terminal.ts';
import { loadBuffers } from './buffers-file.ts';
import type { Saver, SaverSources } from './saver.ts';
import { kindOf } from './snapshots.ts';
import type { SavedState } from './state-file.ts';
import { readTerminal, terminalPath } from './terminal-file.ts';

/* Bringing saved work back in new shells.  Nothing that ran is started again here. */

const MAX_SHOWN_COMMAND = 200;

export type RestoreSources = SaverSources & { saver: Saver };

export interface Counts {
  windows: number;
  workspaces: number;
  panels: number;
}

export function countsOf(state: State): Counts {
  return { windows: state.windows.length, workspaces: allWorkspaces(state).length, panels: allSpots(state).length };
}

/** The line between the old text and the new shell. It names what was running. */
function divider({ surface, shell }: Terminal, { savedAt }: SavedState): string {
  const last = shell.log.records.at(-1);
  const { argv, command } = surface.launch;
  const ran = (last?.endedAt === null && last.command) || command || argv?.join(' ');
  const offsetMs = new Date(savedAt).getTimezoneOffset() * 60_000;
  const time = new Date(savedAt - offsetMs).toISOString().slice(0, 16).replace('T', ' ');
  const note = ran ? `. Not run again: ${safeText(ran.replace(/\s+/g, ' ').slice(0, MAX_SHOWN_COMMAND))}` : '';
  return `\x1b[2m[Restored from ${time}${note}]\x1b[m\r\n`;
}

/** Returns the path of its file, if some of its text is missing. */
function loadText(terminal: Terminal, folder: string, savedId: string, historyLimit: number): string | undefined {
  const { record, hasLoss, path } = readTerminal(folder, savedId, historyLimit) ?? {};
  if (record) {
    terminal.vt.load(textOnly(record.vt));
    terminal.shell.log.records = record.commands;
    if (terminal.vt.marks.cursorLine) terminal.vt.write('\r\n');
  }
  return hasLoss ? path : undefined;
}

function startShell(core: RestoreSources, spot: Spot<TerminalSurface>, terminal: Terminal): void {
  const { surface } = spot;
  Object.assign(surface, { exitCode: null, programTitle: null });
  try {
    const program = resolveProgram(
      { cwd: surface.directory, env: surface.launch.env },
      undefined,
      core.settings.values,
    );
    core.terminals.start(spot, program);
    Object.assign(surface, { command: program.command, directory: program.directory });
  } catch (error) {
    surface.exitCode = 1;
    terminal.showWarning(messageOf(error));
  }
}

/** Takes a restored tab to the workspace that it was closed in, if that is still open. */
function returnTab({ state, settings }: RestoreSources, spot: Spot, savedIds: Map<string, string>): Spot {
  const home = allWorkspaces(state).find(({ workspace }) => workspace.id === savedIds.get(spot.workspace.id));
  if (!home) return spot;
  const pane = home.workspace.panes.find(({ id }) => id === savedIds.get(spot.pane.id));
  const at = { ...home, pane: pane ?? focusedPane(home.workspace) };
  const split = pane ? undefined : moveToOwnPane(state, spot, at, settings.values['panes.max']);
  return split ?? moveSurface(state, spot, at);
}

interface Origin {
  folder: string;
  saved: SavedState;
  /** By new id, for what had to be given one. */
  savedIds: Map<string, string>;
}

function* fillTerminals(core: RestoreSources, spots: Spot[], { folder, saved, savedIds }: Origin): Generator<void> {
  const historyLimit = core.settings.values['terminal.scrollbackLines'];
  const damaged: string[] = [];
  for (const { surface } of spots) {
    // It may have been moved while it waited.
    const place = core.find.spotOf(surface.id);
    if (!place || !isTerminal(surface)) continue;
    const spot = { ...place, surface };
    const terminal = core.terminals.of(surface);
    const savedId = savedIds.get(surface.id) ?? surface.id;
    try {
      const path = loadText(terminal, folder, savedId, historyLimit);
      if (path) damaged.push(path);
    } catch (error) {
      core.log.error('restore', error);
      damaged.push(terminalPath(folder, savedId));
    }
    const line = divider(terminal, saved);
    terminal.shell.endLostCommand();
    terminal.feed.write(line);
    core.terminals.fit(spot);
    startShell(core, spot, terminal);
    core.hooks.emit('restored', spot);
    yield;
  }
  if (damaged.length > 0) {
    const paths = damaged.map((path) => abbreviateHome(path)).join(', ');
    core.notifier.announce('Some scrollback was not restored', `Cut short or unreadable: ${paths}`);
  }
}

export interface Restoring {
  counts: Counts;
  /** The one to show a person first. */
  surfaceId: string;
  /** Each gives one terminal its text and its shell, beginning with those in view. Until then it is blank. */
  steps: Generator<void>;
}

export function restore(core: RestoreSources, id: string, saved: SavedState): Restoring {
  const folder = core.saver.snapshots.folderOf(id);
  const before = countsOf(core.state);
  const { state, terminals, hooks, find } = core;
  const { content } = saved;
  if (content.state.windows.length === 0) throw new ProgramaError('not_found', 'the snapshot has no windows');
  let added = state;
  let newIds = new Map<string, string>();
  if (state.lastRefs.surface === 0) {
    replaceModel(state, { ...content.state, helpers: [] });
    core.clients.preferences = content.preferences ?? core.clients.preferences;
    core.saver.loadKept(content);
  } else {
    ({ added, newIds } = addWindows(state, content.state));
  }
  if (core.buffers.all().length === 0) loadBuffers(core, folder);
  const savedIds = new Map([...newIds].map(([savedId, newId]) => [newId, savedId]));
  hooks.emit('restoring', added);
  for (const { surface } of allSpots(added)) surface.reports = emptyReports();
  const surfaceId = focusedSurface(selectedWorkspace(added.windows[0] as Window)).id;
  const spots = allSpots(added).map((spot) => (kindOf(id) === 'tab' ? returnTab(core, spot, savedIds) : spot));
  find.forget();
  for (const { surface, ...place } of spots) {
    if (isTerminal(surface)) core.saver.noteRestored(terminals.create({ ...place, surface }));
  }
  hooks.emit('loaded');
  const { windows, workspaces } = countsOf(state);
  const counts = {
    windows: windows - before.windows,
    workspaces: workspaces - before.workspaces,
    panels: spots.length,
  };
  const shown = find.currentWindow && selectedWorkspace(find.currentWindow);
  const rank = ({ workspace, surface }: Spot): number =>
    workspace === shown ? 1 + Number(surface === focusedSurface(workspace)) : 0;
  const inOrder = spots.toSorted((a, b) => rank(b) - rank(a));
  return { counts, surfaceId, steps: fillTerminals(core, inOrder, { folder, saved, savedIds }) };
}
