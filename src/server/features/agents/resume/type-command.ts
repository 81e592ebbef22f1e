import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, ProgramaError } from '../../../../protocol/errors.ts';
import type { Core } from '../../../core/core.ts';
import { enterLine, PromptWait, takesPaste } from '../../../core/shell/readiness.ts';
import { isInteractiveShell } from '../../../core/shell/shell-process.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import { withDeadline } from '../../../host/deadline.ts';
import { isAlive, processes } from '../../../host/processes.ts';
import { agentName } from '../view.ts';

const PROMPT_TIMEOUT_MS = 10_000;
const CALLER_CHECK_MS = 20;
/** Without a line editor, the terminal itself holds the line. That of macOS drops what is past this. */
const MAX_UNEDITED_LINE_BYTES = 1023;

interface ResumeRequest {
  command: string;
  force: boolean;
  callerPid: number | undefined;
}

/** The terminals in which a command is about to be typed. */
const claimed = new WeakSet<Terminal>();

export const hasRunningAgent = ({ surface: { agent } }: Terminal): boolean => !!(agent.session ?? agent.detected);

function refusal({ surface }: Terminal, reason: string): ProgramaError {
  return new ProgramaError('invalid_state', `cannot resume in ${surface.ref}: ${reason}`, { surface_id: surface.id });
}

export function refuseIfAgentRuns(terminal: Terminal): void {
  if (hasRunningAgent(terminal))
    throw refusal(terminal, `${agentName(terminal.surface.agent) ?? 'an agent'} is still running there`);
}

function type(terminal: Terminal, command: string, isPasted: boolean): void {
  const { shell } = terminal;
  refuseIfAgentRuns(terminal);
  if (shell.typed.isHalfTyped || shell.awaitsRestOfCommand) throw refusal(terminal, 'a line is half typed there');
  if (!isPasted && Buffer.byteLength(command) > MAX_UNEDITED_LINE_BYTES)
    throw refusal(terminal, 'the command is too long to type into its shell');
  enterLine(terminal, command, isPasted);
}

async function typeAtPrompt(terminal: Terminal, command: string, signal: AbortSignal): Promise<void> {
  await new PromptWait(terminal).whenReady(signal, (shell) =>
    type(terminal, command, takesPaste(terminal, shell.command)),
  );
}

/** A shell in front may hold the start of a command, which only a wait for its prompt can tell. */
async function typeByForce(terminal: Terminal, command: string, signal: AbortSignal): Promise<void> {
  const leader = terminal.pty && (await processes.foregroundOf(terminal.pty.pid));
  const isBusy = terminal.shell.state === 'commandRunning' && leader?.pid === terminal.pty?.pid;
  if (leader && isInteractiveShell(leader) && !isBusy) await typeAtPrompt(terminal, command, signal);
  else type(terminal, command, terminal.vt.modes.bracketedPaste);
}

async function runsIn({ pty }: Terminal, pid: number | undefined): Promise<boolean> {
  return !!pty && !!pid && (await processes.table()).treeOf(pty.pid).some((row) => row.pid === pid);
}

function withinTime(
  terminal: Terminal,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  return withDeadline(PROMPT_TIMEOUT_MS, signal, (deadline) =>
    work(deadline).catch((error: unknown) => {
      throw deadline.aborted && !signal.aborted ? refusal(terminal, 'its shell did not come to a prompt') : error;
    }),
  );
}

/** The caller has had its answer, so a failure goes to the person. */
async function typeAfterCaller(core: Core, terminal: Terminal, { command, callerPid }: ResumeRequest): Promise<void> {
  try {
    await withinTime(terminal, new AbortController().signal, async (signal) => {
      while (isAlive(callerPid as number)) await sleep(CALLER_CHECK_MS, undefined, { signal });
      await typeAtPrompt(terminal, command, signal);
    });
  } catch (error) {
    const spot = core.find.spotOf(terminal.surface.id);
    if (spot) core.notifier.post(spot, { title: 'Not resumed', subtitle: '', body: messageOf(error) });
  } finally {
    claimed.delete(terminal);
  }
}

/** Types a command and Enter. Returns true if that has to wait, because the shell is busy running the caller. */
export async function typeCommand(
  core: Core,
  terminal: Terminal,
  request: ResumeRequest,
  signal: AbortSignal,
): Promise<boolean> {
  const { command, force, callerPid } = request;
  const isQueued = terminal.shell.state !== 'promptIdle' && (await runsIn(terminal, callerPid));
  const { state } = terminal.shell;
  if (!force && state === 'unknown')
    throw refusal(terminal, 'its shell does not mark its prompts. If it is at one, use --force');
  if (!force && !isQueued && state === 'commandRunning')
    throw refusal(terminal, 'it is not at a prompt. To type there anyway, use --force');
  if (claimed.has(terminal)) throw refusal(terminal, 'another resume is under way');
  claimed.add(terminal);
  if (isQueued) {
    void typeAfterCaller(core, terminal, request);
    return true;
  }
  const work = force ? typeByForce : typeAtPrompt;
  await withinTime(terminal, signal, (deadline) => work(terminal, command, deadline)).finally(() =>
    claimed.delete(terminal),
  );
  return false;
}
