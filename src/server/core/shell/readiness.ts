import { ProgramaError } from '../../../protocol/errors.ts';
import { encodePaste } from '../../../vt/input/paste.ts';
import type { Foreground } from '../../host/process-table.ts';
import { processes } from '../../host/processes.ts';
import type { Device } from '../terminals/device.ts';
import type { ShellTerminal } from './shell.ts';
import { hasLineEditor, isInteractiveShell, isShellName } from './shell-process.ts';

const CHECK_EVERY_MS = 10;
/** What was just typed may not have reached the shell yet, and a prompt may be half drawn. */
const SETTLE_MS = 30;
/** With no sign of a prompt for this long, a shell in front is taken to have an empty one. */
const BLIND_MS = 2000;
/** After an Escape, readline waits half a second for the rest of a sequence, and misses an interrupt meanwhile. */
const KEY_SEQUENCE_MS = 800;

/** How long each obstacle may last before a run is refused. */
const TYPING_PATIENCE_MS = 500;
const PROGRAM_PATIENCE_MS = 2000;
const EARLIER_RUN_PATIENCE_MS = 5000;

interface Obstacle {
  reason: string;
  patienceMs: number;
}

/** Waits until a terminal's shell is at an empty prompt. */
export class PromptWait {
  /** What stood in the way at the last look. */
  obstacle: Obstacle | undefined;
  private obstacleSince = 0;
  private droppedLine: number | undefined;
  private readonly startedAt = performance.now();
  private lastOutputAt = this.startedAt;

  constructor(private readonly terminal: ShellTerminal) {}

  /** Calls `act` with the shell's process, in the same tick as the last look at the terminal. */
  whenReady<Result>(signal: AbortSignal, act: (shell: Foreground) => Result): Promise<Result> {
    return this.when((leader) => this.isReady(leader), act, signal);
  }

  /** Until a new shell shows its first prompt, another program has taken its place, or its time to start is up. */
  untilStarted(): Promise<void> {
    const { shell } = this.terminal;
    const hasStarted = (leader: Foreground): boolean => {
      const now = performance.now();
      if (!shell.start || now > shell.start.until) return true;
      return !this.isStarting(leader) && (!isInteractiveShell(leader) || this.showsPrompt(now));
    };
    return this.when(hasStarted, () => {});
  }

  refusal(reason: string): ProgramaError {
    const { ref, id } = this.terminal.surface;
    return new ProgramaError('invalid_state', `cannot run a command in ${ref}: ${reason}`, { surface_id: id });
  }

  private async when<Result>(
    holds: (leader: Foreground) => boolean,
    act: (leader: Foreground) => Result,
    signal?: AbortSignal,
  ): Promise<Result> {
    const { terminal } = this;
    const stop = terminal.onOutput(() => {
      this.lastOutputAt = performance.now();
    });
    try {
      for (;;) {
        const leader = terminal.pty && (await processes.foregroundOf(terminal.pty.pid));
        signal?.throwIfAborted();
        if (!terminal.pty) throw this.refusal('its program has ended');
        if (leader && holds(leader)) return act(leader);
        await new Promise((resolve) => setTimeout(resolve, CHECK_EVERY_MS));
      }
    } finally {
      stop();
    }
  }

  private isReady(leader: Foreground): boolean {
    const now = performance.now();
    const isStarting = this.isStarting(leader);
    if (!this.obstacle) this.obstacleSince = now;
    this.obstacle = isStarting ? undefined : (this.programInFront(leader) ?? this.unfinishedLine());
    if (this.obstacle && now - this.obstacleSince >= this.obstacle.patienceMs) throw this.refusal(this.obstacle.reason);
    return !isStarting && !this.obstacle && this.showsPrompt(now) && this.takesText(leader);
  }

  /** bash takes no paste in vi's command mode. The line is empty, so Ctrl-C loses nothing, and brings a fresh one. */
  private takesText({ command }: Foreground): boolean {
    const { shell, vt } = this.terminal;
    if (shell.typed.hasEscape && !/^(zsh|fish)/.test(command)) {
      if (performance.now() - shell.typed.lastKeyAt < KEY_SEQUENCE_MS) return false;
      this.droppedLine = vt.marks.cursorLineId;
      this.terminal.write(Buffer.from('\x03'));
    }
    return vt.marks.cursorLineId !== this.droppedLine || performance.now() - shell.typed.lastKeyAt > BLIND_MS;
  }

  /** A wrapper script, or the programs that start-up files run, are not there to stay. */
  private isStarting(leader: Foreground): boolean {
    const { shell, vt, pty } = this.terminal;
    const { start } = shell;
    if (!start || performance.now() > start.until || vt.screen.isAlternate) return false;
    if (leader.pid === pty?.pid && !isShellName(leader.command) && leader.command !== 'env') return false;
    if (!isInteractiveShell(leader)) return true;
    // Its first mark is still to come, unless the start-up files put another shell in its place.
    return leader.pid === pty?.pid && leader.command === start.markingShell && !vt.modes.bracketedPaste;
  }

  private programInFront(leader: Foreground): Obstacle | undefined {
    const { shell, vt, pty } = this.terminal;
    const isShell = isInteractiveShell(leader) && !vt.screen.isAlternate;
    const run = shell.activeRuns.at(-1);
    if (run && (!isShell || run.shellPid === leader.pid)) {
      return {
        reason: `an earlier run (command ${run.record?.id}) has not ended`,
        patienceMs: EARLIER_RUN_PATIENCE_MS,
      };
    }
    if (!isShell) {
      const name = isShellName(leader.command) ? `a ${leader.command} script` : leader.command;
      return { reason: `${name} is in front, not a shell at its prompt`, patienceMs: PROGRAM_PATIENCE_MS };
    }
    const isMarkedBusy = shell.state === 'commandRunning' && leader.pid === pty?.pid;
    const mayBeBusy = isMarkedBusy || (shell.state !== 'promptIdle' && shell.lastEditor === leader.command);
    if (mayBeBusy && hasLineEditor(leader.command) && !vt.modes.bracketedPaste) {
      return { reason: 'its shell is busy with a command', patienceMs: PROGRAM_PATIENCE_MS };
    }
    return undefined;
  }

  private unfinishedLine(): Obstacle | undefined {
    const { shell } = this.terminal;
    if (!shell.awaitsRestOfCommand && !shell.typed.isHalfTyped) return undefined;
    return {
      reason: 'a command is half typed at its prompt; finish it, or press ctrl+c',
      patienceMs: TYPING_PATIENCE_MS,
    };
  }

  private showsPrompt(now: number): boolean {
    const { shell, vt } = this.terminal;
    if (now - shell.typed.lastKeyAt < SETTLE_MS) return false;
    if (now - this.startedAt > BLIND_MS && !shell.start) return true;
    if (shell.state === 'promptIdle' && vt.modes.bracketedPaste) return true;
    if (now - this.lastOutputAt < SETTLE_MS) return false;
    return shell.state === 'promptIdle' || vt.marks.textBeforeCursor !== '' || now - this.lastOutputAt > BLIND_MS;
  }
}

/** A shell with no line editor would read the marks of a paste as text, even if some program has left them on. */
export const takesPaste = ({ vt }: Device, shellName: string): boolean =>
  vt.modes.bracketedPaste && hasLineEditor(shellName);

/** Types a line and Enter. Pasted, it is text even in vi's command mode, and meets no abbreviation or key binding. */
export function enterLine(terminal: Device, line: string, isPasted: boolean, typedFirst = ''): void {
  terminal.write(Buffer.from(`${typedFirst}${encodePaste(line, isPasted)}\r`));
}
