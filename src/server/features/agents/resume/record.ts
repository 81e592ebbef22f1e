import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sessionId } from '../../../../protocol/methods/resume.ts';
import { dataFolder } from '../../../../protocol/paths.ts';
import type { Core } from '../../../core/core.ts';
import { type AgentSession, nowInSeconds } from '../../../model/agents.ts';
import { type EndedSession, SessionsFile } from './sessions-file.ts';

/** A session that ended before its first prompt left nothing to resume, so it must not displace one that did. */
function isEmpty({ hasTurn, transcriptPath }: AgentSession): boolean {
  return !hasTurn && !!transcriptPath && !existsSync(transcriptPath);
}

/** Undefined if there is nothing to resume. */
export function endedEntry(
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
export function recordEndedSessions({ agentEvents, find, log }: Core): SessionsFile {
  const file = new SessionsFile(join(dataFolder(), 'agent-last-sessions.json'), log);
  // A closed tab has left the model by the time that its session ends.
  const startedIn = new WeakMap<AgentSession, { workspaceId?: string; directory: string }>();
  agentEvents.on('sessionStarted', ({ terminal: { surface }, session }) =>
    startedIn.set(session, { workspaceId: find.spotOf(surface.id)?.workspace.id, directory: surface.directory }),
  );
  agentEvents.on('sessionEnded', ({ terminal: { surface }, session }) => {
    const start = startedIn.get(session);
    const workspaceId = find.spotOf(surface.id)?.workspace.id ?? start?.workspaceId;
    const entry = endedEntry(session, { surfaceId: surface.id, workspaceId, directory: start?.directory });
    if (entry) file.add(entry);
  });
  return file;
}
