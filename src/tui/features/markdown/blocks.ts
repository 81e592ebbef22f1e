import type { MarkedToken, Token, Tokens } from 'marked';
import { type Cells, emptyCells, wrapCells } from '../../../vt/cells.ts';
import { BOLD, ITALIC, PLAIN, type Style } from '../../../vt/style.ts';
import { blanks, cellsOf, joined, lengthOf, padded, wrapWords } from '../../core/cells/lines.ts';
import { imagePathsIn } from './images.ts';
import { inlineCells } from './inline.ts';
import { asCode, lex, type Source } from './lex.ts';
import type { Look } from './look.ts';
import { tableBlock } from './table.ts';

/** Text that has been styled, and only has to be wrapped. */
export type Block = (width: number) => Cells[];

/** The blocks of a text in one look, by their source, so that its next version costs only what has changed. */
export type StyledBlocks = Map<string, Block>;

/** What a block takes from those around it. */
interface Setting {
  look: Look;
  style: Style;
  listDepth: number;
}

/** What is nested deeper than this leaves room for is no longer indented. */
const MIN_TEXT_WIDTH = 8;
const TAB_WIDTH = 4;
const MAX_IMAGE_ROWS = 24;
const MAX_NESTING = 24;
const TOO_DEEP = new RegExp(`^(?:[ \\t]*(?:>|[-+*] |\\d+[.)] )){${MAX_NESTING}}`, 'm');

function indented(block: Block, first: Cells, rest: Cells): Block {
  return (width) => {
    if (width - lengthOf(first) < MIN_TEXT_WIDTH) return block(width);
    const rows = block(width - lengthOf(first));
    return rows.length > 0 ? rows.map((row, y) => joined(y === 0 ? first : rest, row)) : [first];
  };
}

function stacked(blocks: Block[], spaced: boolean): Block {
  return (width) =>
    blocks.flatMap((block, index) => (spaced && index ? [emptyCells(), ...block(width)] : block(width)));
}

function heading({ depth, tokens }: Tokens.Heading, { look }: Setting): Block {
  const { heavyRule, rule } = look.theme.glyphs;
  const style = depth <= 2 ? look.heading : depth === 3 ? look.strong : { ...look.muted, flags: BOLD | ITALIC };
  const cells = inlineCells(tokens, style, look);
  return (width) => {
    const rows = wrapWords(cells, width);
    if (depth === 1) return [...rows, cellsOf(heavyRule.repeat(width), look.accent)];
    const last = rows.at(-1) as Cells;
    const room = width - lengthOf(last) - 1;
    return depth === 2 && room > 1 ? rows.with(-1, joined(last, cellsOf(` ${rule.repeat(room)}`, look.faint))) : rows;
  };
}

const withoutTabs = (line: string): string =>
  line.replace(/([^\t]*)\t|[^\t]+$/g, (all, before?: string) =>
    before === undefined ? all : before + ' '.repeat(TAB_WIDTH - (before.length % TAB_WIDTH)),
  );

function code({ text, lang }: Tokens.Code, { look }: Setting): Block {
  const { blends, glyphs } = look.theme;
  const language = lang?.split(' ')[0] ?? '';
  const changes: Record<string, Style> = /^(diff|patch)$/.test(language)
    ? { '+': look.success, '-': look.danger, '@': look.accent }
    : {};
  const lines = text
    .split('\n')
    .map((line) => cellsOf(withoutTabs(line), { ...look.code, fg: changes[line.charAt(0)]?.fg ?? 0 }));
  // Without a tint to set it apart, it has a line at its side.
  const edge = blends ? blanks(1, look.code) : cellsOf(`${glyphs.divider} `, look.faint);
  const label = cellsOf(`${language} `, look.codeLabel);
  return (width) =>
    lines
      .flatMap((line) => wrapCells(line, Math.max(2, width - 2)))
      .map((row, y) => {
        const line = joined(edge, row);
        const labelAt = width - lengthOf(label);
        const hasLabel = y === 0 && blends && lengthOf(line) + 2 <= labelAt;
        return hasLabel ? joined(padded(line, labelAt, look.code), label) : padded(line, width, look.code);
      });
}

