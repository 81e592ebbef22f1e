import { ALT, CTRL, type KeyEvent } from '../../../vt/input/events.ts';
import { isCharacter } from '../../../vt/input/keys.ts';
import { screenLines } from '../../../vt/read.ts';
import type { VirtualTerminal } from '../../../vt/terminal.ts';
import { cursorRow } from '../../../vt/xterm/cursor-line.ts';

const MAX_LENGTH = 4096;
/** Fewer characters than this may have been shortcuts, which put nothing in the input box. */
const SURE_LENGTH = 4;
const TAIL_LENGTH = 16;
const PROMPT_SIGN = /^[\s│┃]*[❯›>]/;
/** These can put text there that was never typed: from history, a completion, the clipboard or an editor, or by undo. */
const RECALLING_KEYS = /^((M-)?Up|Down|Tab|C-[gnprvy_]|M-y)$/;
/** How long an agent gets to draw what such a key has brought. */
const RECALL_MS = 1000;
const FOLDED_PASTE = /\[Pasted/i;

/** A box wraps text, and draws its edges in between. */
const squeezed = (text: string): string => text.replace(/[\s│┃]/g, '');
const tailOf = (text: string): string => squeezed(text).slice(-TAIL_LENGTH);

/** Follows what is typed to an agent, to tell whether its input box holds something. No agent says so itself. */
export class Draft {
  /** What plain typing has left. */
  text = '';
  /** A key was used whose effect only the screen knows. */
  private isEdited = false;
  /** The input line before the draft's first key, with any hint that an empty box shows. */
  private emptyLine: string | undefined;
  private recalledAt: number | undefined;
  /** An agent takes an Enter that comes right behind text for part of a paste, and sends nothing. */
  private entered = '';

  constructor(private readonly vt: VirtualTerminal) {}

  add(text: string): void {
    this.emptyLine ??= this.inputLine();
    this.text = (this.text + text).slice(-MAX_LENGTH);
  }

  press({ key, mods, text }: KeyEvent): void {
    const name = `${mods & CTRL ? 'C-' : ''}${mods & ALT ? 'M-' : ''}${key}`;
    const isEnter = key === 'Enter' || key === 'KPEnter';
    if (isCharacter(name)) this.add(text ?? key);
    else if (name === 'C-j' || (isEnter && (mods || this.text.endsWith('\\')))) this.add('\n');
    else if (isEnter) this.clear(this.isFilledUnseen ? this.inputLine().replace(PROMPT_SIGN, '') : this.text);
    else if (name === 'C-c') this.clear();
    else if (name === 'BSpace') this.text = this.text.replace(/.$/su, '');
    else if (name === 'C-u') this.text = this.text.slice(0, Math.max(0, this.text.lastIndexOf('\n')));
    else if (RECALLING_KEYS.test(name)) this.noteRecall();
    else this.isEdited ||= this.text !== '';
  }

  clear(entered = ''): void {
    this.text = '';
    this.isEdited = false;
    this.emptyLine = this.recalledAt = undefined;
    this.entered = tailOf(entered);
  }

  /** Whether the screen has the end of this text, or the stand-in that agents show for a long paste. */
  shows(text: string): boolean {
    return squeezed(screenLines(this.vt).join('')).includes(tailOf(text)) || FOLDED_PASTE.test(this.inputLine());
  }

  get isPending(): boolean {
    const typed = squeezed(this.text);
    if (typed.length >= SURE_LENGTH && !this.isEdited) return true;
    if (this.entered && squeezed(this.beforeCursor).endsWith(this.entered)) return true;
    if (this.recalledAt !== undefined && performance.now() - this.recalledAt < RECALL_MS) return true;
    if (this.isFilledUnseen) return true;
    const line = this.inputLine();
    if (!this.isEdited) return typed !== '' && [line, this.beforeCursor].some((text) => squeezed(text).endsWith(typed));
    const words = this.text.split(/\s+/).filter(Boolean);
    return this.shows(this.text) && typed.length >= SURE_LENGTH ? true : words.some((word) => line.includes(word));
  }

  private noteRecall(): void {
    this.emptyLine ??= this.inputLine();
    this.recalledAt = performance.now();
  }

  /** After a recall, or an erasure away from the end, the box may hold what `text` does not. */
  private get isFilledUnseen(): boolean {
    if (this.recalledAt === undefined && !this.isEdited) return false;
    const line = this.inputLine();
    return line !== this.emptyLine && squeezed(line.replace(PROMPT_SIGN, '')) !== '';
  }

  private get beforeCursor(): string {
    const { screen, marks } = this.vt;
    return screen.isAlternate ? cursorRow(screen.xterm).beforeCursor : marks.textBeforeCursor;
  }

  /** An agent that draws a cursor of its own leaves the real one anywhere. */
  private inputLine(): string {
    const { screen, marks } = this.vt;
    const signed = screen.cursor.visible ? undefined : screenLines(this.vt).findLast((line) => PROMPT_SIGN.test(line));
    const line = signed ?? (screen.isAlternate ? cursorRow(screen.xterm).whole : marks.cursorLine);
    return line.trimEnd();
  }
}
