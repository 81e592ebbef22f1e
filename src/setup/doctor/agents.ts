import { dirname } from 'node:path';
import type { IntegrationStatus } from '../../cli/commands/integrations.ts';
import { AGENTS } from '../../protocol/agents.ts';
import { findExecutable, isWrapperFolder } from '../../protocol/files/executables.ts';
import { parseObject } from '../../protocol/files/jsonc.ts';
import { MAX_AGENT_SETTINGS_BYTES, readTextFile } from '../../protocol/files/text-file.ts';
import { memberOf } from '../integrations/json-edit.ts';
import { listIntegrations } from '../integrations/status.ts';
import { type Check, type Finding, ok, warning } from './check.ts';

function disablesHooks(settingsFile: string): boolean {
  const root = parseObject(readTextFile(settingsFile, MAX_AGENT_SETTINGS_BYTES)?.text ?? '');
  return memberOf(root, 'disableAllHooks')?.value === true;
}

/** Only a pane's PATH can show it. */
function bypassesWrapper(env: NodeJS.ProcessEnv): boolean {
  return !!env.PROGRAMA_SURFACE_ID && !isWrapperFolder(dirname(findExecutable('claude', env.PATH ?? '', '/') ?? ''));
}

function findingFor({ agent, status, paths, program, error }: IntegrationStatus, env: NodeJS.ProcessEnv): Finding {
  const { name } = AGENTS[agent];
  const [path = ''] = paths;
  const install = `programa integration install ${agent}`;
  if (error) return warning(error, `Put that right, then run ${install}`);
  if (status === 'not_installed') return warning(`${name} has no hooks, so its state is less exact`, `Run ${install}`);
  if (status === 'outdated') return warning(`${name} has hooks that are missing or out of date`, `Run ${install}`);
  if (agent === 'claude' && disablesHooks(path)) {
    return warning(`${path} has disableAllHooks, which silences ours too`, 'Remove that setting');
  }
  if (status === 'installed') return ok(`${name}: ${path}${agent === 'codex' ? ', once trusted in its /hooks' : ''}`);
  return bypassesWrapper(env)
    ? warning(`${program} comes before programa's wrapper on this pane's PATH`, `Run ${install}`)
    : ok(`${name}: by the claude wrapper in panes`);
}

export const agents: Check = {
  id: 'agents',
  run({ env }) {
    const inUse = listIntegrations().filter(({ program, status }) => program || /^(installed|outdated)$/.test(status));
    return inUse.length ? inUse.map((each) => findingFor(each, env)) : ok('no agent with hooks is on PATH');
  },
};
