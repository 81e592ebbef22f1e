import { PASTE_END, PASTE_START } from '../../../vt/input/paste.ts';
import type { Marks } from '../../../vt/marks.ts';

/** Only the end of long input says anything about the line. */
const MAX_BYTES = 4096;
/** Mouse and focus reports, Ctrl-L and Ctrl-D: none puts text on a line. */
const NOT_TEXT = /\x1b\[(<[\d;]+[mM]|M...|[IO]|(108|100);5u)|[\x04\x0c]/gs;
/** Enter, and Ctrl-C, Ctrl-Z and Ctrl-\ , also as kitty keys. */
const LINE_END = /[\r\n\x03\x1a\x1c]|\x1b\[(?:13|99;5)u/;

/** What is left of these keys once Backspace, Ctrl-U and Ctrl-W have had their effect. */
function edited(keys: string): string {
  let text = '';
  for (const key of keys) {
    if (key === '\x7f' || key === '\b') text = text.replace(/.$/su, '');
    else if (key === '\x15') text = '';
    else if (key === '\x17') text = text.slice(0, text.trimEnd().lastIndexOf(' ') + 1);
    else text += key;
  }
  return text;
}

export interface SavedLine {
  before: string;
  atShell: string;
}

/** Follows what is typed into a terminal, to tell whether a shell holds the start of a line. No shell says so itself. */
export class TypedLine {
  lastKeyAt = 0;
  /** The cursor's line when the first of `atShell` was typed: as a rule, the prompt. */
  before = '';

  /** Keys since the last Enter that went to some program. It may have left them for the shell to read. */
  private ahead = '';
  /** Keys since then that went to a shell at its prompt. */
  private atShell = '';

  constructor(private readonly marks: Marks) {}

  /** Returns the last key that ended a line, if any did. */
  note(bytes: Uint8Array, isAtShell: boolean): 'enter' | 'interrupt' | undefined {
    let keys = Buffer.from(bytes.subarray(-MAX_BYTES)).toString().replace(NOT_TEXT, '');
    if (!keys) return undefined;
    this.lastKeyAt = performance.now();
    const pasteEnd = keys.lastIndexOf(PASTE_END);
    if (pasteEnd >= 0) {
      // A pasted newline stays on the line.
      const pasted = keys
        .slice(0, pasteEnd)
        .replace(PASTE_START, '')
        .replace(/\p{Cc}/gu, ' ');
      keys = pasted + keys.slice(pasteEnd + PASTE_END.length);
    }
    const lines = keys.split(LINE_END);
    const rest = lines.at(-1) as string;
    if (lines.length > 1) this.clear();
    if (isAtShell && !this.atShell) this.before = this.marks.cursorLine;
    if (isAtShell) this.atShell = (this.atShell + rest).slice(-MAX_BYTES);
    else this.ahead = (this.ahead + rest).slice(-MAX_BYTES);
    if (lines.length === 1) return undefined;
    return /([\r\n]|\[13u)$/.test(keys.slice(0, keys.length - rest.length)) ? 'enter' : 'interrupt';
  }

  /** A command has started, so the keys so far were no line for the shell that runs it, or else lie ahead of it. */
  passOn(): void {
    this.ahead += this.atShell;
    this.atShell = '';
  }

  /** Keys that went to a program are left out: they may be a password. */
  save(): SavedLine {
    return { before: this.before, atShell: this.atShell };
  }

  load({ before, atShell }: SavedLine): void {
    Object.assign(this, { before, atShell });
  }

  clear(): void {
    this.ahead = this.atShell = '';
  }

  /** A shell with vi's keys may be taking them as commands. */
  get hasEscape(): boolean {
    return /\x1b(?![[O])/.test(this.atShell);
  }

  get isHalfTyped(): boolean {
    const { marks, ahead, atShell } = this;
    // With arrows, Tab or a search among the keys, only the screen knows what came of them.
    if (/\p{Cc}/u.test(atShell.replace(/[\x7f\b\x15\x17]/g, ''))) {
      return marks.cursorLine.trimEnd() !== this.before.trimEnd();
    }
    if (edited(atShell).trim()) return true;
    const text = edited(ahead + atShell).trim();
    // A program may have read the start of it.
    const lastWord = marks.textBeforeCursor.trimEnd().split(' ').at(-1) as string;
    return text !== '' && lastWord !== '' && (lastWord.endsWith(text) || text.endsWith(lastWord));
  }
}
