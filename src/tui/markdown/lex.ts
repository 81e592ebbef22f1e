import { Lexer, type Token } from 'marked';

/* Some markup takes the lexer quadratic time. Past these limits, text keeps its marks. */
const MAX_INLINE_LENGTH = 8000;
const BUDGET_MS = 1500;
const FRONT_MATTER = /^---\n([\w-]+:[\s\S]*?)\n---(?:\n|$)/;

class BoundedLexer extends Lexer {
  private readonly deadline = performance.now() + BUDGET_MS;

  /** Lists and quotes come back here for each level. */
  override blockTokens<List extends Token[]>(text: string, tokens?: List, lastParagraphClipped?: boolean): List {
    if (performance.now() > this.deadline) throw new RangeError('the markdown is too intricate');
    return super.blockTokens(text, tokens, lastParagraphClipped) as List;
  }

  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if (text.length <= MAX_INLINE_LENGTH && performance.now() < this.deadline) return super.inlineTokens(text, tokens);
    tokens.push({ type: 'text', raw: text, text });
    return tokens;
  }
}

export const asCode = (text: string, lang?: string): Token => ({ type: 'code', raw: text, text, lang });

/** GitHub's markdown, with front matter as a block of code. It throws a RangeError for what is too much for it. */
export function lex(text: string): Token[] {
  const [head = '', matter] = FRONT_MATTER.exec(text) ?? [];
  return [...(matter ? [asCode(matter)] : []), ...new BoundedLexer().lex(text.slice(head.length))];
}
