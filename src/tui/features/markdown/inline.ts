import type { MarkedToken, Token } from 'marked';
import { type Cells, emptyCells, pushCell } from '../../../vt/cells.ts';
import { BOLD, ITALIC, STRIKE, type Style } from '../../../vt/style.ts';
import { addText, BREAK } from '../../core/cells/lines.ts';
import { linkTo } from '../../core/ink/marks.tsx';
import type { Look } from './look.ts';

const FLAGS = { strong: BOLD, em: ITALIC, del: STRIKE };
const MAX_LINK_LENGTH = 2000;
const ENTITIES = new Map(
  Object.entries({
    amp: '&',
    lt: '<',
    gt: '>',
    quot: '"',
    apos: "'",
    nbsp: '\u00a0',
    copy: '©',
    mdash: '—',
    ndash: '–',
    hellip: '…',
    rarr: '→',
    larr: '←',
  }),
);

function decoded(text: string): string {
  return text.replace(/&(?:#(\d{1,7}|x[\da-f]{1,6})|(\w+));/gi, (entity, number: string | undefined, name: string) => {
    if (!number) return ENTITIES.get(name) ?? entity;
    const code = Number(`0${number}`);
    return code <= 0x10ffff ? String.fromCodePoint(code) : entity;
  });
}

const flowing = (text: string): string => text.replace(/[ \t\n]+/g, ' ');

/** Only the web and mail are offered to the host: other schemes can start programs. */
function linked(style: Style, address: string, look: Look): Style {
  const link = /^(https?|mailto):/i.test(address) && address.length <= MAX_LINK_LENGTH ? linkTo(decoded(address)) : '';
  return { ...style, fg: look.accent.fg, underline: link ? 1 : 0, link };
}

function add(cells: Cells, token: MarkedToken, style: Style, look: Look): void {
  const addAll = (tokens: Token[], inner: Style): void => {
    for (const child of tokens) add(cells, child as MarkedToken, inner, look);
  };
  switch (token.type) {
    case 'strong':
    case 'em':
    case 'del':
      addAll(token.tokens, { ...style, flags: style.flags | FLAGS[token.type] });
      break;
    case 'link':
      addAll(token.tokens, linked(style, token.href, look));
      break;
    case 'image': {
      const label = token.text ? `[image: ${flowing(token.text)}]` : '[image]';
      addText(cells, label, style.link ? style : linked(style, token.href, look));
      break;
    }
    case 'codespan': {
      const { fg, bg } = look.inlineCode;
      addText(cells, look.theme.blends ? token.text : `\`${token.text}\``, {
        ...style,
        fg: style.link ? style.fg : fg,
        bg,
      });
      break;
    }
    case 'br':
      pushCell(cells, BREAK, style, false);
      break;
    case 'html':
      if (/^<br ?\/?>$/i.test(token.text)) pushCell(cells, BREAK, style, false);
      else addText(cells, flowing(token.text), { ...style, fg: look.muted.fg });
      break;
    case 'text':
    case 'escape':
      addText(cells, flowing(decoded(token.text)), style);
      break;
  }
}

/** The text of a paragraph, a heading or a table's cell, as one long line. */
export function inlineCells(tokens: Token[], style: Style, look: Look): Cells {
  const cells = emptyCells();
  for (const token of tokens) add(cells, token as MarkedToken, style, look);
  return cells;
}
