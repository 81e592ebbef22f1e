import { matchesIn } from '../../../vt/find-text.ts';
import type { Position } from '../../../vt/selection.ts';
import { editLine, type Line, lineOf, textOf } from '../../core/components/line-edit.ts';
import type { KeyPress } from '../../core/ink/keys.ts';
import type { HistoryView } from './history-view.ts';

/** Each repeat may be a call, and input waits for them all. */
const MAX_REPEATS = 1000;

/** A search that is being typed. Each change to it starts again from `cursor`. */
interface Prompt {
  line: Line;
  cursor: Position;
  /** What cancelling goes back to. */
  before: { top: Position; cursor: Position; pattern: string };
}

/** Incremental search in one view. The server finds the line, so history need not come to the client. */
export class Search {
  prompt: Prompt | undefined;
  backward = false;
  /** The last pattern that was looked for, if it is nowhere. */
  missing: string | undefined;

  constructor(private readonly view: HistoryView) {}

  begin(backward: boolean): void {
    const { top, cursor, pattern } = this.view.port;
    this.backward = backward;
    this.missing = undefined;
    this.prompt = { line: lineOf(''), cursor, before: { top, cursor, pattern } };
  }

  /** Takes a key while the prompt is open. */
  press(prompt: Prompt, key: KeyPress): unknown {
    const { name } = key;
    const typed = textOf(prompt.line);
    switch (name) {
      case 'Enter':
        this.prompt = undefined;
        if (typed) this.view.owner.lastPattern = typed;
        return typed ? undefined : this.again(false, 1);
      case 'Escape':
      case 'C-c':
      case 'C-g':
        this.prompt = this.missing = undefined;
        return this.view.change((port) => Object.assign(port, prompt.before));
      case 'C-s':
      case 'C-r':
      case 'Down':
      case 'Up':
        this.backward = name === 'C-r' || name === 'Up';
        prompt.cursor = this.view.port.cursor;
        if (!typed) prompt.line = lineOf(this.view.owner.lastPattern);
        return this.follow(prompt);
      default:
        prompt.line = editLine(prompt.line, key) ?? prompt.line;
        return textOf(prompt.line) === typed ? undefined : this.follow(prompt);
    }
  }

  /** A whole search at once. Without a pattern, it asks for one. */
  async start(pattern: string, backward: boolean, repeats: number): Promise<void> {
    if (!pattern) return this.begin(backward);
    this.backward = backward;
    this.view.port.pattern = this.view.owner.lastPattern = pattern;
    await this.again(false, repeats);
  }

  /** To the next match of the last search, or the previous one if `reversed`. */
  again(reversed: boolean, repeats: number): Promise<void> {
    const { view } = this;
    const count = Math.min(repeats, MAX_REPEATS);
    const pattern = view.port.pattern || view.owner.lastPattern;
    return view.app.holdInput(async () => {
      const passed: Position[] = [];
      let at: Position | undefined = view.port.cursor;
      while (pattern && at && passed.length < count) {
        at = await this.find(pattern, at, this.backward !== reversed);
        // Round to the first again: a large count need not go round any more.
        if (at && (at.line !== passed[0]?.line || at.cell !== passed[0].cell)) passed.push(at);
        else break;
      }
      await this.show(pattern, passed[(count - 1) % passed.length]);
    });
  }

  private follow(prompt: Prompt): Promise<void> {
    const typed = textOf(prompt.line);
    return this.view.app.holdInput(async () => {
      // More letters cannot find what fewer did not.
      const isHopeless = this.missing !== undefined && typed.startsWith(this.missing);
      const found = typed && !isHopeless ? await this.find(typed, prompt.cursor, this.backward) : undefined;
      if (!found) await this.view.change((port) => Object.assign(port, prompt.before));
      await this.show(typed, found);
    });
  }

  private show(pattern: string, found: Position | undefined): Promise<void> {
    this.missing = pattern && !found ? pattern : undefined;
    return this.view.change((port) => {
      port.pattern = pattern;
      if (found) port.leapTo(found);
    });
  }

  /** The nearest match that starts past `from`, going round at the end. */
  private async find(pattern: string, from: Position, backward: boolean): Promise<Position | undefined> {
    const { text } = this.view.port;
    const nearestIn = async (line: number, isPast: (cell: number) => boolean): Promise<Position | undefined> => {
      const matches = await text.read(() => matchesIn(text.cells(line), pattern));
      const match = matches.filter(([cell]) => isPast(cell)).at(backward ? -1 : 0);
      return match && { line, cell: match[0] };
    };
    const inSameLine = await nearestIn(from.line, (cell) => (backward ? cell < from.cell : cell > from.cell));
    if (inSameLine) return inSameLine;
    const line = await this.view.findLine(pattern, from.line, backward);
    return line === undefined ? undefined : nearestIn(line, () => true);
  }
}
