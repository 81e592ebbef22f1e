import type { Foreground } from '../../host/process-table.ts';
import { isAlive, processes } from '../../host/processes.ts';
import { removeFrom } from '../../model/order.ts';
import type { CommandRecord } from './command-log.ts';
import { enterLine, takesPaste } from './readiness.ts';
import { RunFile } from './run-file.ts';
import type { ActiveRun, ShellTerminal } from './shell.ts';
import { exitCodeIn, isInteractiveShell, mayReplaceShell } from './shell-process.ts';

const CHECK_DELAY_MS = 200;
const MAX_TITLE_LENGTH = 60;

/** One command that was handed to a shell, from the typing to its end. It goes on if its caller does not. */
export class Run implements ActiveRun {
  readonly file: RunFile;
  readonly shellPid: number;
  /** Undefined until the shell starts on it. */
  record: CommandRecord | undefined;
  onStart: () => void = () => {};
  /** Called while the output is still on the screen. */
  onEnd: () => void = () => {};

  private stopWatching: () => void = () => {};
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly terminal: ShellTerminal,
    private readonly command: string,
    private readonly shellProcess: Foreground,
  ) {
    this.shellPid = shellProcess.pid;
    this.file = new RunFile(command, shellProcess.command);
  }

  type(): void {
    const { terminal } = this;
    const { command } = this.shellProcess;
    // The space keeps it out of most histories; fish strips a pasted one.
    const [typed, pasted] = command.startsWith('fish') ? [' ', ''] : ['', ' '];
    enterLine(terminal, pasted + this.file.line, takesPaste(terminal, command), typed);
  }

  handleMark([step, status]: string[]): void {
    if (step === 'echo' && !this.record) this.terminal.vt.screen.moveCursorBackTo(this.file.line);
    else if (step === 'start' && !this.record) this.start();
    else if (step === 'end') {
      // Any prompt mark since the start was only something that the command printed.
      if (this.terminal.shell.state === 'promptIdle') this.terminal.shell.state = 'unknown';
      this.end(exitCodeIn(status));
    }
  }

  /** A nested shell that the command ended cannot mark the end. The one around it may know the status. */
  endIfShellIsGone(exitCode: number | null): void {
    if (this.record && !isAlive(this.shellPid)) this.end(exitCode, '');
  }

  /** `lastLine` replaces the cursor's line, if a prompt has taken that. */
  end(exitCode: number | null, lastLine?: string): void {
    const { terminal, record } = this;
    if (!terminal.shell.activeRuns.includes(this)) return;
    removeFrom(terminal.shell.activeRuns, this);
    this.file.remove();
    this.stopWatching();
    clearTimeout(this.timer);
    if (record) terminal.shell.finishCommand(record, exitCode, lastLine);
    this.onEnd();
  }

  private start(): void {
    const { terminal } = this;
    this.file.remove();
    this.record = terminal.shell.beginCommand(this.command, this.shellProcess.directory);
    // fish, and many prompts, make a title of the line that was typed, or of its start.
    if (terminal.surface.programTitle?.includes(this.file.line.slice(0, 6))) {
      terminal.setTitle(this.command.slice(0, MAX_TITLE_LENGTH));
    }
    this.stopWatching = terminal.onOutput(() => {
      this.timer ??= setTimeout(() => void this.checkShell(), CHECK_DELAY_MS);
    });
    this.onStart();
  }

  /** After `exit` in a nested shell, or `exec` of another, no mark will come. */
  private async checkShell(): Promise<void> {
    const { vt, pty } = this.terminal;
    this.timer = undefined;
    if (this.shellPid !== pty?.pid) this.endIfShellIsGone(null);
    const leader = pty && mayReplaceShell(this.command) && (await processes.foregroundOf(pty.pid));
    if (!leader || leader.pid !== this.shellPid || !isInteractiveShell(leader)) return;
    const { command, args } = this.shellProcess;
    const isAnother = leader.command !== command || leader.args.join() !== args.join();
    const showsPrompt =
      vt.modes.bracketedPaste || (/^\s*exec\s/.test(this.command) && vt.marks.textBeforeCursor !== '');
    if (isAnother || showsPrompt) this.end(0, '');
  }
}
