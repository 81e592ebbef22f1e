import { homedir } from 'node:os';
import { abbreviateHome } from '../../../base/paths.ts';
import { addWindow, newSurface, newWorkspace, windowName } from '../../model/create.ts';
import { insertWorkspace } from '../../model/insert.ts';
import { replaceModel } from '../../model/merge.ts';
import { removeSurface } from '../../model/remove.ts';
import { allSpots, isTerminal, type Spot, type State, type TerminalSurface } from '../../model/state.ts';
import { staysOpen } from '../../model/tmux.ts';
import type { Core } from '../core.ts';
import { loadBuffers } from '../saving/buffers-file.ts';
import { setAsideStates } from '../saving/pending-restore.ts';
import { trySetAside } from '../saving/replace.ts';
import { readState, type SavedState } from '../saving/state-file.ts';
import { StateFolder } from '../saving/state-folder.ts';
import { readTerminal, savedTerminalIds } from '../saving/terminal-file.ts';
import { DEFAULT_SIZE } from '../surfaces/open.ts';
import type { Terminal } from '../terminals/terminal.ts';
import type { HeldTerminal, ReceivedHandover } from './handover.ts';

/* Building a server from the saved state and the descriptors of the one before. No terminal is read yet. */

/** In a restart, the old server is still there, and can keep serving: so any fault is thrown, and nothing is moved. */
type Strictness = 'strict' | 'salvage';

function readOwnState(core: Core, folder: string, strictness: Strictness): SavedState | undefined {
  const { saved, unreadable } = readState(folder);
  const [fault] = unreadable;
  if (strictness === 'strict' && (fault || !saved)) throw new Error(`the saved state ${fault?.reason ?? 'is missing'}`);
  setAsideStates(core, unreadable, saved ? 'The last good one is used.' : 'The programs are in new workspaces.');
  return saved;
}

/** For a program that the saved state does not know, as when the disk was full. */
function giveAPlace(state: State, { surfaceId, pid }: HeldTerminal): void {
  const surface = { ...newSurface(state, {}, { command: `pid ${pid}`, directory: homedir() }), id: surfaceId };
  const workspace = newWorkspace(state, surface);
  const [window] = state.windows;
  if (window) insertWorkspace(window, workspace, 'end');
  else addWindow(state, windowName(state, undefined), DEFAULT_SIZE, workspace);
}

/** Returns what to tell the person, if text is missing. */
function loadTerminal(core: Core, terminal: Terminal, strictness: Strictness): string | undefined {
  const { folder } = core.saver;
  const { id, ref } = terminal.surface;
  const read = folder && readTerminal(folder.path, id, core.settings.values['terminal.scrollbackLines']);
  if (strictness === 'strict' && (!read || read.hasLoss)) throw new Error(`the saved ${ref} cannot be read`);
  if (!read) return `The file of ${ref} is missing.`;
  if (read.record) terminal.load(read.record);
  folder.inherit(id, read);
  if (!read.hasLoss) return undefined;
  if (!read.fault) return `The files of ${ref} are cut short.`;
  return `The file of ${ref} is cut short or damaged, and is kept as ${abbreviateHome(trySetAside(read.path))}.`;
}

export function adopt(core: Core, { snapshotId, terminals: held }: ReceivedHandover, strictness: Strictness): void {
  const { state, saver, clients } = core;
  const saved = snapshotId ? readOwnState(core, saver.snapshots.folderOf(snapshotId), strictness) : undefined;
  if (snapshotId) saver.folder = new StateFolder(saver.snapshots, snapshotId, saved?.createdAt);
  if (saved && saver.folder) {
    const { content } = saved;
    replaceModel(state, content.state);
    Object.assign(clients, { preferences: content.preferences ?? {}, host: content.host ?? clients.host });
    core.sshAgent.pointAt(content.sshAgent);
    saver.loadKept(content);
    loadBuffers(core, saver.folder.path);
    // So that the files of terminals which have closed are deleted.
    for (const id of savedTerminalIds(saver.folder.path)) saver.folder.inherit(id);
  }

  const byId = new Map(held.map((each) => [each.surfaceId, each]));
  const knownIds = new Set(allSpots(state).map(({ surface }) => surface.id));
  for (const each of held) if (!knownIds.has(each.surfaceId)) giveAPlace(state, each);
  for (const spot of allSpots(state)) {
    const { surface } = spot;
    if (!isTerminal(surface)) continue;
    if (byId.has(surface.id)) surface.exitCode = null;
    // Release 0.2.0 stored -1 for this.
    else if (surface.exitCode === null || surface.exitCode === -1) surface.exitCode = 'unknown';
    if (!staysOpen(state, spot)) removeSurface(state, spot);
  }
  core.find.forget();
  core.hooks.emit('loaded');
  const losses: string[] = [];
  for (const spot of allSpots(state).filter((each): each is Spot<TerminalSurface> => isTerminal(each.surface))) {
    const terminal = core.terminals.create(spot);
    const loss = loadTerminal(core, terminal, strictness);
    if (loss) losses.push(loss);
    const pty = byId.get(spot.surface.id);
    if (pty) terminal.adopt(pty);
  }
  if (losses.length > 0) core.notifier.announce('Some scrollback was lost', losses.join(' '));
}
