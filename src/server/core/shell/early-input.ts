import { ProgramaError } from '../../../protocol/errors.ts';
import type { InputModes } from '../../../vt/input/events.ts';
import type { Pty } from '../terminals/pty.ts';
import { PromptWait } from './readiness.ts';
import type { Runs } from './runs.ts';
import type { ShellTerminal } from './shell.ts';

const MAX_HELD_BYTES = 64 * 1024 * 1024;
/** Like `Update? [Y/n] ` or `Enter passphrase: `. */
const QUESTION = /(\?|[yn]\/[yn]o?[\])]:?|pass(word|phrase)\b.*:) *$/i;

/** Input becomes bytes only as it is sent, since a shell sets its modes at its prompt. */
type Input = (modes: InputModes) => Uint8Array;

/** Holds what scripts send to a new shell until its first prompt: start-up files may read or discard earlier keys. */
export class EarlyInput {
  /** Settles once nothing is held. */
  sent: Promise<void> = Promise.resolve();
  private held: { pty: Pty; inputs: Input[]; bytes: number } | undefined;
  /** The program whose start has been waited for. */
  private started: Pty | undefined;

  constructor(
    private readonly terminal: ShellTerminal,
    private readonly runs: Runs,
  ) {}

  /** True if it is held. */
  send(input: Input): boolean {
    const { pty, vt, surface } = this.terminal;
    const bytes = input(vt.modes);
    if (this.held?.pty !== pty) this.held = undefined;
    if (!pty || !this.mustWait(pty)) {
      this.terminal.write(bytes);
      return false;
    }
    const held = this.held ?? this.holdFor(pty);
    if (held.bytes + bytes.length > MAX_HELD_BYTES)
      throw new ProgramaError('limit_reached', `the shell in ${surface.ref} is starting, and 64 MiB of input await it`);
    held.inputs.push(input);
    held.bytes += bytes.length;
    return true;
  }

  /** Sends what is held, whether or not the shell is ready. */
  release(): void {
    const { held, terminal } = this;
    this.held = undefined;
    if (!held || held.pty !== terminal.pty) return;
    this.started = held.pty;
    for (const input of held.inputs) terminal.write(input(terminal.vt.modes));
  }

  private mustWait(pty: Pty): boolean {
    const { shell, vt } = this.terminal;
    const { start } = shell;
    const isStarting = !!start && performance.now() < start.until && this.started !== pty && !vt.screen.isAlternate;
    const shown = isStarting ? vt.marks.textBeforeCursor : '';
    // The start-up files wait for an answer, so no prompt will come before it.
    if (QUESTION.test(shown)) return false;
    if (this.held || this.runs.firstCommand) return true;
    return isStarting && (start.markingShell !== undefined || shown === '');
  }

  private holdFor(pty: Pty): NonNullable<EarlyInput['held']> {
    const held = { pty, inputs: [], bytes: 0 };
    this.held = held;
    const { terminal } = this;
    const isReady = this.runs.firstCommand ?? new PromptWait(terminal).untilStarted();
    const release = (): void => {
      if (this.held === held) this.release();
    };
    // It can fail only as a write does, to a program that has stopped reading.
    this.sent = isReady.then(release, release).catch(() => {});
    return held;
  }
}
