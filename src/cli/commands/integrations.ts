import { agentOf, HOOK_AGENTS, type HookAgent, type Provider } from '../../agents/index.ts';
import { packagePath } from '../../base/paths.ts';
import { loadBundle } from '../../base/runtime/bundles.ts';
import { type Command, defineCommand, type Family } from '../command.ts';
import { UsageError } from '../errors.ts';
import type * as Hook from '../hooks/main.ts';
import { type Output, printable } from '../output.ts';
import { offering, operand, required, text, toggle, valued } from '../params.ts';

const IDS = HOOK_AGENTS.map(({ id }) => id);
const NAMES = IDS.join(', ');

export type Direction = 'install' | 'uninstall';

export interface IntegrationStatus {
  agent: Provider;
  /** `automatic`: no hooks are installed, but a wrapper passes them. `outdated` may be partly installed. */
  status: 'installed' | 'outdated' | 'not_installed' | 'automatic' | 'unreadable';
  paths: string[];
  /** The agent's program, if it is on PATH. */
  program: string | null;
  /** With `unreadable`. */
  error: string | null;
}

interface Integrations {
  changeIntegration(agent: HookAgent, direction: Direction, yes: boolean, out: Output): Promise<void>;
  listIntegrations(): IntegrationStatus[];
}

async function loadIntegrations(): Promise<Integrations> {
  return (await loadBundle<{ integrations(): Promise<Integrations> }>('setup')).integrations();
}

function readAgent(word: string): HookAgent {
  const agent = HOOK_AGENTS.find((each) => each === agentOf(word));
  if (!agent) throw new UsageError(`there is no integration for '${word}'; choose from ${NAMES}`);
  return agent;
}

function changeCommand(direction: Direction, summary: string): Command {
  return defineCommand({
    name: `integration ${direction}`,
    summary,
    details: 'It shows the change as a diff, and asks before it writes. Your own entries stay as they are.',
    example: `integration ${direction} gemini`,
    params: {
      agent: required(operand(offering(IDS, valued('agent', NAMES, readAgent)))),
      yes: { ...toggle('Do not ask'), alias: 'y' },
    },
    async run({ agent, yes = false }, { out }) {
      await (await loadIntegrations()).changeIntegration(agent, direction, yes, out);
    },
  });
}

export const integrations: Family = {
  title: 'Agent integrations',
  commands: [
    changeCommand('install', "Add programa's hooks to an agent's settings"),
    changeCommand('uninstall', "Take programa's hooks out of an agent's settings"),
    defineCommand({
      name: 'integration list',
      summary: 'Show which agents report to programa',
      async run(_, { out }) {
        const integrations = (await loadIntegrations()).listIntegrations();
        const rows = integrations.map(({ agent, status, paths, error }) => {
          const place = status === 'automatic' ? `by the ${agent} wrapper in panes` : (error ?? paths.join(', '));
          return printable(`${agent.padEnd(8)}  ${status.replace('_', ' ').padEnd(13)}  ${place}`);
        });
        out.result({ integrations }, rows.join('\n'));
      },
    }),
    defineCommand({
      name: 'hook',
      summary: "Report an agent's event; its hooks run this",
      details: "It reads the agent's JSON from stdin, prints a neutral answer and exits with 0, even with no server.",
      example: 'hook claude Stop',
      params: {
        agent: required(operand(text('agent', NAMES))),
        event: operand(text('event', "The agent's own name for it. Default: hook_event_name of the JSON")),
      },
      async run({ agent, event }, { socket }) {
        const { runHook }: typeof Hook = require(packagePath('dist', 'hook.cjs'));
        await runHook([agent, event], socket.path);
      },
    }),
  ],
};
