import { EventEmitter } from 'node:events';
import { ProgramaError } from '../../../protocol/errors.ts';
import { type ExitCode, knownCode } from '../../../protocol/exit-code.ts';
import { RELEASE } from '../../../protocol/release.ts';
import { encodeInput } from '../../../vt/input/encode.ts';
import type { InputEvent } from '../../../vt/input/events.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { type TerminalListener, type TerminalState, VirtualTerminal } from '../../../vt/terminal.ts';
import { removeSurface } from '../../model/remove.ts';
import type { TerminalSurface } from '../../model/state.ts';
import { staysOpen } from '../../model/tmux.ts';
import type { Hub } from '../hub.ts';
import type { CommandRecord } from '../shell/command-log.ts';
import { EarlyInput } from '../shell/early-input.ts';
import { withIntegration } from '../shell/inject.ts';
import { Runs } from '../shell/runs.ts';
import { type SavedShell, Shell } from '../shell/shell.ts';
import type { Device, ExitCause, TerminalHooks } from './device.ts';
import { ForegroundWatch } from './foreground.ts';
import { OutputFeed } from './output-feed.ts';
import type { Program } from './program.ts';
import { type HeldPty, Pty, type PtyListener } from './pty.ts';

/** Input that a program has not read. Past this, more is refused. */
const MAX_QUEUED_INPUT_BYTES = 64 * 1024 * 1024;
/** A program that asks without reading the answers gets no more of them. */
const MAX_QUEUED_REPLY_BYTES = 16 * 1024 * 1024;
const CTRL_C = 3;
const RESET = Buffer.from('\x1b[?1049l\x1b[2J\x1bc');
const OPTIONS = { version: `programa ${RELEASE}`, conformance: process.env.PROGRAMA_CONFORMANCE === '1' };

/** How long a program is left a row short, which it must have noticed before it will redraw. */
const REDRAW_MS = 100;

let outputTurns = 0;

/** What is saved of a terminal beside the model. */
export interface TerminalRecord {
  vt: TerminalState;
  shell: SavedShell;
  commands: CommandRecord[];
}

/** A surface's live part: its screen, and the program that writes to it. */
export class Terminal implements Device {
  readonly vt: VirtualTerminal;
  /** Undefined once the program has ended. */
  pty: Pty | undefined;
  readonly foreground: ForegroundWatch;
  readonly shell: Shell;
  readonly runs: Runs;
  readonly earlyInput: EarlyInput;
  readonly hooks = new EventEmitter<TerminalHooks>().setMaxListeners(0);
  readonly feed = new OutputFeed(
    this,
    () => this.handleOutput(),
    (bytes) => this.hooks.emit('step', bytes),
  );
  /** Of two terminals, the one that printed last has the higher. */
  lastOutputTurn = 0;
  /** When a person last typed here, by `performance.now()`. */
  typedAt = Number.NEGATIVE_INFINITY;
  /** While this is set, input is put here and not sent. */
  heldInput: Uint8Array[] | undefined;

  private readonly outputListeners = new Set<() => void>();

  constructor(
    private readonly core: Hub,
    readonly surface: TerminalSurface,
    size: { cols: number; rows: number },
    private readonly hangUp: (pty: Pty) => void,
  ) {
    this.foreground = new ForegroundWatch(core, this);
    const listener: TerminalListener = {
      reply: (data) => {
        if (this.pty && this.pty.queuedBytes < MAX_QUEUED_REPLY_BYTES) this.pty.write(Buffer.from(data));
      },
      title: (title) => this.setTitle(title),
      bell: () => this.hooks.emit('bell'),
      clipboard: (base64) => this.hooks.emit('clipboard', base64),
      cellResized: () => this.tellSize(),
      error: (error) => core.log.error('terminal', error),
    };
    this.vt = new VirtualTerminal(size, core.settings.values['terminal.scrollbackLines'], listener, OPTIONS);
    this.shell = new Shell(core, this);
    this.runs = new Runs(this);
    this.earlyInput = new EarlyInput(this, this.runs);
  }

  setTitle(title: string): void {
    this.foreground.setTitle(safeText(title).trim());
  }

  /** Starts a program, and only then ends the one before it. */
  run(program: Program, paneEnv: Record<string, string>): void {
    const { cols, rows } = this.vt.screen;
    const { file, directory: cwd } = program;
    const integrated = this.core.settings.values['terminal.shellIntegration'] && withIntegration(program, paneEnv);
    const { args, env } = integrated || { args: program.args, env: paneEnv };
    const pty = new Pty({ file, args, env, cwd, cols, rows, cell: this.vt.host.cell, ...this.ptyListener() });
    this.shell.reset(null);
    if (this.pty) this.hooks.emit('programGone');
    if (this.pty) this.hangUp(this.pty);
    this.feed.abandon();
    if (this.pty || this.surface.exitCode !== null) {
      this.hooks.emit('step', RESET);
      this.vt.write(RESET);
    }
    this.pty = pty;
    if (program.isInteractiveShell) this.shell.expectPrompt(integrated ? program.command : undefined);
    this.hooks.emit('started');
    if (program.warning) this.showWarning(program.warning);
  }

  /** A line of our own, among the program's. */
  showWarning(text: string): void {
    this.feed.write(`\x1b[33mprograma: ${safeText(text)}\x1b[m\r\n`);
  }

  /** It holds every byte that has been read. */
  save(): TerminalRecord {
    this.feed.flush();
    const { vt, shell } = this;
    return { vt: vt.save(), shell: shell.save(), commands: shell.log.records };
  }

