import fc from 'fast-check';
import { expect, test } from 'vitest';
import { styleMarkdown } from '../../../../src/tui/features/markdown/blocks.ts';
import { lookOf } from '../../../../src/tui/features/markdown/look.ts';
import { Page } from '../../../../src/tui/features/markdown/page.ts';
import { safeText } from '../../../../src/vt/safe-text.ts';
import { BOLD, ITALIC, STRIKE } from '../../../../src/vt/style.ts';
import { ASCII, PLAIN, TINTED } from '../../core/components/chrome-support.tsx';

const textOf = ({ glyphs }) => glyphs.join('').trimEnd();
const rowsOf = (text, width = 40, theme = PLAIN) => styleMarkdown(text, lookOf(theme)).flatMap((block) => block(width));
const linesOf = (text, width = 40, theme = PLAIN) => rowsOf(text, width, theme).map(textOf);

function styleAt(text, word) {
  const [row] = rowsOf(text, 200, TINTED);
  return row.styles[textOf(row).indexOf(word)];
}

test.for([
  ['headings', '# One\n## Two\n### Three', 10, ['One', '━━━━━━━━━━', 'Two ──────', 'Three']],
  ['a paragraph', 'one two\nthree four  \nfive', 9, ['one two', 'three', 'four', 'five']],
  ['a long word', 'abcdefghijkl', 5, ['abcde', 'fghij', 'kl']],
  ['wide characters', '日本語の文章', 5, ['日本', '語の', '文章']],
  ['nested lists', '- one two three\n  - in', 12, ['• one two', '  three', '  ◦ in']],
  ['numbers', '9. a\n10. b', 20, [' 9. a', '10. b']],
  ['tasks', '- [x] a\n- [ ] b', 20, ['[✓] a', '[ ] b']],
  ['loose tasks', '- [x] a\n\n- [ ] b', 20, ['[✓] a', '', '[ ] b']],
  ['a quote', '> a\n>\n> b', 20, ['▎ a', '▎', '▎ b']],
  ['code', '```\na\tb *c* &amp;\n```', 20, ['│ a   b *c* &amp;']],
  ['front matter', '---\nname: x\n---\ntext', 20, ['│ name: x', 'text']],
  ['entities', 'a &amp; &lt;b&gt; &#65; &amp;lt; &#38;lt; \\*', 40, ['a & <b> A &lt; &lt; *']],
  ['a table', '|a|bb|\n|-|-:|\n|ccc|1|', 20, ['a   │ bb', '────┼───', 'ccc │  1']],
  ['a narrow table', '|name|note|\n|-|-|\n|elephants|very large|', 16, ['name: elephants', 'note: very large']],
  ['HTML', '<script>go()</script>\n\na <b>c</b>', 40, ['<script>go()</script>', 'a <b>c</b>']],
  ['controls', 'a\x1b[2J\x07\x9b\u202e&#27;', 40, ['a^[[2J^G<U+009B><U+202E>^[']],
])('%s', ([, text, width, lines]) => {
  expect(linesOf(text, width)).toEqual(lines);
});

test('emphasis is styled, and only web and mail addresses become links', () => {
  const text = '**bold** *slant* ~~gone~~ [web](https://example.com/é) [run](javascript:x) [disk](file:///x)';
  expect(['bold', 'slant', 'gone'].map((word) => styleAt(text, word).flags)).toEqual([BOLD, ITALIC, STRIKE]);
  expect(['web', 'run', 'disk'].map((word) => styleAt(text, word).link)).toEqual([
    ';https://example.com/%C3%A9',
    '',
    '',
  ]);
});

test('an ASCII theme adds nothing but ASCII', () => {
  const text = '# a\n## b\n- [x] c\n  - d\n\n> e\n\n```\nf\n```\n|g|h|\n|-|-|\n|i|j|\n\n---';
  expect(linesOf(text, 30, ASCII).join('')).toMatch(/^[ -~]+$/);
});

test('a change restyles only the blocks that it touches, and links whose address it moves', () => {
  const [look, known] = [lookOf(TINTED), new Map()];
  const rows = (word, host) =>
    styleMarkdown(`- *same*\n\n${word}\n\n[site]\n\n[site]: https://${host}/`, look, known).map((block) => block(40));
  const [before, after] = [rows('old', 'a.example'), rows('new', 'b.example')];
  expect(after[0]).toBe(before[0]);
  expect(textOf(after[1][0])).toBe('new');
  expect(after[2][0].styles[0].link).toBe(';https://b.example/');
  expect([...known.keys()].join()).not.toContain('old');
});

test('absurd nesting is shown as it was written', () => {
  expect(linesOf(`${'>'.repeat(20_000)} end`).at(-1)).toContain('end');
});

test('no text makes a row too wide, or gets a control character through', () => {
  const piece = fc.constantFrom(
    ...'# |- |1. |> |```|`|**|[a](https://x.y/\x1b)|\n|\n\n|\t|word |日本|👩‍👩‍👧|\x1b]8;;|\u202e|<i>'.split('|'),
    '|a|b|\n|-|-|\n',
    '|',
  );
  const property = fc.property(fc.array(piece, { maxLength: 30 }), fc.integer({ min: 4, max: 60 }), (pieces, width) => {
    for (const row of rowsOf(pieces.join(''), width, TINTED)) {
      expect(row.glyphs.length).toBeLessThanOrEqual(width);
      const shown = textOf(row) + row.styles.map(({ link }) => link).join('');
      expect(safeText(shown)).toBe(shown);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test('the same paragraph stays at the top when the width changes', () => {
  const text = Array.from({ length: 30 }, (_, index) => `p${index} ${'word '.repeat(12)}`).join('\n\n');
  const blocks = styleMarkdown(text, lookOf(PLAIN));
  const page = new Page();
  page.fit(blocks, 80, 5);
  page.scroll(page.find('p20', 0, 1));
  page.fit(blocks, 20, 5);
  expect(textOf(page.rows[page.top])).toMatch(/^p20 /);
});

test('a long text is styled only as far as it is read, and its end can still be reached and searched', () => {
  const text = Array.from({ length: 5000 }, (_, index) => `*p${index}*`).join('\n\n');
  const opened = () => {
    const [page, known] = [new Page(), new Map()];
    page.fit(styleMarkdown(text, lookOf(PLAIN), known), 40, 10);
    return { page, known };
  };
  const { page, known } = opened();
  expect(known.size).toBeLessThan(1000);
  expect(page.length / 9999).toBeCloseTo(1, 2);
  page.scroll(Number.MAX_SAFE_INTEGER);
  expect([page.length, textOf(page.rows[page.top + 9])]).toEqual([9999, 'p4999']);
  expect(opened().page.find('p4000', 0, 1)).toBe(8000);
});
