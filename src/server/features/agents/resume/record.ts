import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { agentOf } from '../../../../agents/index.ts';
import { sessionId } from '../../../../protocol/methods/resume.ts';
import { dataFolder } from '../../../../protocol/paths.ts';
import type { Core } from '../../../core/core.ts';
import { typeFirstCommand } from '../../../core/surfaces/open.ts';
import { type AgentSession, noAgent } from '../../../model/agents.ts';
import { newToken } from '../../../model/create.ts';
import { allSpots, type Surface } from '../../../model/state.ts';
import { nowInSeconds } from '../claims.ts';
import type { AgentEvents } from '../events.ts';
import { commandFrom } from './choose.ts';
import { type EndedSession, SessionsFile } from './sessions-file.ts';

/** A session that ended before its first prompt left nothing to resume, so it must not displace one that did. */
function isEmpty({ hasTurn, transcriptPath }: AgentSession): boolean {
  return !hasTurn && !!transcriptPath && !existsSync(transcriptPath);
}

/** Undefined if there is nothing to resume. */
function endedEntry(
  session: AgentSession,
  { surfaceId, workspaceId, directory }: { surfaceId: string; workspaceId?: string; directory?: string },
): EndedSession | undefined {
  const id = sessionId.safeParse(session.id).data;
  if (!id || !session.provider || isEmpty(session)) return undefined;
  return {
    provider: session.provider,
    sessionId: id,
    cwd: session.cwd ?? directory,
    workspaceId,
    surfaceId,
    endedAt: nowInSeconds(),
    transcriptPath: session.transcriptPath ?? undefined,
    flags: session.flags?.length ? session.flags : undefined,
  };
}

/** Puts each session that ends from now on into the file that it returns. */
export function recordEndedSessions(core: Core, events: AgentEvents): SessionsFile {
  const { find, log } = core;
  const file = new SessionsFile(join(dataFolder(), 'agent-last-sessions.json'), log);
  // A closed tab has left the model by the time that its session ends.
  const startedIn = new WeakMap<AgentSession, { workspaceId?: string; directory: string }>();
  events.on('sessionStarted', ({ terminal: { surface }, session }) =>
    startedIn.set(session, { workspaceId: find.spotOf(surface.id)?.workspace.id, directory: surface.directory }),
  );
  events.on('sessionEnded', ({ terminal: { surface }, session }) => {
    const start = startedIn.get(session);
    const workspaceId = find.spotOf(surface.id)?.workspace.id ?? start?.workspaceId;
    const entry = endedEntry(session, { surfaceId: surface.id, workspaceId, directory: start?.directory });
    if (entry) file.add(entry);
  });
  core.beforeExit(() => file.saved());
  recordRestoredSessions(core, file);
  return file;
}

/** The sessions in saved windows ended with their server. They are resumed only if the settings ask for that. */
function recordRestoredSessions(core: Core, file: SessionsFile): void {
  const sessions = new WeakMap<Surface, AgentSession | null>();
  core.hooks.on('restoring', (model) => {
    for (const { surface } of allSpots(model)) {
      sessions.set(surface, surface.agent.session);
      surface.agent = noAgent(newToken());
    }
  });
  core.hooks.on('restored', ({ surface, workspace }) => {
    const session = sessions.get(surface);
    const entry =
      session &&
      endedEntry(session, { surfaceId: surface.id, workspaceId: workspace.id, directory: surface.directory });
    if (!entry) return;
    file.add(entry);
    const agent = agentOf(entry.provider);
    if (!agent || !core.settings.values['app.autoResumeAgents'] || surface.exitCode !== null) return;
    void typeFirstCommand(core, surface, commandFrom(surface.directory, agent, entry.sessionId, entry));
  });
}
