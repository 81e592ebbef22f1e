import { providerOf } from '../../protocol/agents.ts';
import { messageOf, ProgramaError } from '../../protocol/errors.ts';
import { abbreviateHome } from '../../protocol/paths.ts';
import { safeText } from '../../vt/safe-text.ts';
import { textOnly } from '../../vt/saved-state.ts';
import { type AgentSession, noAgent } from '../model/agents.ts';
import { newToken } from '../model/create.ts';
import { addWindows, replaceModel } from '../model/merge.ts';
import { emptyReports } from '../model/reports.ts';
import { allSpots, allWorkspaces, isTerminal, type Spot, type State, type TerminalSurface } from '../model/state.ts';
import { commandFrom } from '../resume/choose.ts';
import { endedEntry } from '../resume/record.ts';
import type { Server } from '../server.ts';
import { typeFirstCommand } from '../shell/first-command.ts';
import { clearStatus } from '../sidebar/entries.ts';
import { resolveProgram } from '../terminals/program.ts';
import type { Terminal } from '../terminals/terminal.ts';
import { readBuffers } from './buffers-file.ts';
import type { SavedState } from './state-file.ts';
import { readTerminal } from './terminal-file.ts';

/* Bringing saved work back in new shells. Nothing that ran is started again, unless the settings ask for agents. */

const MAX_SHOWN_COMMAND = 200;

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

/** Returns the path of its file, if that could not be read to the end. */
function loadText(terminal: Terminal, folder: string, savedId: string): string | undefined {
  const { record, fault, path } = readTerminal(folder, savedId) ?? {};
  if (record) {
    terminal.vt.load(textOnly(record.vt));
    terminal.shell.log.records = record.commands;
    if (terminal.vt.marks.cursorLine) terminal.vt.write('\r\n');
  }
  return fault && path;
}

function rememberSession(server: Server, { surface, workspace }: Spot<TerminalSurface>, session: AgentSession): void {
  const entry = endedEntry(session, { surfaceId: surface.id, workspaceId: workspace.id, directory: surface.directory });
  if (!entry) return;
  server.endedSessions.add(entry);
  const provider = providerOf(entry.provider);
  if (!provider || !server.settings.values['app.autoResumeAgents'] || surface.exitCode !== null) return;
  void typeFirstCommand(server, surface, commandFrom(surface.directory, provider, entry.sessionId, entry.cwd));
}

function startShell(server: Server, spot: Spot<TerminalSurface>, terminal: Terminal): void {
  const { surface } = spot;
  Object.assign(surface, { exitCode: null, programTitle: null });
  try {
    const program = resolveProgram(
      { cwd: surface.directory, env: surface.launch.env },
      undefined,
      server.settings.values,
    );
    server.terminals.start(spot, program);
    Object.assign(surface, { command: program.command, directory: program.directory });
  } catch (error) {
    surface.exitCode = 1;
    terminal.showWarning(messageOf(error));
  }
}

/** Drops what described programs that have ended. Returns the agent session that each terminal ran. */
function forgetPrograms(model: State): Map<string, AgentSession | null> {
  for (const {
    workspace: { sidebar },
  } of allWorkspaces(model)) {
    for (const { key } of [...sidebar.pids]) clearStatus(sidebar, key);
    sidebar.progress = null;
  }
  const sessions = new Map(allSpots(model).map(({ surface }) => [surface.id, surface.agent.session]));
  for (const { surface } of allSpots(model))
    Object.assign(surface, { reports: emptyReports(), agent: noAgent(newToken()) });
  return sessions;
}

export function restore(server: Server, folder: string, saved: SavedState): Counts {
  const { state, terminals, reviews, find } = server;
  const { content } = saved;
  if (content.state.windows.length === 0) throw new ProgramaError('not_found', 'the snapshot has no windows');
  let added = state;
  let newIds = new Map<string, string>();
  if (state.lastRefs.surface === 0) {
    replaceModel(state, { ...content.state, helpers: [] });
    server.clients.preferences = content.preferences ?? server.clients.preferences;
    server.checkpoints.load(content.checkpoints ?? []);
    if (server.buffers.all().length === 0) server.buffers.load(readBuffers(folder));
  } else {
    ({ added, newIds } = addWindows(state, content.state));
  }
  find.forget();
  const savedIds = new Map([...newIds].map(([savedId, id]) => [id, savedId]));
  const sessions = forgetPrograms(added);
  const damaged: string[] = [];
  for (const { surface, ...place } of allSpots(added)) {
    if (surface.type === 'review') reviews.of(surface);
    if (!isTerminal(surface)) continue;
    const spot = { ...place, surface };
    const terminal = terminals.create(spot);
    const path = loadText(terminal, folder, savedIds.get(surface.id) ?? surface.id);
    if (path) damaged.push(abbreviateHome(path));
    const line = divider(terminal, saved);
    terminal.shell.endLostCommand();
    terminal.feed.write(line);
    terminals.fit(spot);
    startShell(server, spot, terminal);
    const session = sessions.get(surface.id);
    if (session) rememberSession(server, spot, session);
  }
  if (damaged.length > 0) {
    server.notifier.announce('Some scrollback was not restored', `Cut short or unreadable: ${damaged.join(', ')}`);
  }
  return countsOf(added);
}
