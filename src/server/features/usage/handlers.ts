import { findExecutable } from '../../../base/files/executables.ts';
import type { ProviderLimits } from '../../../protocol/methods/usage.ts';
import type { Handlers } from '../../core/socket/context.ts';
import { allWorkspaces } from '../../model/state.ts';
import type { Agents } from '../agents/agents.ts';
import { askReader } from './ask-reader.ts';
import { claudeLimits } from './claude-limits.ts';
import { sessionTokens } from './session-tokens.ts';

type Provider = ProviderLimits['provider'];

/** The Codex app on macOS has the command inside it. */
const CODEX_APP_FOLDERS = ['/Applications', '~/Applications'].map((folder) => `${folder}/Codex.app/Contents/Resources`);

async function codexLimits(): Promise<ProviderLimits | undefined> {
  const inApps = CODEX_APP_FOLDERS.map((folder) => `${folder}/codex`);
  const codex = ['codex', ...inApps].map((name) => findExecutable(name, process.env.PATH ?? '', '/')).find(Boolean);
  return codex ? askReader('openAiLimits', [codex]) : undefined;
}

const readers = { claude: claudeLimits, openai: codexLimits };
const underWay = new Map<Provider, Promise<ProviderLimits | undefined>>();

/** Callers who ask at the same time share one reading, so that they cannot pile up programs. */
function readOne(provider: Provider): Promise<ProviderLimits | undefined> {
  const reading = underWay.get(provider) ?? readers[provider]().finally(() => underWay.delete(provider));
  underWay.set(provider, reading);
  return reading;
}

async function readLimits(only?: Provider): Promise<ProviderLimits[]> {
  const providers = only ? [only] : (Object.keys(readers) as Provider[]);
  return (await Promise.all(providers.map(readOne))).filter((limits) => limits !== undefined);
}

export const usageHandlers = ({ endedSessions }: Agents) =>
  ({
    'usage.limits': async (_, { provider }) => ({ providers: await readLimits(provider) }),

    'usage.tokens': ({ state, find, signal }, target) => {
      const all = allWorkspaces(state);
      const inWindow = all.filter(({ window }) => !target.window_id || window === find.window(target));
      const wanted = target.workspace_id ? [find.workspace(target)] : inWindow;
      return sessionTokens({ all, wanted }, endedSessions.list(), signal);
    },
  }) satisfies Handlers;
