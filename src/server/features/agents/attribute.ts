import { AGENTS } from '../../../agents/index.ts';
import { isDaemonOf } from '../../../agents/kit/agent.ts';
import { isInteractiveShell } from '../../core/shell/shell-process.ts';
import type { Terminal } from '../../core/terminals/terminal.ts';
import { processes } from '../../host/processes.ts';
import { lineageOf, type Relative } from '../../host/relatives.ts';
import type { Manifests } from './detection/manifests.ts';
import { argumentsOf, recognize } from './detection/recognize.ts';

/** The process that an event is from, if that can be told, or why the event is not this terminal's. */
export type Sender = { pid: number | undefined; args?: string[] } | { refusal: string };

const NESTED = { refusal: 'it comes from an agent that another agent runs' };

/** Every process under a terminal has its variables, but only the outermost agent speaks for it. */
export async function senderOf(
  manifests: Manifests,
  terminal: Terminal,
  { pid: told, hook_pid }: { pid?: number; hook_pid?: number },
): Promise<Sender> {
  const start = hook_pid ?? told;
  if (start === undefined) return { pid: undefined };
  const lineage = await lineageOf(start);
  const top = lineage.findIndex(({ pid }) => pid === terminal.pty?.pid);
  // Even under this terminal: the first agent starts the daemon that later ones, in other terminals, share.
  const isDaemon = lineage
    .slice(0, top < 0 ? undefined : top + 1)
    .some(({ argv }) => AGENTS.some((agent) => isDaemonOf(agent, argv)));
  if (isDaemon) return { refusal: 'it comes from a daemon that serves many terminals' };
  if (top < 0) return { pid: told };

  const above = lineage.slice(hook_pid === undefined ? 0 : 1, top + 1);
  const known = manifests.all();
  const agents = above.map(({ argv }) => recognize(known, argv)?.agent);
  // A launcher and the agent that it starts count as one.
  const outermost: Relative[] = above.filter((_, index) => agents[index] && agents[index] !== agents[index + 1]);
  if (outermost.length > 1) return NESTED;
  // An agent that tells its pid may only have inherited the variable. Else it is the nearest and not its launcher,
  // so that one of the same kind further down is still told apart.
  const own = above.find(({ pid }) => pid === told) ?? above.find((_, index) => agents[index]);
  const current = above.findIndex(({ pid }) => pid === terminal.surface.agent.session?.pid);
  if (own) return current > above.indexOf(own) ? NESTED : { pid: own.pid, args: argumentsOf(own.argv) };

  const leader = terminal.pty && (await processes.foregroundOf(terminal.pty.pid));
  const isInFront = leader && !isInteractiveShell(leader) && above.some(({ pid }) => pid === leader.pid);
  return { pid: told ?? (isInFront ? leader.pid : undefined) };
}
