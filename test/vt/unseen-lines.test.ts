import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { packCells, unpackWithTabs } from '../../src/vt/packed.ts';
import { VirtualTerminal } from '../../src/vt/terminal.ts';

const listener = { reply() {}, title() {}, bell() {} };
const text = fc.stringMatching(/^[ -~]{0,15}$/);
const letter = fc.constantFrom('é', 'привет', '日本', '🙂', 'e\u0301', '한\u0301', '👩‍💻', '→');
const style = fc.constantFrom(
  '',
  '0',
  '31',
  '1;92',
  '38;5;200',
  '38;2;1;2;3',
  '7',
  '2;3',
  '39',
  '22',
  '8;9',
  '38',
  ';;5',
);
const word = fc.oneof(
  text,
  letter,
  fc.tuple(style, fc.oneof(text, letter)).map(([code, body]) => `\x1b[${code}m${body}\x1b[K`),
);
/** Each of these needs the emulator, at least sometimes. */
const rarity = fc.constantFrom(
  ...['\x1b[4mu', '\x1b[58;5;1m', '\x1b[4:3mu', '\x1b[41m b', `\x1b[44m${'b'.repeat(25)}`, '\x1b[42m\x1b[K', '\x1b[1K'],
  ...[
    '\x1b[38;5;300mc',
    '\x1b[2Ax',
    '\x1b]8;;http://a\x07l\x1b]8;;\x07',
    '\t',
    '\rover',
    '\u0085',
    '\ufeff',
    '\x1b[1m\r\nbold',
  ],
  ...['\x1b[m\u0301', '❤\ufe0f', '1\ufe0f\u20e3', '🇩🇪', `a${'\u0301'.repeat(20)}`, 'long '.repeat(1700)],
);
const lineOf = (words) => `${words.join('')}\x1b[m\r\n`;
const someLines = fc.array(fc.array(word, { maxLength: 6 }).map(lineOf), { minLength: 20, maxLength: 60, size: 'max' });
const manyLines = fc
  .tuple(someLines, word, rarity, word)
  .map(([lines, ...odd]) => lines.join('').repeat(10) + lineOf(odd) + lines.join(''));
/** A line that has passed through cells repeats its style where it was wrapped. */
const normal = (lines) => lines.map((line) => packCells(unpackWithTabs(line)));
const disturbance = fc.constantFrom(
  ...[
    '',
    '',
    'half a line',
    '\x1b[31m',
    '\x1b[44m\r\n\x1b[m',
    '\x1b[m',
    '\x1b[2;4r',
    '\x1b[r\x1b[9H',
    '\x1b[H',
    '\x1b[?7l',
    '\x1b[?7h',
  ],
  ...[
    '\x1b[?1049h',
    '\x1b[?1049l',
    '\x1b(0',
    '\x1b(B',
    '\x1b]0;',
    '\x07',
    '\x1b[4h',
    '\x1b[?5h',
    '\t',
    'four\x7f bytes\x1f at once\r\n',
    '\n',
    '日',
    '\xe6',
  ],
);

test('a large write ends the same as many small ones', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(disturbance, manyLines, disturbance), { minLength: 1, maxLength: 5 }), (pieces) => {
      const [whole, piecemeal] = [0, 1].map(() => new VirtualTerminal({ cols: 20, rows: 6 }, 5000, listener));
      for (const piece of pieces) {
        const bytes = Buffer.from(piece.join(''), piece.includes('\xe6') ? 'latin1' : 'utf8');
        whole.write(bytes);
        for (let at = 0; at < bytes.length; at += 64) piecemeal.write(bytes.subarray(at, at + 64));
        expect(whole.picture()).toEqual(piecemeal.picture());
      }
      expect(whole.history.endId).toBe(piecemeal.history.endId);
      expect(normal(whole.history.lines(0))).toEqual(normal(piecemeal.history.lines(0)));
      expect(whole.recentLines()).toEqual(piecemeal.recentLines());
    }),
    { seed: 7, numRuns: 120 },
  );
});

test.for([
  ['plain', 'a line of a log', 'a line of a log'],
  ['coloured', '\x1b[01;31m\x1b[Kerror\x1b[m\x1b[K: no', '\x1b[0;1;31merror\x1b[m: no'],
  ['wide', 'naïve 日本', 'naïve \x0e日本\x0f'],
])('%s lines that scroll off within a write are never parsed', ([, line, packed]) => {
  const terminal = new VirtualTerminal({ cols: 20, rows: 6 }, 5000, listener);
  terminal.write('\r\n'.repeat(6));
  const lineFeed = vi.fn();
  terminal.screen.xterm.onLineFeed(lineFeed);
  terminal.write(Buffer.from(`${line}\r\n`.repeat(1000)));
  expect(lineFeed).toHaveBeenCalledTimes(6);
  expect(terminal.history.lines(6)).toEqual(new Array(995).fill(packed));
});
