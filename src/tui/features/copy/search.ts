import { hasCode } from '../../../protocol/errors.ts';
import { type Query, queryOf, queryText } from '../../../vt/find-text.ts';
import type { Position } from '../../../vt/selection.ts';
import { editLine, type Line, lineOf, textOf } from '../../core/components/line-edit.ts';
import type { KeyPress } from '../../core/ink/keys.ts';
import type { HistoryView } from './history-view.ts';
import { matchesWithin } from './matches.ts';

/** Each repeat may be a call, and input waits for them all. */
const MAX_REPEATS = 1000;
const LINE_MS = 500;

/** Where a match starts, or why there is none. */
type Found = Position | 'No match' | 'Too slow';

/** A search that is being typed. Each change to it starts again from `cursor`. */
interface Prompt {
  line: Line;
  isRegex: boolean;
  cursor: Position;
  /** What cancelling goes back to. */
  before: { top: Position; cursor: Position; pattern: Query };
}

/** Incremental search in one view. The server finds the line, so history need not come to the client. */
export class Search {
  prompt: Prompt | undefined;
  backward = false;
  /** The last pattern that was looked for, if it was not found. */
  missing: { pattern: Query; why: Exclude<Found, Position> } | undefined;

  constructor(private readonly view: HistoryView) {}

  begin(backward: boolean, isRegex = false): void {
    const { top, cursor, pattern } = this.view.port;
    this.backward = backward;
    this.missing = undefined;
    this.prompt = { line: lineOf(''), isRegex, cursor, before: { top, cursor, pattern } };
  }

  /** Takes a key while the prompt is open. */
  press(prompt: Prompt, key: KeyPress): unknown {
    const { name } = key;
    const typed = textOf(prompt.line);
    switch (name) {
      case 'Enter':
        this.prompt = undefined;
        if (typed) this.view.owner.lastPattern = queryOf(typed, prompt.isRegex);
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
        if (!typed) {
          const { lastPattern } = this.view.owner;
          prompt.line = lineOf(queryText(lastPattern));
          prompt.isRegex ||= typeof lastPattern !== 'string';
        }
        return this.follow(prompt);
      default:
        prompt.line = editLine(prompt.line, key) ?? prompt.line;
        return textOf(prompt.line) === typed ? undefined : this.follow(prompt);
    }
  }

  /** A whole search at once. Without a pattern, it asks for one. */
  async start(text: string, isRegex: boolean, backward: boolean, repeats: number): Promise<void> {
    if (!text) return this.begin(backward, isRegex);
    this.backward = backward;
    this.view.port.pattern = this.view.owner.lastPattern = queryOf(text, isRegex);
    await this.again(false, repeats);
  }

  /** To the next match of the last search, or the previous one if `reversed`. */
  again(reversed: boolean, repeats: number): Promise<void> {
    const { view } = this;
    const count = Math.min(repeats, MAX_REPEATS);
    const pattern = view.port.pattern || view.owner.lastPattern;
    return view.app.holdInput(async () => {
      const passed: Position[] = [];
      let at: Found = view.port.cursor;
      while (pattern && passed.length < count) {
        at = await this.find(pattern, at, this.backward !== reversed);
        // Round to the first again: a large count need not go round any more.
        if (typeof at === 'string' || (at.line === passed[0]?.line && at.cell === passed[0].cell)) break;
        passed.push(at);
      }
      await this.show(pattern, typeof at === 'string' ? at : (passed[(count - 1) % passed.length] ?? 'No match'));
    });
  }

  private follow(prompt: Prompt): Promise<void> {
    const pattern = queryOf(textOf(prompt.line), prompt.isRegex);
    return this.view.app.holdInput(async () => {
      const found = pattern
        ? (this.knownMiss(pattern) ?? (await this.find(pattern, prompt.cursor, this.backward)))
        : 'No match';
      if (typeof found === 'string') await this.view.change((port) => Object.assign(port, prompt.before));
      await this.show(pattern, found);
    });
  }

  /** More letters cannot find a text that fewer did not, and seldom make a slow pattern quick. */
  private knownMiss(pattern: Query): Found | undefined {
    const { missing } = this;
    if (!missing || !queryText(pattern).startsWith(queryText(missing.pattern))) return undefined;
    return typeof pattern === 'string' || missing.why === 'Too slow' ? missing.why : undefined;
  }

  private show(pattern: Query, found: Found): Promise<void> {
    this.missing = pattern && typeof found === 'string' ? { pattern, why: found } : undefined;
    return this.view.change((port) => {
      port.pattern = found === 'Too slow' ? '' : pattern;
      if (typeof found !== 'string') port.leapTo(found);
    });
  }

  /** The nearest match that starts past `from`, going round at the end. */
  private async find(pattern: Query, from: Position, backward: boolean): Promise<Found> {
    const { text } = this.view.port;
    const nearestIn = async (line: number, isPast: (cell: number) => boolean): Promise<Found> => {
      const [matches] = matchesWithin(LINE_MS, [await text.read(() => text.cells(line))], pattern) ?? [];
      if (!matches) return 'Too slow';
      const match = matches.filter(([cell]) => isPast(cell)).at(backward ? -1 : 0);
      return match ? { line, cell: match[0] } : 'No match';
    };
    const inSameLine = await nearestIn(from.line, (cell) => (backward ? cell < from.cell : cell > from.cell));
    if (inSameLine !== 'No match') return inSameLine;
    try {
      const line = await this.view.findLine(pattern, from.line, backward);
      return line === undefined ? 'No match' : await nearestIn(line, () => true);
    } catch (error) {
      if (hasCode(error, 'timeout')) return 'Too slow';
      throw error;
    }
  }
}