function list({ items, ordered, start, loose }: Tokens.List, setting: Setting): Block {
  const { look, listDepth } = setting;
  const { glyphs } = look.theme;
  const first = start === '' ? 1 : start;
  const digits = String(first + items.length - 1).length;
  const bullet = look.theme.ascii ? '-' : listDepth % 2 ? glyphs.hollowBullet : glyphs.bullet;
  const blocks = items.map(({ task, checked, tokens }, index) => {
    const number = ordered ? `${String(first + index).padStart(digits)}. ` : '';
    const box = checked
      ? cellsOf(`[${look.theme.ascii ? 'x' : glyphs.passed}] `, look.success)
      : cellsOf('[ ] ', look.muted);
    const marker = task ? joined(cellsOf(number, look.accent), box) : cellsOf(number || `${bullet} `, look.accent);
    const inner = { look, style: checked ? look.muted : setting.style, listDepth: listDepth + 1 };
    return indented(stacked(blocksOf(tokens, inner), loose), marker, blanks(lengthOf(marker)));
  });
  return stacked(blocks, loose);
}

function blockOf(token: MarkedToken, setting: Setting): Block | undefined {
  const { look, style } = setting;
  switch (token.type) {
    case 'heading':
      return heading(token, setting);
    case 'code':
      return code(token, setting);
    case 'list':
      return list(token, setting);
    case 'table':
      return tableBlock(token, look);
    case 'hr':
      return (width) => [cellsOf(look.theme.glyphs.rule.repeat(width), look.faint)];
    case 'blockquote': {
      const bar = cellsOf(look.theme.ascii ? '> ' : `${look.theme.glyphs.colorBar} `, look.faint);
      const inner = blocksOf(token.tokens, { ...setting, style: { ...look.muted, flags: ITALIC } });
      return indented(stacked(inner, true), bar, bar);
    }
    case 'html': {
      const lines = token.text
        .trimEnd()
        .split('\n')
        .map((line) => cellsOf(withoutTabs(line), look.muted));
      return (width) => lines.flatMap((line) => wrapWords(line, width));
    }
    case 'paragraph':
    case 'text': {
      const cells = inlineCells(token.tokens ?? [token], style, look);
      const paths = imagePathsIn(token.tokens ?? []);
      return (width) => [
        ...wrapWords(cells, width),
        ...paths.flatMap((path) => look.images?.rowsOf(path, { width, height: MAX_IMAGE_ROWS }) ?? []),
      ];
    }
    default:
      return undefined;
  }
}

const blocksOf = (tokens: Token[], setting: Setting): Block[] =>
  tokens.flatMap((token) => blockOf(token as MarkedToken, setting) ?? []);

function keepingRows(block: Block): Block {
  let last: { width: number; rows: Cells[] } | undefined;
  return (width) => {
    if (last?.width !== width) last = { width, rows: block(width) };
    return last.rows;
  };
}

/** A long text opens sooner if a block is read and styled only when it is first wrapped. */
function styledOnDemand({ key, read }: Source, setting: Setting, known: StyledBlocks): Block {
  let block: Block | undefined;
  return (width) => {
    if (!block) {
      const { token, isWhole } = read();
      block = keepingRows(stacked(blocksOf([token], setting), false));
      if (isWhole) known.set(key, block);
    }
    return block(width);
  };
}

function restyle(sources: Source[], setting: Setting, known: StyledBlocks): Block[] {
  const earlier = new Map(known);
  known.clear();
  return sources.map((source) => {
    const block = earlier.get(source.key);
    if (block) known.set(source.key, block);
    return block ?? styledOnDemand(source, setting, known);
  });
}

/** The outermost blocks of a document. One that is too much for the lexer is shown as it was written. */
export function styleMarkdown(text: string, look: Look, known: StyledBlocks = new Map()): Block[] {
  const setting = { look, style: PLAIN, listDepth: 0 };
  try {
    if (!TOO_DEEP.test(text)) return restyle(lex(text), setting, known);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return blocksOf([asCode(text)], setting);
}
