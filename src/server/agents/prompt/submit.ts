import { setTimeout as sleep } from 'node:timers/promises';
import { ProgramaError } from '../../../protocol/errors.ts';
import { encodeText } from '../../../vt/input/encode.ts';
import { encodePaste } from '../../../vt/input/paste.ts';
import { processes } from '../../machine/processes.ts';
import { hookClaim, nowInSeconds } from '../../model/agents.ts';
import { isInteractiveShell } from '../../shell/shell-process.ts';
import type { Terminal } from '../../terminals/terminal.ts';
import { approvalError, awaitsApproval } from './guard.ts';

const CHECK_EVERY_MS = 20;
const DRAFT_CHECK_MS = 100;
/** Agents take an Enter within about 120 ms of other input for part of a paste. */
const GAP_MS = 160;
/** A working agent prints all the time, so its output does not show that it has read the paste. */
const BUSY_GAP_MS = 400;
/** For a program that shows nothing of what it reads. */
const SILENT_GAP_MS = 700;
const QUIET_MS = 50;
/** For a program that never stops printing. */
const MAX_SETTLE_MS = 1000;
/** Other input is held meanwhile, so a program that does not read gets no longer than this. */
const MAX_UNREAD_MS = 5000;
/** An agent that has just started would lose what is typed before it has set up its terminal. */
const START_SECONDS = 3;

/** One prompt on its way into a terminal: pasted, left to settle, and entered once. */
export class Submission {
  /** It is waiting for a person's draft to be sent or cleared. */
  isBehindDraft = false;
  hasBegun = false;
  private readonly text: string;
  /** What the screen said before the paste. */
  private screenBefore: string | undefined;

  constructor(
    private readonly terminal: Terminal,
    text: string,
    private readonly force: boolean,
  ) {
    // Where the program takes no bracketed paste, a CR would submit and any other control would be a key.
    this.text = text
      .replace(/\r\n?/g, '\n')
      .replace(/[^\P{Cc}\n\t]/gu, '')
      .trim();
    if (!this.text) throw new ProgramaError('invalid_params', 'text must not be blank');
  }

  /** Calls `onEnter` in the same tick as it presses Enter. Once the text is pasted, `signal` no longer stops it. */
  send(signal: AbortSignal, onEnter: () => void): Promise<void> {
    const { input } = this.terminal.agent;
    return input.turns.run(async () => {
      for (;;) {
        signal.throwIfAborted();
        await this.checkListener();
        this.screenBefore = await this.terminal.agent.screen.look(input.unsentText);
        signal.throwIfAborted();
        if (this.isReady()) return input.exclusively((write) => this.type(write, onEnter));
        await sleep(DRAFT_CHECK_MS);
      }
    });
  }

  private isReady(): boolean {
    const { terminal, text } = this;
    const { data, input } = terminal.agent;
    // The screen may be ahead of the state. Hooks that say that the agent rests know better than it does.
    const hooks = hookClaim(data);
    const isBelieved = data.status?.state !== 'blocked' && (!hooks || hooks.state === 'working');
    if (awaitsApproval(terminal) || (this.screenBefore === 'blocked' && isBelieved)) throw approvalError(terminal);
    if (input.unsent !== undefined && !input.draft.shows(input.unsent)) input.unsent = undefined;
    this.isBehindDraft = input.draft.isPending || (input.unsent ?? text) !== text;
    const now = nowInSeconds();
    const isStarting = data.detected && now - data.detected.since < START_SECONDS && !data.status;
    if (isStarting && !terminal.vt.modes.bracketedPaste) return false;
    return !this.isBehindDraft && now - input.typedAt >= GAP_MS / 1000;
  }

  private async type(write: (bytes: Uint8Array) => void, onEnter: () => void): Promise<void> {
    const { terminal, text } = this;
    const { input, screen, data } = terminal.agent;
    const wasBlocked = data.status?.state === 'blocked';
    this.hasBegun = true;
    // An earlier try may have been stopped short of its Enter.
    if (input.unsent !== text) write(encodePaste(text, terminal.vt.modes.bracketedPaste));
    input.unsent = text;
    await this.settle();
    await this.checkListener();
    const showsDialog = (await screen.look(text)) === 'blocked' && this.screenBefore !== 'blocked';
    if (showsDialog || awaitsApproval(terminal) || (!wasBlocked && data.status?.state === 'blocked')) {
      throw approvalError(terminal, 'Enter was not pressed. Once that is answered, send the same prompt again');
    }
    write(encodeText('\r', terminal.vt.modes));
    input.reset();
    input.answeredAt = nowInSeconds();
    onEnter();
    // Input right behind an Enter would make that look like part of a paste, too.
    await sleep(GAP_MS);
  }

  private async settle(): Promise<void> {
    const { terminal } = this;
    const gap = terminal.agent.data.status?.state === 'working' ? BUSY_GAP_MS : GAP_MS;
    for (let waited = 0; terminal.pty?.queuedBytes; waited += CHECK_EVERY_MS) {
      if (waited > MAX_UNREAD_MS) throw this.refusal('its program is not reading, so Enter was not pressed');
      await sleep(CHECK_EVERY_MS);
    }
    let firstOutputAt: number | undefined;
    let dueAt = performance.now() + SILENT_GAP_MS;
    const stop = terminal.onOutput(() => {
      const now = performance.now();
      firstOutputAt ??= now;
      dueAt = Math.min(Math.max(firstOutputAt + gap, now + QUIET_MS), firstOutputAt + MAX_SETTLE_MS);
    });
    while (performance.now() < dueAt) await sleep(CHECK_EVERY_MS);
    stop();
  }

  /** Prose must not run as commands. */
  private async checkListener(): Promise<void> {
    const { pty, agent } = this.terminal;
    const leader = pty && (await processes.foregroundOf(pty.pid));
    if (leader) await agent.screen.noteForeground(leader);
    if (!this.terminal.pty) throw this.refusal('its program has ended');
    agent.checkLife();
    const { hooks, screen, session } = agent.data;
    // A state that is tied to a process is not that shell's, and one from OSC 7501 outlives its program.
    const isVouchedFor = (hooks ?? screen) && !session?.pid;
    if (this.force || isVouchedFor || (leader && session?.pid === leader.pid)) return;
    if (leader ? isInteractiveShell(leader) : !agent.data.status) {
      throw this.refusal('a shell is in front, and would run it as commands. Start an agent there, or pass force');
    }
  }

  private refusal(reason: string): ProgramaError {
    const { ref, id } = this.terminal.surface;
    return new ProgramaError('invalid_state', `cannot send a prompt to ${ref}: ${reason}`, { surface_id: id });
  }
}
