import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import { processes } from '../../host/processes.ts';
import { type PanePlace, placePanes } from '../../model/arrange.ts';
import type { Spot, Surface, TerminalSurface, Window } from '../../model/state.ts';
import { allWorkspaces, isTerminal } from '../../model/state.ts';
import { type EnvironmentSources, paneEnvironment } from './environment.ts';
import { HistoryCompressor } from './history-compressor.ts';
import type { Program } from './program.ts';
import type { Pty } from './pty.ts';
import { SteadyOutput } from './steady-output.ts';
import { Terminal } from './terminal.ts';
import { Typing } from './typing.ts';

/** A process can sit in the kernel beyond even SIGKILL. The server does not wait for that. */
const END_TIMEOUT_MS = 4000;

function sizeAt(spot: Spot): { cols: number; rows: number } {
  const { content } = placePanes(spot)[spot.workspace.panes.indexOf(spot.pane)] as PanePlace;
  return { cols: content.width, rows: content.height };
}

/** The live terminal of each surface in the model. */
export class Terminals {
  readonly typing = new Typing();
  readonly steadyOutput = new SteadyOutput();
  private readonly compressor = new HistoryCompressor();
  private readonly partMakers: ((terminal: Terminal) => unknown)[] = [];
  private readonly byId = new Map<string, Terminal>();
  private readonly ending = new Set<Promise<void>>();

  constructor(private readonly core: EnvironmentSources) {}

  /** Gives each new terminal a part, which can listen to its hooks. Returns the way to find a terminal's part. */
  addPart<Part>(make: (terminal: Terminal) => Part): (terminal: Terminal) => Part {
    const parts = new WeakMap<Terminal, Part>();
    this.partMakers.push((terminal) => parts.set(terminal, make(terminal)));
    return (terminal) => parts.get(terminal) as Part;
  }

  of(surface: TerminalSurface): Terminal {
    return this.byId.get(surface.id) as Terminal;
  }

  get(surfaceId: string): Terminal | undefined {
    return this.byId.get(surfaceId);
  }

  all(): Iterable<Terminal> {
    return this.byId.values();
  }

  /** Where its program is now: asked of the system where that is quick, else as last seen. */
  directoryOf(surface: Surface): string {
    const terminal = this.get(surface.id);
    const seen = terminal?.pty && processes.foregroundNow?.(terminal.pty.pid)?.directory;
    return seen ? terminal.shell.nameDirectory(seen) : surface.directory;
  }

  /** Runs a program in a surface that is already in the model, at the size that its pane has there. */
  start(spot: Spot<TerminalSurface>, program: Program, launch = spot.surface.launch): void {
    const { surface } = spot;
    const terminal = this.get(surface.id) ?? this.create(spot);
    try {
      terminal.run(program, paneEnvironment(this.core, spot, program.directory, launch.env));
    } catch (error) {
      throw new ProgramaError('unavailable', `cannot open a terminal for ${program.file}: ${messageOf(error)}`);
    }
  }

  /** A terminal with no program yet. It ends when its surface has left the model. */
  create(spot: Spot<TerminalSurface>): Terminal {
    const terminal = new Terminal(this.core, spot.surface, sizeAt(spot), (pty) => this.hangUp(pty));
    terminal.hooks.on('read', (bytes) => {
      this.typing.noteOutput(terminal, bytes);
      this.steadyOutput.noteRead(terminal, bytes.length);
    });
    for (const makePart of this.partMakers) makePart(terminal);
    terminal.onOutput(() => this.compressor.noteOutput(terminal));
    this.byId.set(spot.surface.id, terminal);
    return terminal;
  }

  fit(spot: Spot<TerminalSurface>): void {
    const { cols, rows } = sizeAt(spot);
    this.of(spot.surface).resize(cols, rows);
  }

  /** Gives each terminal the size of its pane, and ends those whose surface has gone. */
  reconcile(holdsSizes: (window: Window) => boolean): void {
    const { state, settings } = this.core;
    const gone = new Set(this.byId.values());
    for (const at of allWorkspaces(state)) {
      const isHeld = holdsSizes(at.window);
      placePanes(at).forEach(({ content }, index) => {
        for (const surface of at.workspace.panes[index]?.surfaces.filter(isTerminal) ?? []) {
          const terminal = this.of(surface);
          gone.delete(terminal);
          terminal.vt.history.setLimit(settings.values['terminal.scrollbackLines']);
          if (!isHeld && terminal.resize(content.width, content.height)) terminal.hooks.emit('resized');
        }
      });
    }
    for (const terminal of gone) this.end(terminal);
  }

  hangUp(pty: Pty): void {
    const ended = pty.hangUp().then(() => void this.ending.delete(ended));
    this.ending.add(ended);
  }

  async endAll(): Promise<void> {
    for (const terminal of this.byId.values()) terminal.dispose();
    await Promise.race([Promise.all(this.ending), new Promise((resolve) => setTimeout(resolve, END_TIMEOUT_MS))]);
  }

  private end(terminal: Terminal): void {
    this.byId.delete(terminal.surface.id);
    terminal.dispose();
  }
}
