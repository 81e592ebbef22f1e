import { homedir } from 'node:os';

/* The syntax of `.tmux.conf`, which is also that of the command prompt and of commands given as arguments. */

/** The commands of one line, each as its words. */
export interface ScriptLine {
  /** Where it starts, from 1. */
  line: number;
  chain: string[][];
}

export interface ScriptOptions {
  /** Named in errors. */
  file?: string;
  /** For `$NAME`. Default: our own environment. */
  variable?: (name: string) => string | undefined;
  /** Decides `%if`. */
  holds?: (format: string) => boolean;
}

const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  e: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  s: ' ',
  t: '\t',
  v: '\v',
};
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

class Scanner {
  private at = 0;
  private counted = { upTo: 0, line: 1 };
  private readonly text: string;
  readonly assigned = new Map<string, string>();

  constructor(
    text: string,
    private readonly options: ScriptOptions,
  ) {
    this.text = text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  }

  get isDone(): boolean {
    return this.at >= this.text.length;
  }

  get line(): number {
    const { counted } = this;
    for (; counted.upTo < this.at; counted.upTo++) if (this.text[counted.upTo] === '\n') counted.line++;
    return counted.line;
  }

  error(reason: string, line = this.line): Error {
    return new Error(this.options.file ? `${this.options.file}:${line}: ${reason}` : reason);
  }

  /** Up to the end of the line, or within braces up to the closing one. */
  readChain(inBraces = false): string[][] {
    const chain: string[][] = [[]];
    for (;;) {
      const words = chain.at(-1) as string[];
      this.run(/(?:[ \t]|\\\n)*/y);
      const format = words[0]?.startsWith('%') && this.take(/#\{[^\n]*\}/y);
      if (format) words.push(format[0]);
      else if (this.text[this.at] === '#' && this.take(/#(?:\\\n|[^\n])*/y)) continue;
      else if (this.isDone || this.skip('\n') || (inBraces && this.text[this.at] === '}')) break;
      else if (this.skip(';')) chain.push([]);
      else if (this.text[this.at] === '}') throw this.error('syntax error');
      else words.push(this.skip('{') ? this.readBlock() : this.readWord(inBraces));
    }
    return chain.filter((words) => words.length);
  }

  private skip(character: string): boolean {
    const isNext = this.text[this.at] === character;
    if (isNext) this.at++;
    return isNext;
  }

  /** As `take`, for a pattern that always matches and has no groups. It makes less garbage. */
  private run(pattern: RegExp): string {
    const start = this.at;
    pattern.lastIndex = start;
    pattern.test(this.text);
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  /** Commands in braces become one word, to be parsed when they run. */
  private readBlock(): string {
    const { at: start, line } = this;
    while (!this.skip('}')) {
      if (this.isDone) throw this.error('syntax error', line);
      this.readChain(true);
    }
    return this.text.slice(start, this.at - 1).trim();
  }

  private readWord(inBraces: boolean): string {
    let word = this.readHome();
    for (;;) {
      word += this.run(/[^ \t\n;}'"$\\]*/y);
      if (this.isDone || (inBraces ? ' \t\n;}' : ' \t\n;').includes(this.text[this.at] as string)) return word;
      if (this.skip("'")) word += this.take(/([^']*)'?/y)?.[1]?.replaceAll('\\\n', '');
      else word += this.skip('"') ? this.readQuoted() : this.readCharacter();
    }
  }

  private readQuoted(): string {
    let text = this.readHome();
    while (!this.isDone && !this.skip('"')) text += this.run(/[^"$\\]*/y) || this.readCharacter();
    return text;
  }

  private readHome(): string {
    return this.text[this.at] === '~' && this.take(/~(?=[/\s;"']|$)/y) ? homedir() : '';
  }

  private readCharacter(): string {
    const reference = this.take(/\$(?:\{(\w+)\}|([A-Za-z_]\w*))/y);
    if (reference) {
      const name = (reference[1] ?? reference[2]) as string;
      const { variable = (name) => process.env[name] } = this.options;
      return this.assigned.get(name) ?? variable(name) ?? '';
    }
    const escaped = this.take(/\\(?:([0-3][0-7]{2})|u([\da-fA-F]{4})|U(000[\da-fA-F]{5})|(.))/sy);
    if (!escaped) return this.text[this.at++] as string;
    const [, octal, short, long, character] = escaped;
    if (character) return character === '\n' ? '' : (ESCAPES[character] ?? character);
    return String.fromCodePoint(octal ? Number.parseInt(octal, 8) : Number.parseInt((short ?? long) as string, 16));
  }
}

/** `NAME=value` becomes the `set-environment` that it stands for. */
function withAssignment(words: string[], { assigned }: Scanner): string[][] {
  const isHidden = words[0] === '%hidden';
  const [first = '', ...rest] = words.slice(Number(isHidden));
  const [, name, value = ''] = ASSIGNMENT.exec(first) ?? [];
  if (!name) return [words];
  assigned.set(name, value);
  return [['set-environment', isHidden ? '-gh' : '-g', name, value], ...(rest.length ? [rest] : [])];
}

const mayAssign = (words: string[]): boolean => words[0] === '%hidden' || !!words[0]?.includes('=');

/** The lines that `%if` lets through. */
export function readScript(text: string, options: ScriptOptions = {}): ScriptLine[] {
  const scanner = new Scanner(text, options);
  const lines: ScriptLine[] = [];
  /** For each open `%if`: whether its branch is the chosen one, is yet to come, or has passed. */
  const branches: ('chosen' | 'waiting' | 'passed')[] = [];
  const isActive = (): boolean => branches.every((branch) => branch === 'chosen');
  const decide = (format = ''): 'chosen' | 'waiting' => (options.holds?.(format) ? 'chosen' : 'waiting');

  while (!scanner.isDone) {
    const { line } = scanner;
    const chain = scanner.readChain();
    const [word, format] = chain[0] ?? [];
    if (word === '%if') {
      branches.push(decide(format));
    } else if (word === '%elif' || word === '%else' || word === '%endif') {
      const branch = branches.pop();
      if (!branch) throw scanner.error('syntax error', line);
      if (word === '%endif') continue;
      branches.push(branch !== 'waiting' ? 'passed' : word === '%else' ? 'chosen' : decide(format));
    } else if (word !== undefined && isActive()) {
      lines.push({
        line,
        chain: chain.some(mayAssign) ? chain.flatMap((words) => withAssignment(words, scanner)) : chain,
      });
    }
  }
  if (branches.length) throw scanner.error('syntax error');
  return lines;
}

/** With backslashes and control characters escaped. */
export function visible(text: string): string {
  return text.replace(/[\\\x00-\x1f\x7f]/g, (character) => {
    const letter = Object.keys(ESCAPES).find((key) => key !== 'e' && ESCAPES[key] === character);
    return `\\${character === '\\' ? character : (letter ?? character.charCodeAt(0).toString(8).padStart(3, '0'))}`;
  });
}

/** A word as tmux prints it, so that it parses back the same. */
export function quoteWord(word: string): string {
  if (word === '') return "''";
  if (/^[#';${}%"~]$/.test(word)) return `\\${word}`;
  const guarded = visible(word).replace(/^~/, '\\~');
  if (/[ #';${}%]/.test(word)) return `"${guarded.replace(/"|\$(?=[A-Za-z_{])/g, '\\$&')}"`;
  return word.includes('"') ? `'${visible(word)}'` : guarded;
}
