import { findExecutable } from '../../../base/files/executables.ts';
import type { ProviderLimits } from '../../../protocol/methods/usage.ts';
import { askReader } from './ask-reader.ts';
import { claudeLimits } from './claude-limits.ts';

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

export async function readLimits(only?: Provider): Promise<ProviderLimits[]> {
  const providers = only ? [only] : (Object.keys(readers) as Provider[]);
  return (await Promise.all(providers.map(readOne))).filter((limits) => limits !== undefined);
}
