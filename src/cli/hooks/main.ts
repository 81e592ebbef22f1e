// `programa hook`, a bundle of its own: agents run it around every tool call, and wait for it.

import { agentOf } from '../../agents/index.ts';
import { firstText, type Report, reportsOf } from '../../agents/kit/report.ts';
import { SocketClient } from '../../client/client.ts';
import { chooseSocket } from '../../protocol/paths.ts';
import { print } from '../stdio.ts';
import { readPayload } from './read-payload.ts';

/* Limits count from the start of the process, and leave time to exit. */
const STDIN_LIMIT_MS = 500;
const LIMIT_MS = 850;
const TURN_START_LIMIT_MS = 4850;
/** On a machine so busy that starting took all the time, each step still gets its chance. */
const LEAST_WAIT_MS = 150;

const MAX_TEXT_LENGTH = 64 * 1024;
const MAX_PID = 2 ** 31 - 1;

const uptimeMs = (): number => process.uptime() * 1000;
const timeLeft = (limitMs: number): number => Math.max(LEAST_WAIT_MS, limitMs - uptimeMs());

/** The server would refuse the whole of a report that is too large, or has an impossible pid. */
function acceptable({ pid = 0, text, ...rest }: Report): Report {
  const isPid = Number.isInteger(pid) && pid > 0 && pid <= MAX_PID;
  return { ...rest, pid: isPid ? pid : undefined, text: text?.slice(0, MAX_TEXT_LENGTH) };
}

async function send(provider: string, surface_id: string, reports: Report[], client: SocketClient): Promise<void> {
  const origin = { provider, surface_id, hook_pid: process.pid, fired_at: (Date.now() - uptimeMs()) / 1000 };
  // The replies are waited for, because the server looks for the agent among this process's ancestors.
  for (const report of reports) await client.call('hook.report', { ...acceptable(report), ...origin });
}

/** Whatever goes wrong, it gives the agent a neutral answer and exits with 0: anything else could block the agent. */
export async function runHook([name, givenEvent]: (string | undefined)[], socketPath?: string): Promise<never> {
  const agent = agentOf(name);
  let event = givenEvent;
  const finish = (): never => {
    try {
      print(`${agent?.hooks?.reply?.(event) ?? '{}'}\n`);
    } finally {
      process.exit(0);
    }
  };
  process.on('uncaughtException', finish);

  try {
    const payload = await readPayload(timeLeft(STDIN_LIMIT_MS));
    event ||= firstText(payload, 'hook_event_name', 'type');
    const surfaceId = process.env.PROGRAMA_SURFACE_ID;
    const reports = agent?.hooks && event ? reportsOf(agent.hooks, event, payload) : [];
    if (agent && surfaceId && reports.length > 0) {
      const startsTurn = reports.some((report) => report.event === 'turn_start' && !report.helper_id);
      // This never waits for the server. On a starved machine, a timer set before it could end us with nothing sent.
      const client = await SocketClient.connect(socketPath ?? chooseSocket().path);
      setTimeout(finish, timeLeft(startsTurn ? TURN_START_LIMIT_MS : LIMIT_MS));
      await send(agent.id, surfaceId, reports, client);
    }
  } catch {
    // No server, or the pane is gone. The agent can do nothing about either.
  }
  return finish();
}
