// Adds to JSON text and takes away again, leaving every other byte alone. jsonc-parser's own `modify` formats the
// neighbours of what it changes, and drops their comments.
import { createScanner, type Node } from 'jsonc-parser';
import { formattingOf } from '../../base/files/jsonc.ts';

const endOf = (node: Node): number => node.offset + node.length;

function splice(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** What lies between the brackets of an object or array. */
export const insideOf = (text: string, container: Node): string =>
  text.slice(container.offset + 1, endOf(container) - 1);

export const withInside = (text: string, container: Node, inside: string): string =>
  splice(text, container.offset + 1, endOf(container) - 1, inside);

/** It holds nothing, not even a comment. */
export const isBlank = (text: string, container: Node): boolean => insideOf(text, container).trim() === '';

/** Of two properties with one name, agents read the last. */
export function memberOf(object: Node | undefined, name: string): Node | undefined {
  if (object?.type !== 'object') return undefined;
  return object.children?.findLast((property) => property.children?.[0]?.value === name)?.children?.[1];
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? '';
}

/** Adds a last item to an array, or with a name, a last property to an object. */
export function append(text: string, container: Node, value: unknown, name?: string): string {
  const { eol, insertSpaces, tabSize } = formattingOf(text);
  const step = (insertSpaces ? ' ' : '\t').repeat(tabSize);
  const label = name === undefined ? '' : `${JSON.stringify(name)}: `;
  const last = container.children?.at(-1);
  const outer = indentAt(text, container.offset);
  const newLine = eol + ((last && indentAt(text, last.offset)) || outer + step);
  const onOwnLines = newLine + label + JSON.stringify(value, null, step).replaceAll('\n', newLine);
  if (isBlank(text, container)) return withInside(text, container, onOwnLines + eol + outer);

  const inside = insideOf(text, container);
  // After any comments, so that each stays beside what it describes.
  const end = container.offset + 1 + inside.trimEnd().length;
  const closesOnOwnLine = /[\r\n]/.test(text.slice(end, endOf(container)));
  const item = closesOnOwnLine ? onOwnLines : ` ${label}${JSON.stringify(value)}`;
  if (!last) return splice(text, end, end, item);
  if (commaAfter(text, last) !== undefined) return splice(text, end, end, `${item},`);
  return splice(splice(text, end, end, item), endOf(last), endOf(last), ',');
}

/** Takes out an item of an array, or the property that has this value. It undoes `append` exactly. */
export function remove(text: string, value: Node): string {
  const item = value.parent?.type === 'property' ? value.parent : value;
  const siblings = item.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1];
  const ownComma = commaAfter(text, item);
  const rest = (ownComma === undefined ? text : splice(text, ownComma, ownComma + 1)).slice(endOf(item));

  const before = text.slice(0, item.offset);
  const trimmed = before.trimEnd();
  // Joining two lines could put what follows into a `//` comment.
  const wouldJoin = /[\r\n]/.test(before.slice(trimmed.length)) && !/^[ \t]*[\r\n]/.test(rest);
  const mayEndInComment = /\/\/[^\r\n]*$/.test(trimmed.slice(previous ? endOf(previous) : item.parent?.offset));
  const result = (wouldJoin && mayEndInComment ? before : trimmed) + rest;

  const strandedComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  return strandedComma === undefined ? result : splice(result, strandedComma, strandedComma + 1);
}
