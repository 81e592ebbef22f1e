import { dirname } from 'node:path';
import { agentOf, type KnownAgent } from '../../agents/index.ts';
import { findExecutable, isWrapperFolder } from '../../base/files/executables.ts';
import { parseObject } from '../../base/files/jsonc.ts';
import { MAX_AGENT_SETTINGS_BYTES, readTextFile } from '../../base/files/text-file.ts';
import type { IntegrationStatus } from '../../cli/commands/integrations.ts';
import { SocketClient } from '../../client/client.ts';
import type { ResultOf } from '../../protocol/methods/index.ts';
import { memberOf } from '../integrations/json-edit.ts';
import { listIntegrations } from '../integrations/status.ts';
import { type Check, type Finding, ok, PATIENCE_MS, warning } from './check.ts';

type Reports = ResultOf<'hook.status'>;

function disablesHooks(settingsFile: string): boolean {
  const root = parseObject(readTextFile(settingsFile, MAX_AGENT_SETTINGS_BYTES)?.text ?? '');
  return memberOf(root, 'disableAllHooks')?.value === true;
}

/** Only a pane's PATH can show it. */
function bypassesWrapper({ command, wrapper }: KnownAgent, env: NodeJS.ProcessEnv): boolean {
  const found = findExecutable(command, env.PATH ?? '', '/');
  return !!wrapper && !!env.PROGRAMA_SURFACE_ID && !!found && !isWrapperFolder(dirname(found));
}

/** Files in the right place prove nothing: an agent may skip hooks, or run them outside the pane. */
async function reportsSoFar(socketPath: string): Promise<Reports> {
  const client = await SocketClient.connect(socketPath).catch(() => undefined);
  const timer = setTimeout(() => client?.close(), PATIENCE_MS);
  // The server's own check says why it does not answer.
  const reports = await client?.call('hook.status').catch(() => undefined);
  clearTimeout(timer);
  client?.close();
  return reports ?? { heard: [], missed: [] };
}

function findingFor(integration: IntegrationStatus, { heard, missed }: Reports, env: NodeJS.ProcessEnv): Finding {
  const { status, paths, program, error } = integration;
  const agent = agentOf(integration.agent) as KnownAgent;
  const { id, name, command } = agent;
  const [path = ''] = paths;
  const install = `programa integration install ${id}`;
  if (error) return warning(error, `Put that right, then run ${install}`);
  if (status === 'not_installed') return warning(`${name} has no hooks, so it gets no checkpoints`, `Run ${install}`);
  if (status === 'outdated') return warning(`${name} has hooks that are missing or out of date`, `Run ${install}`);
  if (path.endsWith('settings.json') && disablesHooks(path)) {
    return warning(`${path} has disableAllHooks, which silences ours too`, 'Remove that setting');
  }
  if (status === 'automatic' && bypassesWrapper(agent, env)) {
    return warning(`${program} comes before programa's wrapper on this pane's PATH`, `Run ${install}`);
  }
  const turn = missed.find(({ provider }) => provider === id);
  if (turn) {
    return warning(
      `${name} ran a turn in ${turn.surface_ref}, and ${turn.reason ? `its report was ignored: ${turn.reason}` : 'no report arrived'}`,
      `Start it as plain ${command}, with no alias or path, and let it run its hooks`,
    );
  }
  const how = status === 'installed' ? path : `the ${command} wrapper in panes`;
  return heard.includes(id)
    ? ok(`${name}: its reports arrive, through ${how}`)
    : warning(
        `${name} is set up through ${how}, but has not reported yet`,
        'Give it a prompt in a pane, and ask again',
      );
}

export const agents: Check = {
  id: 'agents',
  async run({ env, socket }) {
    const inUse = listIntegrations().filter(({ program, status }) => program || /^(installed|outdated)$/.test(status));
    if (inUse.length === 0) return ok('no agent with hooks is on PATH');
    const reports = await reportsSoFar(socket.path);
    return inUse.map((each) => findingFor(each, reports, env));
  },
};
