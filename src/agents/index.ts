import { aider } from './aider.ts';
import { claude } from './claude-code.ts';
import { cline } from './cline.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot-cli.ts';
import { cursor } from './cursor-agent.ts';
import { gemini } from './gemini-cli.ts';
import { kilo } from './kilo.ts';
import type { Hooks } from './kit/agent.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';
import { qwen } from './qwen-code.ts';

/** The agents that we know by name. */
export const AGENTS = [claude, codex, gemini, opencode, copilot, qwen, pi, kilo, cline, cursor, aider] as const;

export type KnownAgent = (typeof AGENTS)[number];
export type Provider = KnownAgent['id'];

export type HookAgent = KnownAgent & { hooks: Hooks };

export const HOOK_AGENTS = AGENTS.filter((agent): agent is HookAgent => !!agent.hooks);
export const PROVIDERS: readonly Provider[] = AGENTS.map(({ id }) => id);

/** From either of its spellings, such as `claude` or `claude-code`. */
export function agentOf(name: string | null | undefined): KnownAgent | undefined {
  const wanted = name?.toLowerCase();
  return AGENTS.find(({ id, manifest }) => id === wanted || manifest.agent === wanted);
}

export const providerOf = (name: string | null | undefined): Provider | undefined => agentOf(name)?.id;

/** The manifest id for any name of an agent. */
export const manifestIdOf = (name: string): string => agentOf(name)?.manifest.agent ?? name;
