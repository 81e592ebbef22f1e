import { EventEmitter } from 'node:events';
import { ProgramaError } from '../../../protocol/errors.ts';
import { type ExitCode, knownCode } from '../../../protocol/exit-code.ts';
import { RELEASE } from '../../../protocol/release.ts';
import { encodeInput } from '../../../vt/input/encode.ts';
import type { InputEvent } from '../../../vt/input/events.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { type TerminalListener, type TerminalState, VirtualTerminal } from '../../../vt/terminal.ts';
import { AgentTracker } from '../../features/agents/tracker.ts';
import { GitWatch } from '../../features/branches/watch.ts';
import { removeSurface } from '../../model/remove.ts';
import type { TerminalSurface } from '../../model/state.ts';
import type { Core } from '../core.ts';
import { Alerts } from '../notifications/alerts.ts';
import type { CommandRecord } from '../shell/command-log.ts';
import { withIntegration } from '../shell/inject.ts';
import { type SavedShell, Shell } from '../shell/shell.ts';
import { causeOfExit } from './exit-cause.ts';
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
export class Terminal {
  readonly vt: VirtualTerminal;
  /** Undefined once the program has ended. */
  pty: Pty | undefined;
  readonly foreground: ForegroundWatch;
  readonly shell: Shell;
  readonly alerts: Alerts;
  readonly git: GitWatch;
  readonly feed = new OutputFeed(
    this,
    () => this.handleOutput(),
    (bytes) => this.core.saver.noteStep(this, bytes),
  );
  /** `exit` when its program has ended; `close` when its surface has gone, while the screen can still be read. */
  readonly lifecycle = new EventEmitter<{ exit: []; close: [] }>().setMaxListeners(0);
  /** Of two terminals, the one that printed last has the higher. */
  lastOutputTurn = 0;
  readonly agent: AgentTracker;

  private readonly outputListeners = new Set<() => void>();

  constructor(
    private readonly core: Core,
    readonly surface: TerminalSurface,
    size: { cols: number; rows: number },
  ) {
    this.foreground = new ForegroundWatch(core, this);
    const listener: TerminalListener = {
      reply: (data) => {
        if (this.pty && this.pty.queuedBytes < MAX_QUEUED_REPLY_BYTES) this.pty.write(Buffer.from(data));
      },
      title: (title) => this.foreground.setTitle(safeText(title).trim()),
      bell: () => this.alerts.bell(),
      clipboard: (base64) => core.clients.copy(surface, base64),
      error: (error) => core.log.error('terminal', error),
    };
    this.vt = new VirtualTerminal(size, core.settings.values['terminal.scrollbackLines'], listener, OPTIONS);
    this.vt.setHost(core.clients.host);
    this.shell = new Shell(core, this);
    this.alerts = new Alerts(core, this);
    this.git = new GitWatch(core, this);
    this.agent = new AgentTracker(core, this);
    // Replaying the log brings back the screen, but not what the shell has told.
    for (const event of ['prompt', 'commandStarted', 'commandFinished'] as const)
      this.shell.on(event, () => core.saver.noteTerminal(this));
  }

  /** Starts a program, and only then ends the one before it. */
  run(program: Program, paneEnv: Record<string, string>): void {
    const { cols, rows } = this.vt.screen;
    const { file, directory: cwd } = program;
    const integrated = this.core.settings.values['terminal.shellIntegration'] && withIntegration(program, paneEnv);
    const { args, env } = integrated || { args: program.args, env: paneEnv };
    const pty = new Pty({ file, args, env, cwd, cols, rows, ...this.ptyListener() });
    this.shell.reset(null);
    if (this.pty) this.agent.reset();
    if (this.pty) this.core.terminals.hangUp(this.pty);
    this.feed.abandon();
    if (this.pty || this.surface.exitCode !== null) {
      this.core.saver.noteStep(this, RESET);
      this.vt.write(RESET);
    }
    this.pty = pty;
    this.git.check();
    if (program.isInteractiveShell) this.shell.expectPrompt(integrated ? program.command : undefined);
    this.core.clients.screenChanged(this);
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
    this.pty.resize(this.vt.screen.cols, this.vt.screen.rows);
  }

  resume(): void {
    // What was read but not yet parsed comes first.
    this.feed.write('');
    this.core.saver.noteTerminal(this);
    this.git.check();
    this.agent.resume();
    this.core.ports.noteCommand(this.surface.id);
    this.pty?.thaw();
  }

  /** A read may have been lost with the last server. A change of size makes the program draw its screen again. */
  forceRedraw(): void {
    const { pty, vt } = this;
    if (!pty) return;
    this.shell.resyncState();
    pty.resize(vt.screen.cols, vt.screen.rows - 1 || 2);
    setTimeout(() => pty.resize(vt.screen.cols, vt.screen.rows), REDRAW_MS);
  }

  /** For the server's end, or a handover. */
  freeze(): void {
    this.shell.earlyInput.release();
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
    if (this.agent.input.holdsBack(bytes)) return;
    pty.write(bytes);
    this.agent.input.noteSent(bytes);
    this.shell.noteInput(bytes);
    this.core.saver.noteTerminal(this);
  }

  /** True if the size changed. */
  resize(cols: number, rows: number): boolean {
    const { vt, pty } = this;
    const hasChanged = vt.resize(cols, rows, () => pty?.resize(vt.screen.cols, vt.screen.rows));
    if (hasChanged) this.core.saver.noteStep(this, { cols, rows });
    return hasChanged;
  }

  dispose(): void {
    this.lifecycle.emit('close');
    if (this.pty) this.core.terminals.hangUp(this.pty);
    this.pty = undefined;
    this.feed.abandon();
    this.shell.reset(null);
    this.agent.reset();
    this.foreground.dispose();
    this.git.dispose();
    this.vt.dispose();
    this.core.saver.forget(this);
  }

  private ptyListener(): PtyListener {
    return {
      onData: (bytes) => {
        this.core.terminals.typing.noteOutput(this, bytes);
        this.feed.receive(bytes);
      },
      onExit: (code, bySignal) => this.feed.whenCaughtUp(() => this.handleExit(code, bySignal)),
    };
  }

  private handleOutput(): void {
    this.lastOutputTurn = ++outputTurns;
    this.core.clients.screenChanged(this);
    for (const listener of this.outputListeners) listener();
    this.foreground.checkSoon();
    this.core.terminals.compressor.noteOutput(this);
  }

  private handleExit(code: ExitCode, bySignal: boolean): void {
    const { core, surface } = this;
    this.pty = undefined;
    surface.exitCode = code;
    const spot = core.find.spotOf(surface.id);
    const leaving = spot && !core.tmux.exits.keeps(spot) && spot;
    if (leaving) core.saver.noteExit(leaving, this, causeOfExit(this, code, bySignal));
    this.shell.reset(knownCode(code));
    this.lifecycle.emit('exit');
    this.agent.reset(code);
    if (leaving) removeSurface(core.state, leaving);
    core.settle();
  }
}
