import { setTimeout as sleep } from 'node:timers/promises';
import { ProgramaError } from '../../../../protocol/errors.ts';
import { encodeText } from '../../../../vt/input/encode.ts';
import { encodePaste } from '../../../../vt/input/paste.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import { withDeadline } from '../../../host/deadline.ts';
import { nowInSeconds } from '../claims.ts';
import type { InputBox } from '../detection/input-box.ts';
import { squeezed } from '../detection/sample.ts';
import { trackerOf } from '../tracker.ts';
import type { AgentInput } from './input.ts';
import { lookAt, type Obstacle, patienceWith, refusal, type Scene } from './obstacle.ts';

const CHECK_EVERY_MS = 20;
const LOOK_EVERY_MS = 100;
/** Agents take an Enter within about 120 ms of other input for part of a paste. */
export const GAP_MS = 160;
/** A key may take this long to show in the box, and an Enter to start its turn. */
const KEY_SHOWS_MS = 600;
/** For a program that shows nothing of what it reads. */
const SILENT_GAP_MS = 700;
/** Other input is held meanwhile, so a program that does not read gets no longer than this. */
const MAX_UNREAD_MS = 10_000;
/** An agent at rest whose box is unchanged this long after an Enter has dropped it. */
const LOST_ENTER_MS = 4000;
/** How long a person's message waits for half-typed input to be sent or cleared. */
const SOON_MS = 5000;
/** While a box is drawn again, an old dialog above it can look like an open one. */
const REDRAW_MS = 2000;
const MAX_ENTERS = 3;
/** Stands for a long paste in an input box. */
const FOLDED_PASTE = /^\[paste[^\]]*\]$/i;
/** After these, Enter would pick a file or a command from a list, or start a new line. */
const OPEN_ENDED = /(^|\s)[@#$/]\S*$|\\$/;

/** Where the program takes no bracketed paste, a CR would submit and any other control would be a key. */
export function pastable(text: string): string {
  const plain = text
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trim();
  if (!plain) throw new ProgramaError('invalid_params', 'text must not be blank');
  return plain;
}

export interface SubmissionOptions {
  /** Also into a program that is not known to be an agent. */
  force: boolean;
  /** An agent may fold a prompt into the turn under way, and then nothing tells how that prompt fared. */
  waitsForRest?: boolean;
}

/** One prompt on its way into a terminal. It is pasted only into an input box that is seen empty, and entered once. */
export class Submission {
  /** What it is waiting behind. */
  private obstacle: Obstacle = 'typing';
  hasWaitedForRest = false;
  hasBegun = false;
  private readonly text: string;
  private readonly input: AgentInput;

  constructor(
    private readonly terminal: Terminal,
    text: string,
    private readonly options: SubmissionOptions,
  ) {
    this.input = trackerOf(terminal).input;
    this.text = pastable(text);
  }

  /** Calls `onEnter` in the same tick as it presses Enter. Once the text is pasted, `signal` no longer stops it. */
  async send(signal: AbortSignal, onEnter: () => void): Promise<void> {
    const { terminal } = this;
    for (let since = performance.now(); ; await sleep(LOOK_EVERY_MS)) {
      signal.throwIfAborted();
      const scene = await lookAt(terminal, this.options.force, this.input.unsent);
      signal.throwIfAborted();
      const obstacle = scene.obstacle ?? this.reasonToWait(scene);
      if (!obstacle) return this.input.exclusively((write) => this.type(scene, write, onEnter));
      if (obstacle !== this.obstacle) since = performance.now();
      this.obstacle = obstacle;
      this.hasWaitedForRest ||= obstacle === 'working';
      if (performance.now() - since >= patienceWith(obstacle)) throw refusal(terminal, obstacle);
    }
  }

  /** For a person, who does not wait for the turn that follows. `outcome` ends the message of a refusal. */
  sendSoon(caller: AbortSignal, outcome?: string, onEnter = (): void => {}): Promise<void> {
    return withDeadline(SOON_MS, caller, (signal) =>
      this.send(signal, onEnter).catch((error: unknown) => {
        throw error !== signal.reason || caller.aborted ? error : this.refusal(outcome);
      }),
    );
  }

  /** For when time is up. */
  refusal(outcome?: string): ProgramaError {
    return refusal(this.terminal, this.obstacle, outcome);
  }

  private reasonToWait({ box, isWorking }: Scene): Obstacle | undefined {
    const { shell } = this.terminal;
    if (box?.text ? !this.isOurs(box.text) : !box && shell.typed.isHalfTyped) return 'draft';
    if (isWorking && this.options.waitsForRest) return 'working';
    return this.input.isTakenUp || performance.now() - shell.typed.lastKeyAt < KEY_SHOWS_MS ? 'typing' : undefined;
  }

  /** An earlier try was stopped short of its Enter. A box may show only the end of its text, or a token for it. */
  private isOurs(shown: string): boolean {
    const isLeftOver = this.input.unsent === this.text;
    return isLeftOver && (FOLDED_PASTE.test(shown) || squeezed(this.text).endsWith(squeezed(shown)));
  }

  private async type(before: Scene, write: (bytes: Uint8Array) => void, onEnter: () => void): Promise<void> {
    const { terminal, text, input } = this;
    this.hasBegun = true;
    input.unsent = text;
    if (!before.box?.text)
      write(encodePaste(OPEN_ENDED.test(text) ? `${text} ` : text, terminal.vt.modes.bracketedPaste));
    const shown = await (before.knowsBox ? this.whenShown() : this.whenQuiet());
    if (typeof shown === 'string') throw refusal(terminal, shown, 'The text was pasted, but Enter was not pressed');
    write(encodeText('\r', terminal.vt.modes));
    input.unsent = undefined;
    input.answeredAt = input.enteredAt = nowInSeconds();
    onEnter();
    // Input right behind an Enter would make that look like part of a paste, too.
    await sleep(GAP_MS);
    for (let box = shown, tries = 0; box && tries < MAX_ENTERS; tries++) {
      box = await this.unsubmitted(box);
      if (box) write(encodeText('\r', terminal.vt.modes));
    }
  }

  /** The box, if it still holds the text. An agent that is short of CPU can drop an Enter, or take it for a new line. */
  private async unsubmitted(before: InputBox): Promise<InputBox | undefined> {
    const heightOf = ({ firstLine, lastLine }: InputBox): number => lastLine - firstLine;
    for (let waited = 0; waited < MAX_UNREAD_MS; waited += LOOK_EVERY_MS) {
      const { obstacle, box, isWorking } = await lookAt(this.terminal, this.options.force);
      if (obstacle || box?.text !== before.text) break;
      if (heightOf(box) > heightOf(before) || (waited >= LOST_ENTER_MS && !isWorking)) return box;
      await sleep(LOOK_EVERY_MS);
    }
    return undefined;
  }

  /** Waits until the box has held the same text for a moment. */
  private async whenShown(): Promise<Obstacle | InputBox | undefined> {
    const startedAt = performance.now();
    let [shown, since] = ['', startedAt];
    for (; ; await sleep(CHECK_EVERY_MS)) {
      const { obstacle, box } = await lookAt(this.terminal, this.options.force);
      const now = performance.now();
      const text = obstacle ?? box?.text ?? '';
      if (text !== shown) [shown, since] = [text, now];
      // An agent that is still loading may put its box away for some seconds.
      const mayPass = obstacle === 'no_input_box' || (obstacle === 'approval' && now - since < REDRAW_MS);
      if (obstacle && !mayPass && now - since >= patienceWith(obstacle)) return obstacle;
      if (!obstacle && text && now - since >= GAP_MS && !this.terminal.pty?.queuedBytes) return box;
      if (now - startedAt > MAX_UNREAD_MS) return obstacle ?? 'unread';
    }
  }

  /** Where the look of the box is not known, output is the only sign that the program has read the text. */
  private async whenQuiet(): Promise<Obstacle | undefined> {
    const { terminal } = this;
    for (let waited = 0; terminal.pty?.queuedBytes; waited += CHECK_EVERY_MS) {
      if (waited > MAX_UNREAD_MS) return 'unread';
      await sleep(CHECK_EVERY_MS);
    }
    const latest = performance.now() + SILENT_GAP_MS;
    let dueAt = latest;
    const stop = terminal.onOutput(() => {
      dueAt = Math.min(performance.now() + GAP_MS, latest);
    });
    while (performance.now() < dueAt) await sleep(CHECK_EVERY_MS);
    stop();
    const { obstacle } = await lookAt(terminal, this.options.force, this.text);
    // After a text of several lines, the cursor has left the line with the prompt.
    return obstacle === 'no_prompt' || obstacle === 'starting' ? undefined : obstacle;
  }
}
