import type { ResultOf } from '../../../protocol/methods/index.ts';
import { workspaceIds } from '../../core/results/ids.ts';
import { type InWorkspace, isTerminal, surfacesOf, workspaceTitle } from '../../model/state.ts';
import { publicState } from '../agents/claims.ts';
import type { EndedSession } from '../agents/resume/sessions-file.ts';
import { askReader } from './ask-reader.ts';
import { sumOf } from './tokens.ts';
import type { TranscriptRef } from './transcripts.ts';

type Report = ResultOf<'usage.tokens'>;

const READ_TIMEOUT_MS = 120_000;

interface Session extends TranscriptRef {
  workspaceId: string | null | undefined;
  state: Report['workspaces'][number]['sessions'][number]['state'];
}

/** Each once: where it runs, or else where it last ended. */
function sessionsIn(places: InWorkspace[], ended: EndedSession[]): Session[] {
  const running = places.flatMap(({ workspace }) =>
    surfacesOf(workspace)
      .filter(isTerminal)
      .flatMap(({ agent: { session, status } }): Session[] => {
        if (!session?.id || !session.provider) return [];
        const { provider, id, transcriptPath: path } = session;
        return [{ provider, id, path, workspaceId: workspace.id, state: publicState(status?.state ?? 'idle') }];
      }),
  );
  const over = ended.map(({ provider, sessionId: id, transcriptPath, workspaceId }): Session => {
    return { provider, id, path: transcriptPath ?? null, workspaceId, state: 'ended' };
  });
  return [...running, ...over].filter(
    (session, index, all) =>
      all.findIndex(({ provider, id }) => provider === session.provider && id === session.id) === index,
  );
}

/** The tokens of the sessions in the `wanted` workspaces, out of `all`. */
export async function sessionTokens(
  { all, wanted }: { all: InWorkspace[]; wanted: InWorkspace[] },
  ended: EndedSession[],
  cancelSignal: AbortSignal,
): Promise<Report> {
  const ids = new Set<unknown>(wanted.map(({ workspace }) => workspace.id));
  const sessions = sessionsIn(all, ended).filter(({ workspaceId }) => ids.has(workspaceId));
  const options = { cancelSignal, timeout: READ_TIMEOUT_MS };
  const counts = sessions.length > 0 ? await askReader('countTokens', sessions, options) : [];
  const results = sessions.map(({ provider, id, workspaceId, state }, index) => ({
    workspaceId,
    session: { provider, session_id: id, state },
    count: counts[index] as (typeof counts)[number],
  }));
  const workspaces = wanted
    .map((at) => {
      const counted = results.flatMap(({ workspaceId, session, count }) =>
        workspaceId === at.workspace.id && 'tokens' in count ? [{ ...session, ...count }] : [],
      );
      const tokens = sumOf(counted.map((session) => session.tokens));
      return { ...workspaceIds(at), title: workspaceTitle(at.workspace), sessions: counted, tokens };
    })
    .filter((workspace) => workspace.sessions.length > 0);
  const skipped = results.flatMap(({ session, count }) => ('reason' in count ? [{ ...session, ...count }] : []));
  return { workspaces, tokens: sumOf(workspaces.map(({ tokens }) => tokens)), skipped };
}