  load({ vt, shell, commands }: TerminalRecord): void {
    this.vt.load(vt);
    this.shell.load(shell, commands);
  }

  /** Takes the program of an earlier server. It is not read until `resume`. */
  adopt(held: HeldPty): void {
    this.pty = new Pty({ held, ...this.ptyListener() });
    // It may have changed size since it was saved.
    this.tellSize();
  }

  resume(): void {
    // What was read but not yet parsed comes first.
    this.feed.write('');
    this.hooks.emit('resumed');
    this.pty?.thaw();
  }

  /** A read may have been lost with the last server. A change of size makes the program draw its screen again. */
  forceRedraw(): void {
    const { pty, vt } = this;
    if (!pty) return;
    this.shell.resyncState();
    pty.resize(vt.screen.cols, vt.screen.rows - 1 || 2, vt.host.cell);
    setTimeout(() => this.tellSize(), REDRAW_MS);
  }

  /** For the server's end, or a handover. */
  freeze(): void {
    this.earlyInput.release();
    this.pty?.poll();
    this.pty?.freeze();
  }

  /** Calls the listener after each piece of output has been parsed. Returns the way to stop. */
  onOutput(listener: () => void): () => void {
    this.outputListeners.add(listener);
    return () => this.outputListeners.delete(listener);
  }

  send(events: InputEvent[]): void {
    const { modes, host } = this.vt;
    const parts = events.map((event) => encodeInput(event, modes, host.cell));
    this.write(parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts));
  }

  write(bytes: Uint8Array): void {
    const { pty, surface } = this;
    if (!pty) throw new ProgramaError('invalid_state', `the program in ${surface.ref} has ended`);
    // An interrupt must not wait behind a paste that the program will never read.
    if (bytes.length === 1 && bytes[0] === CTRL_C && pty.isStalled) pty.dropQueuedInput();
    if (pty.queuedBytes + bytes.length > MAX_QUEUED_INPUT_BYTES) {
      throw new ProgramaError(
        'limit_reached',
        `the program in ${surface.ref} has 64 MiB of input that it has not read`,
      );
    }
    if (this.heldInput?.push(bytes)) return;
    pty.write(bytes);
    this.shell.noteInput(bytes);
    this.hooks.emit('input', bytes);
  }

  /** True if the size changed. */
  resize(cols: number, rows: number): boolean {
    const { vt, pty } = this;
    // What waits to be read was printed for the old size.
    if (cols !== vt.screen.cols || rows !== vt.screen.rows) pty?.poll();
    const hasChanged = vt.resize(cols, rows, () => this.tellSize());
    if (hasChanged) this.hooks.emit('step', { cols, rows });
    return hasChanged;
  }

  dispose(): void {
    this.hooks.emit('close');
    if (this.pty) this.hangUp(this.pty);
    this.pty = undefined;
    this.feed.abandon();
    this.shell.reset(null);
    this.hooks.emit('programGone');
    this.foreground.dispose();
    this.vt.dispose();
    this.hooks.emit('disposed');
  }

  private tellSize(): void {
    const { screen, host } = this.vt;
    this.pty?.resize(screen.cols, screen.rows, host.cell);
  }

  private ptyListener(): PtyListener {
    return {
      onData: (bytes) => {
        this.hooks.emit('read', bytes);
        this.feed.receive(bytes);
      },
      onExit: (code, bySignal) => this.feed.whenCaughtUp(() => this.handleExit(code, bySignal)),
    };
  }

  private handleOutput(): void {
    this.lastOutputTurn = ++outputTurns;
    for (const listener of this.outputListeners) listener();
    this.foreground.checkSoon();
  }

  private handleExit(code: ExitCode, bySignal: boolean): void {
    const { core, surface } = this;
    this.pty = undefined;
    surface.exitCode = code;
    const spot = core.find.spotOf(surface.id);
    const leaving = spot && !staysOpen(core.state, spot) && spot;
    if (leaving) this.hooks.emit('leaving', leaving, causeOfExit(this, code, bySignal));
    this.shell.reset(knownCode(code));
    this.hooks.emit('exit');
    this.hooks.emit('programGone', code);
    if (leaving) removeSurface(core.state, leaving);
    core.settle();
  }
}

/** What a program that passes on SIGHUP or SIGTERM exits with. */
const SIGNAL_CODES: ExitCode[] = [129, 143];
const ENDS_THE_SHELL = /\b(exit|logout|exec|bye)\b/;
/** A command that ends the shell sooner than this is an `exit` by another name. */
const ALIAS_MS = 300;

/** Many programs answer a signal by exiting, and an adopted one has no status at all. So this goes by circumstances. */
function causeOfExit({ shell, surface }: Terminal, code: ExitCode, bySignal: boolean): ExitCause {
  const last = shell.log.records.at(-1);
  const wasInterrupted =
    last?.endedAt === null && Date.now() - last.startedAt > ALIAS_MS && !ENDS_THE_SHELL.test(last.command ?? '');
  const isShell = !surface.launch.argv && !surface.launch.command;
  if (bySignal || wasInterrupted || (!isShell && SIGNAL_CODES.includes(code))) return 'killed';
  if (shell.wasJustTypedTo) return 'asked';
  const hadNoReason = shell.state === 'promptIdle' || (isShell && code !== 0);
  return hadNoReason || code === 'unknown' ? 'killed' : 'finished';
}
