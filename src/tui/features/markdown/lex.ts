import { createHash } from 'node:crypto';
import { Lexer, type Token } from 'marked';

/* Some markup takes the lexer quadratic time. Past these limits, text keeps its marks. */
const MAX_INLINE_LENGTH = 8000;
const BUDGET_MS = 1500;
const FRONT_MATTER = /^---\n([\w-]+:[\s\S]*?)\n---(?:\n|$)/;
/** Blank lines, and the addresses of links. */
const UNSEEN = new Set(['space', 'def']);

class BoundedLexer extends Lexer {
  private leftMs = BUDGET_MS;
  private deadline = 0;
  /** The text of each list of inline tokens that is yet to be filled. */
  private unread = new Map<Token[], string>();

  private get isLate(): boolean {
    return performance.now() > this.deadline;
  }

  get hasTimeLeft(): boolean {
    return this.leftMs > 0;
  }

  /** Only this time counts, since a block is read when someone scrolls to it. */
  onTheClock<Result>(work: () => Result): Result {
    this.deadline = performance.now() + this.leftMs;
    try {
      return work();
    } finally {
      this.leftMs = this.deadline - performance.now();
    }
  }

  /** Blocks alone, which is the smaller part of the work. */
  outline(text: string): Token[] {
    const tokens = this.blockTokens(text.replace(/\r\n?/g, '\n'), this.tokens);
    this.unread = new Map(this.inlineQueue.map(({ src, tokens: list }) => [list, src]));
    return tokens;
  }

  /** Reads the inline markup in a block of the outline. */
  complete(part: unknown): void {
    if (typeof part !== 'object' || !part) return;
    const text = this.unread.get(part as Token[]);
    if (text === undefined) for (const inner of Object.values(part)) this.complete(inner);
    else this.inlineTokens(text, part as Token[]);
  }

  /** Lists and quotes come back here for each level. */
  override blockTokens<List extends Token[]>(text: string, tokens?: List, lastParagraphClipped?: boolean): List {
    if (this.isLate) throw new RangeError('the markdown is too intricate');
    return super.blockTokens(text, tokens, lastParagraphClipped) as List;
  }

  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if (text.length <= MAX_INLINE_LENGTH && !this.isLate) return super.inlineTokens(text, tokens);
    tokens.push({ type: 'text', raw: text, text });
    return tokens;
  }
}

export const asCode = (text: string, lang?: string): Token => ({ type: 'code', raw: text, text, lang });

export interface Source {
  /** Blocks with the same key look the same. */
  key: string;
  /** Call it once. `isWhole` is false if time ran out, and marks were left in the text. */
  read(): { token: Token; isWhole: boolean };
}

/** GitHub's markdown, with front matter as a block of code. It throws a RangeError for what is too much for it. */
export function lex(text: string): Source[] {
  const [head = '', matter] = FRONT_MATTER.exec(text) ?? [];
  const lexer = new BoundedLexer();
  const outline = lexer.onTheClock(() => lexer.outline(text.slice(head.length)));
  const tokens = [...(matter ? [asCode(matter)] : []), ...outline.filter(({ type }) => !UNSEEN.has(type))];
  // A link's address may be defined anywhere in the text.
  const links = createHash('sha256').update(JSON.stringify(lexer.tokens.links)).digest('base64');
  return tokens.map((token) => ({
    key: `${token.type} ${token.raw.includes('[') ? links : ''} ${token.raw}`,
    read() {
      try {
        lexer.onTheClock(() => lexer.complete(token));
        return { token, isWhole: lexer.hasTimeLeft };
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        return { token: asCode(token.raw), isWhole: true };
      }
    },
  }));
}
