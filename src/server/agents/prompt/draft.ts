import { ALT, CTRL, type KeyEvent } from '../../../vt/input/events.ts';
import { isCharacter } from '../../../vt/input/keys.ts';
import { screenLines } from '../../../vt/read.ts';
import type { VirtualTerminal } from '../../../vt/terminal.ts';

const MAX_LENGTH = 4096;
/** Fewer characters than this may have been shortcuts, which put nothing in the input box. */
const SURE_LENGTH = 4;
const TAIL_LENGTH = 16;
const PROMPT_SIGN = /^[\s│┃]*[❯›>]/;
/** These can put text there that was never typed: from history, a completion, the clipboard or an editor. */
const RECALLING_KEYS = /^(Up|Down|Tab|C-[gnprvy])$/;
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
  /** The input line before a key that may have filled it. */
  private lineBefore: string | undefined;
  /** An agent takes an Enter that comes right behind text for part of a paste, and sends nothing. */
  private entered = '';

  constructor(private readonly vt: VirtualTerminal) {}

  add(text: string): void {
    this.text = (this.text + text).slice(-MAX_LENGTH);
  }

  press({ key, mods, text }: KeyEvent): void {
    const name = `${mods & CTRL ? 'C-' : ''}${mods & ALT ? 'M-' : ''}${key}`;
    const isEnter = key === 'Enter' || key === 'KPEnter';
    if (isCharacter(name)) this.add(text ?? key);
    else if (name === 'C-j' || (isEnter && (mods || this.text.endsWith('\\')))) this.add('\n');
    else if (isEnter) this.clear(this.text);
    else if (name === 'C-c') this.clear();
    else if (name === 'BSpace') this.text = this.text.replace(/.$/su, '');
    else if (name === 'C-u') this.text = this.text.slice(0, Math.max(0, this.text.lastIndexOf('\n')));
    else if (RECALLING_KEYS.test(name)) this.lineBefore ??= this.inputLine();
    else this.isEdited ||= this.text !== '';
  }

  clear(entered = ''): void {
    this.text = '';
    this.isEdited = false;
    this.lineBefore = undefined;
    this.entered = tailOf(entered);
  }

  /** Whether the screen has the end of this text, or the stand-in that agents show for a long paste. */
  shows(text: string): boolean {
    return squeezed(screenLines(this.vt).join('')).includes(tailOf(text)) || FOLDED_PASTE.test(this.inputLine());
  }

  get isPending(): boolean {
    const typed = squeezed(this.text);
    if (typed.length >= SURE_LENGTH && !this.isEdited) return true;
    if (this.entered && squeezed(this.vt.marks.textBeforeCursor).endsWith(this.entered)) return true;
    const line = this.inputLine();
    if (this.lineBefore !== undefined && line !== this.lineBefore && squeezed(line.replace(PROMPT_SIGN, '')))
      return true;
    if (!this.isEdited) return typed !== '' && squeezed(line).endsWith(typed);
    const words = this.text.split(/\s+/).filter(Boolean);
    return this.shows(this.text) && typed.length >= SURE_LENGTH ? true : words.some((word) => line.includes(word));
  }

  /** An agent that draws a cursor of its own leaves the real one anywhere. */
  private inputLine(): string {
    const { screen, marks } = this.vt;
    const signed = screen.cursor.visible ? undefined : screenLines(this.vt).findLast((line) => PROMPT_SIGN.test(line));
    const line = signed ?? (screen.isAlternate ? marks.textBeforeCursor : marks.cursorLine);
    return line.trimEnd();
  }
}
