import { HOOK_AGENTS, type HookAgent } from '../../agents/index.ts';
import { findExecutable, isWrapperFolder } from '../../base/files/executables.ts';
import type { IntegrationStatus } from '../../cli/commands/integrations.ts';
import { messageOf } from '../../protocol/errors.ts';
import { isWrapped } from '../../protocol/settings.ts';
import { readSettings } from '../read-settings.ts';
import { isNeeded, planChanges } from './changes.ts';
import { targetsOf } from './targets.ts';

function programOf(agent: HookAgent): string | null {
  const folders = (process.env.PATH ?? '').split(':').filter((folder) => !isWrapperFolder(folder));
  return findExecutable(agent.command, folders.join(':'), '/') ?? null;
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
  const isAutomatic = agent.wrapper && !agent.wrapper.needsInstall && isWrapped(agent, readSettings().values);
  return { status: isAutomatic ? 'automatic' : 'not_installed', error: null };
}

/** It reads the files that an install would change, and runs no agent. */
export function listIntegrations(): IntegrationStatus[] {
  return HOOK_AGENTS.map((agent) => ({
    agent: agent.id,
    ...statusOf(agent),
    paths: targetsOf(agent).map(({ path }) => path),
    program: programOf(agent),
  }));
}
