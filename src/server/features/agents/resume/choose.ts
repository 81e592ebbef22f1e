import { realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { agentOf, type KnownAgent, type Provider, providerOf } from '../../../../agents/index.ts';
import { isUsable } from '../../../../base/files/executables.ts';
import { ProgramaError } from '../../../../protocol/errors.ts';
import { sessionId } from '../../../../protocol/methods/resume.ts';
import type { Core } from '../../../core/core.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import { resumeCommand } from './command.ts';
import type { EndedSession, SessionsFile } from './sessions-file.ts';

export interface Resumption {
  provider: Provider;
  session_id: string | null;
  command: string;
}

/** Undefined unless a shell could go there. */
function realDirectory(path: string | null | undefined): string | undefined {
  return path && isAbsolute(path) && isUsable(path, 'isDirectory') ? realpathSync(path) : undefined;
}

/** For a shell in the directory `from`. It goes to the session's own first, if that is another and is still there. */
export function commandFrom(
  from: string,
  agent: KnownAgent,
  id: string | null,
  { cwd, flags }: Partial<EndedSession> = {},
): string {
  const isElsewhere = cwd && ![realDirectory(from), undefined].includes(realDirectory(cwd));
  return resumeCommand(agent, id, flags, isElsewhere ? cwd : undefined);
}

/** The session that was asked for, else the newest that ended in this terminal, else the newest in its directory. */
export function chooseSession(
  { terminals }: Core,
  endedSessions: SessionsFile,
  { surface }: Terminal,
  wanted: { id?: string; provider?: Provider },
): Resumption {
  const directory = terminals.directoryOf(surface);
  const here = realDirectory(directory);
  const running = new Set([...terminals.all()].map((each) => each.surface.agent.session?.id));
  const entries = endedSessions.list().filter((entry) => {
    const provider = providerOf(entry.provider);
    return provider && provider === (wanted.provider ?? provider) && sessionId.safeParse(entry.sessionId).success;
  });
  const isFreeAndHere = ({ cwd, sessionId: id }: EndedSession): boolean =>
    !!here && !running.has(id) && realDirectory(cwd) === here;
  const entry = wanted.id
    ? entries.find((each) => each.sessionId === wanted.id)
    : (entries.find(({ surfaceId }) => surfaceId === surface.id) ?? entries.find(isFreeAndHere));

  const agent = agentOf(entry?.provider ?? wanted.provider);
  const id = entry?.sessionId ?? wanted.id ?? null;
  // Only hooks tell of ids.
  if (!agent || (!id && agent.hooks)) {
    const message = wanted.id
      ? `session ${wanted.id} is not recorded, so its provider must be given`
      : `no ${wanted.provider ?? 'agent'} session has ended in ${surface.ref} or its directory in the last 7 days`;
    throw new ProgramaError('not_found', message, { surface_id: surface.id });
  }
  return { provider: agent.id, session_id: id, command: commandFrom(directory, agent, id, entry) };
}
