import { processes } from '../../host/processes.ts';
import { surfaceTitle } from '../../model/state.ts';
import type { Hub } from '../hub.ts';
import type { ShellTerminal } from '../shell/shell.ts';

/** Long enough for a typed command to have started; it also bounds the checks during a flood. */
const CHECK_DELAY_MS = 250;
/** For a program that has printed without a pause, and without a key, through so many checks: an agent's spinner. */
const STEADY = { checks: 8, delayMs: 1000 };
/** The pauses between the last looks after output has stopped, for a program that starts late and prints nothing. */
const AFTER_OUTPUT_MS = [1000, 2000, 4000];

/** Keeps a surface's command, directory and title up to date. Output prompts the checks, so a quiet terminal costs nothing. */
export class ForegroundWatch {
  /** When the terminal last printed, to within the delay. Unix time, in milliseconds. */
  activeAt = Date.now();
  private timer: NodeJS.Timeout | undefined;
  private quietTimer: NodeJS.Timeout | undefined;
  private leaderPid: number | undefined;
  /** In checks that output prompted. Up to 1, the title came with the latest output. */
  private titleAge = 0;
  private steadyChecks = 0;

  constructor(
    private readonly core: Hub,
    private readonly terminal: ShellTerminal,
  ) {}

  setTitle(title: string): void {
    const { surface, hooks } = this.terminal;
    const shown = surfaceTitle(surface);
    this.titleAge = 0;
    surface.programTitle = title || null;
    hooks.emit('title');
    if (surfaceTitle(surface) !== shown) this.core.publish();
  }

  checkSoon(): void {
    if (this.timer) return;
    clearTimeout(this.quietTimer);
    const hasPaused = Date.now() - this.activeAt > STEADY.delayMs;
    const wasTypedTo = performance.now() - this.terminal.shell.typed.lastKeyAt < 2 * STEADY.delayMs;
    this.steadyChecks = hasPaused || wasTypedTo ? 0 : this.steadyChecks + 1;
    const delay = this.steadyChecks > STEADY.checks ? STEADY.delayMs : CHECK_DELAY_MS;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.activeAt = Date.now();
      this.titleAge++;
      void this.check().then(() => this.terminal.hooks.emit('active'));
      this.checkWhileQuiet(AFTER_OUTPUT_MS);
    }, delay);
  }

  dispose(): void {
    clearTimeout(this.timer);
    clearTimeout(this.quietTimer);
  }

  private checkWhileQuiet([delay, ...later]: number[]): void {
    if (delay === undefined) return;
    this.quietTimer = setTimeout(() => {
      void this.check();
      this.checkWhileQuiet(later);
    }, delay);
  }

  private async check(): Promise<void> {
    const { pty, surface } = this.terminal;
    const leader = pty && (await processes.foregroundOf(pty.pid));
    if (!leader || pty !== this.terminal.pty) return;
    this.terminal.hooks.emit('foreground', leader);
    // A title outlives the program that set it, and would name the next one wrongly.
    const isStale = leader.pid !== this.leaderPid && this.titleAge > 1;
    const { command } = leader;
    const directory = leader.directory ? this.terminal.shell.nameDirectory(leader.directory) : surface.directory;
    const programTitle = isStale ? null : surface.programTitle;
    this.leaderPid = leader.pid;
    if (command === surface.command && directory === surface.directory && programTitle === surface.programTitle) return;
    Object.assign(surface, { command, directory, programTitle });
    this.core.publish();
  }
}
