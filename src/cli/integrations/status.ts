import { messageOf } from '../../protocol/errors.ts';
import { findExecutable, isWrapperFolder } from '../../protocol/executables.ts';
import { parseObject } from '../../protocol/jsonc.ts';
import { settingsPath } from '../../protocol/paths.ts';
import { readTextFile } from '../../protocol/text-file.ts';
import { HOOK_AGENTS, type HookAgent } from '../hooks/agents.ts';
import { isNeeded, planChanges } from './changes.ts';
import { memberOf } from './json-edit.ts';
import { targetsOf } from './targets.ts';

export interface IntegrationStatus {
  agent: HookAgent;
  /** `automatic` is Claude Code with no hooks installed, which the wrapper serves. `outdated` is partly installed too. */
  status: 'installed' | 'outdated' | 'not_installed' | 'automatic' | 'unreadable';
  paths: string[];
  /** The agent's program, if it is on PATH. */
  program: string | null;
  /** With `unreadable`. */
  error: string | null;
}

function programOf(agent: HookAgent): string | null {
  const folders = (process.env.PATH ?? '').split(':').filter((folder) => !isWrapperFolder(folder));
  return findExecutable(agent === 'cursor' ? 'cursor-agent' : agent, folders.join(':'), '/') ?? null;
}

function isWrapperOn(): boolean {
  try {
    const root = parseObject(readTextFile(settingsPath())?.text ?? '');
    const nested = memberOf(memberOf(root, 'automation'), 'claudeCodeIntegration');
    return (nested ?? memberOf(root, 'automation.claudeCodeIntegration'))?.value !== false;
  } catch {
    // The server falls back on the default too.
    return true;
  }
}

function statusOf(agent: HookAgent): Pick<IntegrationStatus, 'status' | 'error'> {
  try {
    const changes = planChanges(agent, 'install');
    if (changes.some(({ wasPresent }) => wasPresent)) {
      return { status: changes.some(isNeeded) ? 'outdated' : 'installed', error: null };
    }
  } catch (error) {
    return { status: 'unreadable', error: messageOf(error) };
  }
  return { status: agent === 'claude' && isWrapperOn() ? 'automatic' : 'not_installed', error: null };
}

/** It reads the files that an install would change, and runs no agent. */
export function listIntegrations(): IntegrationStatus[] {
  return HOOK_AGENTS.map((agent) => ({
    agent,
    ...statusOf(agent),
    paths: targetsOf(agent).map(({ path }) => path),
    program: programOf(agent),
  }));
}
