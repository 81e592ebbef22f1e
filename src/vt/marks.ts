import type { History } from './history.ts';
import { CONTINUED, plainText } from './packed.ts';
import { joinRows } from './reflow.ts';
import { locateCursorLine, textBeforeCursor } from './xterm/cursor-line.ts';
import type { Screen } from './xterm/screen.ts';

/** An OSC 133 sequence. A starts a prompt, B ends it, C starts a command's output, and D ends that. */
export interface Mark {
  kind: string;
  fields: string[];
}

const MAX_PROMPTS = 10_000;
/** A prompt that continues a command, or stands at the right edge. */
const MINOR_PROMPT = /^k=[scr]$/;

/** Where a shell's prompts are, by line id, and the text around them. All of it concerns the normal screen. */
export class Marks {
  /** Ascending. */
  promptIds: number[] = [];
  /** Called in the middle of parsing, when the screen is as the mark found it. */
  onMark: (mark: Mark) => void = () => {};
  /** Gets the URL of an OSC 7. */
  onDirectory: (url: string) => void = () => {};

  constructor(
    private readonly screen: Screen,
    private readonly history: History,
  ) {
    screen.onOsc(133, (data) => {
      const [kind = '', ...fields] = data.split(';', 16);
      if (kind === 'A' && fields.some((field) => MINOR_PROMPT.test(field))) return;
      if (kind === 'A' && !screen.isAlternate) this.addPrompt();
      this.onMark({ kind, fields });
    });
    screen.onOsc(7, (url) => this.onDirectory(url));
    screen.onReset(() => this.dropFrom(history.endId));
  }

  get cursorLineId(): number {
    const { history, screen } = this;
    const followsOpenLine = history.hasOpenLine && !screen.xterm.buffer.normal.getLine(0)?.isWrapped;
    return history.endId + (followsOpenLine ? 1 : 0) + locateCursorLine(screen.xterm).index;
  }

  get textBeforeCursor(): string {
    return textBeforeCursor(this.screen.xterm);
  }

  /** The text of the lines that are still kept, from id `from` up to, but without, `to`. Each ends in a newline. */
  text(from: number, to: number, textOf = plainText): string {
    const { history } = this;
    const [first, last] = [from, to].map((id) => Math.max(0, id - history.endId));
    const older = from < history.endId ? history.lines(from, to) : [];
    return [...older, ...(last ? this.screenLines().slice(first, last) : [])]
      .map((line) => textOf(line) + (line.endsWith(CONTINUED) ? '' : '\n'))
      .join('');
  }

  /** The whole of the cursor's line. */
  get cursorLine(): string {
    const id = this.cursorLineId;
    return this.text(id, id + 1).slice(0, -1);
  }

  private screenLines(): string[] {
    const { history } = this;
    const { rows, startsMidLine } = this.screen.readNormal();
    return joinRows(history.hasOpenLine ? [{ packed: history.openLine, continues: startsMidLine }, ...rows] : rows);
  }

  private addPrompt(): void {
    const id = this.cursorLineId;
    // A prompt above older ones has been drawn over them.
    this.dropFrom(id);
    if (this.promptIds.push(id) > MAX_PROMPTS) this.promptIds.splice(0, MAX_PROMPTS / 10);
  }

  private dropFrom(id: number): void {
    this.promptIds.length = this.promptIds.findLastIndex((kept) => kept < id) + 1;
  }
}
