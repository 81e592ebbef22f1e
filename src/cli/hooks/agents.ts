import { type Provider, providerOf } from '../../protocol/agents.ts';

/** Aider has no hooks. */
export type HookAgent = Exclude<Provider, 'aider'>;

export const HOOK_AGENTS: readonly HookAgent[] = ['claude', 'codex', 'gemini', 'copilot', 'cursor', 'opencode'];

/** From any of its spellings. */
export function hookAgentOf(name: string | undefined): HookAgent | undefined {
  const provider = providerOf(name);
  return HOOK_AGENTS.find((agent) => agent === provider);
}
