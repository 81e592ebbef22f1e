import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n|\r|\n/).length;

/** Undefined if the text holds only comments. Throws, with the line, if it is not a JSON object. */
export function parseObject(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`line ${lineAt(text, error.offset)}: ${cause.toLowerCase()}`);
  }
  if (root && root.type !== 'object') throw new Error(`line ${lineAt(text, root.offset)}: expected an object`);
  return root;
}

export function formattingOf(text: string): { insertSpaces: boolean; tabSize: number; eol: string } {
  const indent = /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
  return { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length, eol: /\r\n|\r/.exec(text)?.[0] ?? '\n' };
}
