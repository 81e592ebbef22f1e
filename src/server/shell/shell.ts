import { EventEmitter } from 'node:events';
import type { Mark } from '../../vt/marks.ts';
import { processes } from '../machine/processes.ts';
import type { Server } from '../server.ts';
import type { Terminal } from '../terminals/terminal.ts';
import { CommandLog, type CommandRecord } from './command-log.ts';
import { localDirectory, percentDecode } from './urls.ts';

export type ShellState = 'promptIdle' | 'commandRunning' | 'unknown';

interface ShellEvents {
  /** Once for each prompt, however often it is redrawn. */
  prompt: [];
  commandStarted: [CommandRecord];
  commandFinished: [CommandRecord];
}

const COMMAND_FIELD = 'cmdline_url=';
const MAX_COMMAND_LINES = 100;

/** What the marks in a terminal's output tell of its shell. Events come in the middle of parsing: listeners must not print. */
export class Shell extends EventEmitter<ShellEvents> {
  state: ShellState = 'unknown';
  readonly log: CommandLog;

  /** The command that the marks say is running. */
  private current: CommandRecord | undefined;
  /** The line that the last prompt ended on, and the prompt's text there. */
  private promptEnd: { line: number; text: string } | undefined;
  private keysAreReset = false;
  /** What the shell calls its directory, and what the system calls it once links are resolved. */
  private directory: { reported: string; resolved?: string } | undefined;

  constructor(
    private readonly server: Server,
    private readonly terminal: Terminal,
  ) {
    super();
    this.log = new CommandLog(terminal.vt);
    terminal.vt.marks.onMark = (mark) => this.handleMark(mark);
    terminal.vt.marks.onDirectory = (url) => this.setDirectory(localDirectory(url));
  }

  /** The name for a directory that the system says the program in front is in. */
  nameDirectory(seen: string): string {
    const { directory } = this;
    if (directory && this.state !== 'commandRunning') directory.resolved ??= seen;
    return directory?.resolved === seen ? directory.reported : seen;
  }

  /** For a shell that tells us through the socket, and not with marks. */
  reportState(state: ShellState): void {
    this.state = state;
    if (state === 'promptIdle') this.emit('prompt');
  }

  /** Likewise. The name holds until the program in front is seen somewhere else. */
  reportDirectory(reported: string): void {
    const { pty } = this.terminal;
    this.setDirectory(reported);
    this.directory = { reported, resolved: pty && processes.foregroundNow?.(pty.pid)?.directory };
  }

  /** The terminal's program has ended, or has been replaced. */
  reset(exitCode: number | null): void {
    this.finishCommand(exitCode);
    this.promptEnd = this.directory = undefined;
    this.state = 'unknown';
  }

  private handleMark({ kind, fields }: Mark): void {
    const { vt } = this.terminal;
    if (kind === 'A') this.showPrompt();
    else if (kind === 'B') this.promptEnd = { line: vt.marks.cursorLineId, text: vt.marks.textBeforeCursor };
    else if (kind === 'C') this.startCommand(fields);
    else if (kind === 'D') {
      // Here, and not at the prompt: by then fish has set flags of its own.
      vt.resetKeyFlags();
      this.keysAreReset = true;
      this.finishCommand(/^\d{1,3}$/.test(fields[0] ?? '') ? Number(fields[0]) : null);
      if (this.state === 'promptIdle') this.state = 'unknown';
    }
  }

  private showPrompt(): void {
    if (this.state === 'promptIdle') return;
    if (!this.keysAreReset) this.terminal.vt.resetKeyFlags();
    this.keysAreReset = false;
    this.promptEnd = undefined;
    this.finishCommand(null);
    this.state = 'promptIdle';
    this.emit('prompt');
  }

  private startCommand(fields: string[]): void {
    if (this.current) return;
    const told = fields.find((field) => field.startsWith(COMMAND_FIELD))?.slice(COMMAND_FIELD.length);
    const command = (told === undefined ? this.commandOnScreen() : percentDecode(told)).trim();
    this.keysAreReset = false;
    this.current = this.log.begin(command, this.terminal.surface.directory);
    this.state = 'commandRunning';
    this.emit('commandStarted', this.current);
  }

  private finishCommand(exitCode: number | null): void {
    const record = this.current;
    if (!record) return;
    this.current = undefined;
    this.log.finish(record, exitCode);
    this.emit('commandFinished', record);
  }

  private commandOnScreen(): string {
    const { marks } = this.terminal.vt;
    const { line, text } = this.promptEnd ?? { line: marks.cursorLineId - 1, text: '' };
    return marks.text(line, Math.min(marks.cursorLineId, line + MAX_COMMAND_LINES)).slice(text.length);
  }

  private setDirectory(reported: string | undefined): void {
    this.directory = reported === undefined ? undefined : { reported };
    const { surface } = this.terminal;
    if (reported === undefined || reported === surface.directory) return;
    surface.directory = reported;
    this.server.clients.stateChanged();
  }
}
