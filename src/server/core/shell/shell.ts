import { EventEmitter } from 'node:events';
import type { Mark } from '../../../vt/marks.ts';
import { visibleText } from '../../../vt/packed.ts';
import { processes } from '../../host/processes.ts';
import type { Hub } from '../hub.ts';
import type { Device } from '../terminals/device.ts';
import { CommandLog, type CommandRecord } from './command-log.ts';
import {
  exitCodeIn,
  isContinuationPrompt,
  isShellName,
  localDirectory,
  mayReplaceShell,
  percentDecode,
} from './shell-process.ts';
import { type SavedLine, TypedLine } from './typed-line.ts';

export type ShellState = 'promptIdle' | 'commandRunning' | 'unknown';

export interface SavedShell {
  state: ShellState;
  /** Set if it had not started yet. */
  start?: { markingShell?: string };
  lastEditor?: string;
  promptEnd?: { line: number; text: string };
  enteredIn?: ShellState;
  firstPrompt?: string;
  directory?: { reported: string; resolved?: string };
  typed?: SavedLine;
}

/** A command of `surface.run`, as the shell's marks reach it. */
export interface ActiveRun {
  readonly file: { token: string };
  readonly shellPid: number;
  readonly record: CommandRecord | undefined;
  handleMark(fields: string[]): void;
  endIfShellIsGone(exitCode: number | null): void;
  end(exitCode: number | null): void;
}

export type ShellTerminal = Device & { readonly shell: Shell };

interface ShellEvents {
  /** Once for each prompt, however often it is redrawn. */
  prompt: [];
  commandStarted: [CommandRecord];
  commandFinished: [CommandRecord];
}

