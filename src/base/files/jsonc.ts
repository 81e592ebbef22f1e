import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { lineAt } from './text-file.ts';

/** Text that is copied from a web page or a word processor has characters that only look like JSON's. */
function causeOf({ error, offset, length }: ParseError, text: string): string {
  const name = printParseErrorCode(error);
  if (name !== 'InvalidSymbol') return name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
  const symbol = text.slice(offset, offset + Math.min(length, 40));
  const odd = /[^ -~]/u.exec(symbol)?.[0];
  if (!odd) return `${symbol} is not JSON`;
  const code = `U+${odd.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
  if (/[\p{Z}\p{C}]/u.test(odd))
    return `a no-break space or invisible character (${code}), where JSON takes only a plain space`;
  return /[\p{Pi}\p{Pf}]/u.test(odd)
    ? `a curly quote (${code}), where JSON takes only "`
    : `${odd} (${code}) is outside a string`;
}

/** Undefined if the text holds only comments. Throws, with the line, if it is not a JSON object. */
export function parseObject(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) throw new Error(`line ${lineAt(text, error.offset)}: ${causeOf(error, text)}`);
  if (root && root.type !== 'object') throw new Error(`line ${lineAt(text, root.offset)}: expected an object`);
  return root;
}

export function formattingOf(text: string): { insertSpaces: boolean; tabSize: number; eol: string } {
  const indent = /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
  return { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length, eol: /\r\n|\r/.exec(text)?.[0] ?? '\n' };
}