/** How long a shell may take over its start-up files. */
const START_MS = 30_000;
/** With no marks, a program in front may as well be one that was typed ahead, so the benefit of the doubt is short. */
const TYPED_AHEAD_START_MS = 3000;
/** Time enough for a shell to end after `exit`. */
const EXIT_MS = 5000;
const FOCUS_REPORTS = [Buffer.from('\x1b[I'), Buffer.from('\x1b[O')];
const COMMAND_FIELD = 'cmdline_url=';
const MAX_COMMAND_LINES = 100;
/** Before any hook runs, zsh prints a sign and a row of spaces, to get to the start of a line. */
const ZSH_LINE_FILLER = /[%#] {8,2000}$|^ +$/;

/** What the marks in a terminal's output tell of its shell. Events come in the middle of parsing: listeners must not print. */
export class Shell extends EventEmitter<ShellEvents> {
  state: ShellState = 'unknown';
  readonly log: CommandLog;
  /** Typed, and not ended. There are several only if one of them started a shell. */
  readonly activeRuns: ActiveRun[] = [];
  readonly typed: TypedLine;
  /** Set from the launch of a shell until it is known to have started. `markingShell` names one that has our script. */
  start: { until: number; markingShell: string | undefined } | undefined;
  /** The shell that read the last line, if it had bracketed paste on: its prompts can be told by that. */
  lastEditor: string | undefined;

  /** The command that the marks say is running. */
  private current: CommandRecord | undefined;
  /** The line that the last prompt ended on, and the prompt's text there. */
  private promptEnd: { line: number; text: string } | undefined;
  private keysAreReset = false;
  private promptAt = 0;
  /** Of any key, also one that is no text, as Ctrl-D, or that went to a full-screen program. */
  private inputAt = 0;
  /** The state in which Enter was last pressed, until a command starts or a prompt is marked. */
  private enteredIn: ShellState | undefined;
  /** The prompt at which the first line was typed. */
  private firstPrompt: string | undefined;
  /** What the shell calls its directory, and what the system calls it once links are resolved. */
  private directory: { reported: string; resolved?: string } | undefined;

  constructor(
    private readonly core: Hub,
    private readonly terminal: Device,
  ) {
    super();
    this.log = new CommandLog(terminal.vt);
    this.typed = new TypedLine(terminal.vt.marks);
    // Each caller that waits for a command adds a listener.
    this.setMaxListeners(0);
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
    this.enteredIn = undefined;
    if (state === 'promptIdle') this.emit('prompt');
  }

  /** Likewise. The name holds until the program in front is seen somewhere else. */
  reportDirectory(reported: string): void {
    const { pty } = this.terminal;
    this.setDirectory(reported);
    this.directory = { reported, resolved: pty && processes.foregroundNow?.(pty.pid)?.directory };
  }

  /** Whether lines were entered that the shell has not run, such as the start of a loop or of a quotation. */
  get awaitsRestOfCommand(): boolean {
    if (this.enteredIn === undefined || this.enteredIn === 'promptIdle') return this.enteredIn !== undefined;
    const prompt = this.terminal.vt.marks.textBeforeCursor;
    return isContinuationPrompt(prompt) && prompt !== this.firstPrompt;
  }

  /** Keys have been pressed in the last moments, and no prompt has followed them. */
  get wasJustTypedTo(): boolean {
    return this.inputAt > Math.max(this.promptAt, performance.now() - EXIT_MS);
  }

  save(): SavedShell {
    const { state, lastEditor, promptEnd, enteredIn, firstPrompt, directory } = this;
    const start =
      this.start && this.start.until > performance.now() ? { markingShell: this.start.markingShell } : undefined;
    return { state, start, lastEditor, promptEnd, enteredIn, firstPrompt, directory, typed: this.typed.save() };
  }

  load({ start, typed, ...fields }: SavedShell, commands: CommandRecord[]): void {
    Object.assign(this, fields);
    if (start) this.expectPrompt(start.markingShell);
    if (typed) this.typed.load(typed);
    this.log.records = commands;
    this.current = commands.findLast(({ endedAt }) => endedAt === null);
  }

  /** Marks may have been lost, so what they said holds only if the program in front agrees. */
  resyncState(): void {
    const pid = this.terminal.pty?.pid;
    const isInFront = pid !== undefined && processes.foregroundNow?.(pid)?.pid === pid;
    this.typed.clear();
    this.enteredIn = this.start = undefined;
    if (isInFront) this.finishMarked(null);
    if (isInFront !== (this.state === 'promptIdle')) this.state = 'unknown';
  }

  /** The log has been loaded without its shell. */
  endLostCommand(): void {
    for (const record of this.log.records) if (record.endedAt === null) this.log.finish(record, null);
  }

  expectPrompt(markingShell: string | undefined): void {
    this.start = { until: performance.now() + START_MS, markingShell };
  }

  noteInput(bytes: Uint8Array): void {
    const { vt, surface } = this.terminal;
    if (!FOCUS_REPORTS.some((report) => report.equals(bytes))) this.inputAt = performance.now();
    if (vt.screen.isAlternate) return;
    const isAtPrompt = this.state === 'promptIdle';
    const isAtShell = isAtPrompt || (this.state === 'unknown' && isShellName(surface.command) && !this.activeRuns[0]);
    // A prompt that child shells inherit has no mark at its end.
    if (isAtPrompt) this.promptEnd ??= { line: vt.marks.cursorLineId, text: vt.marks.textBeforeCursor };
    if (isAtShell) this.firstPrompt ||= vt.marks.textBeforeCursor || undefined;
    const ending = this.typed.note(bytes, isAtShell);
    if (!ending) return;
    this.enteredIn = ending === 'enter' ? this.state : undefined;
    if (isAtShell && ending === 'enter') this.lastEditor = vt.modes.bracketedPaste ? surface.command : undefined;
    if (!this.start || this.start.markingShell) return;
    const until = Math.min(this.start.until, performance.now() + TYPED_AHEAD_START_MS);
    this.start = this.firstPrompt ? undefined : { ...this.start, until };
  }

  beginCommand(command: string, seenDirectory?: string): CommandRecord {
    const directory = seenDirectory ? this.nameDirectory(seenDirectory) : this.terminal.surface.directory;
    const record = this.log.begin(command, directory);
    this.start = undefined;
    this.enteredIn = undefined;
    this.typed.passOn();
    // What takes the shell's place will make no marks.
    if (mayReplaceShell(command)) this.state = 'unknown';
    this.emit('commandStarted', record);
    return record;
  }

  finishCommand(record: CommandRecord, exitCode: number | null, lastLine?: string): void {
    this.log.finish(record, exitCode, lastLine);
    this.emit('commandFinished', record);
  }

  /** The terminal's program has ended, or has been replaced. */
  reset(exitCode: number | null): void {
    for (const run of this.activeRuns.toReversed()) run.end(exitCode);
    this.finishMarked(exitCode);
    this.typed.clear();
    this.enteredIn = undefined;
    this.promptEnd = this.directory = this.start = this.firstPrompt = this.lastEditor = undefined;
    this.state = 'unknown';
  }

  private handleMark({ kind, fields }: Mark): void {
    const { vt } = this.terminal;
    if (kind === 'A') this.showPrompt();
    else if (kind === 'B') this.promptEnd = { line: vt.marks.cursorLineId, text: vt.marks.textBeforeCursor };
    else if (kind === 'C') this.startCommand(fields);
    else if (kind === 'D') this.endCommand(exitCodeIn(fields[0]));
    else if (kind === 'R') this.activeRuns.find(({ file }) => file.token === fields[0])?.handleMark(fields.slice(1));
  }

  private endCommand(exitCode: number | null): void {
    // Here, and not at the prompt: by then fish has set flags of its own.
    this.terminal.vt.resetKeyFlags();
    this.keysAreReset = true;
    this.activeRuns.at(-1)?.endIfShellIsGone(exitCode);
    this.finishMarked(exitCode);
    if (this.state === 'promptIdle') this.state = 'unknown';
  }

  private showPrompt(): void {
    this.enteredIn = undefined;
    if (this.state === 'promptIdle') return;
    if (!this.keysAreReset) this.terminal.vt.resetKeyFlags();
    this.keysAreReset = false;
    this.promptEnd = this.start = undefined;
    this.finishMarked(null);
    this.state = 'promptIdle';
    this.promptAt = performance.now();
    this.emit('prompt');
  }

  private startCommand(fields: string[]): void {
    this.keysAreReset = false;
    this.enteredIn = undefined;
    this.state = 'commandRunning';
    // A run keeps its own record, which no mark but its own can end.
    if (this.current || this.activeRuns[0]) return;
    const told = fields.find((field) => field.startsWith(COMMAND_FIELD))?.slice(COMMAND_FIELD.length);
    const command = (told === undefined ? this.commandOnScreen() : percentDecode(told)).trim();
    this.current = this.beginCommand(command);
  }

  private finishMarked(exitCode: number | null): void {
    const record = this.current;
    if (!record) return;
    this.current = undefined;
    this.finishCommand(record, exitCode, this.terminal.vt.marks.cursorLine.replace(ZSH_LINE_FILLER, ''));
  }

  private commandOnScreen(): string {
    const { marks } = this.terminal.vt;
    const { line, text } = this.promptEnd ?? { line: marks.cursorLineId - 1, text: '' };
    return marks.text(line, Math.min(marks.cursorLineId, line + MAX_COMMAND_LINES), visibleText).slice(text.length);
  }

  private setDirectory(reported: string | undefined): void {
    this.directory = reported === undefined ? undefined : { reported };
    const { surface } = this.terminal;
    if (reported === undefined || reported === surface.directory) return;
    surface.directory = reported;
    this.core.publish();
  }
}
