import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { VirtualTerminal } from '../../src/vt/terminal.ts';

const listener = { reply() {}, title() {}, bell() {} };
const plainLines = fc
  .array(fc.stringMatching(/^[ -~]{0,45}$/), { minLength: 20, maxLength: 60, size: 'max' })
  .map((lines) =>
    lines
      .map((line) => `${line}\r\n`)
      .join('')
      .repeat(12),
  );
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
    fc.property(fc.array(fc.tuple(disturbance, plainLines, disturbance), { minLength: 1, maxLength: 5 }), (pieces) => {
      const [whole, piecemeal] = [0, 1].map(() => new VirtualTerminal({ cols: 20, rows: 6 }, 5000, listener));
      for (const piece of pieces) {
        const bytes = Buffer.from(piece.join(''), piece.includes('\xe6') ? 'latin1' : 'utf8');
        whole.write(bytes);
        for (let at = 0; at < bytes.length; at += 64) piecemeal.write(bytes.subarray(at, at + 64));
        expect(whole.picture()).toEqual(piecemeal.picture());
      }
      expect(whole.history.endId).toBe(piecemeal.history.endId);
      expect(whole.history.lines(0)).toEqual(piecemeal.history.lines(0));
      expect(whole.recentLines()).toEqual(piecemeal.recentLines());
    }),
    { seed: 7, numRuns: 120 },
  );
});

test('lines that scroll off within a write are never parsed', () => {
  const terminal = new VirtualTerminal({ cols: 20, rows: 6 }, 5000, listener);
  terminal.write('\r\n'.repeat(6));
  const lineFeed = vi.fn();
  terminal.screen.xterm.onLineFeed(lineFeed);
  terminal.write(Buffer.from('a line of a log\r\n'.repeat(1000)));
  expect(lineFeed).toHaveBeenCalledTimes(6);
  expect(terminal.history.lines(6)).toEqual(new Array(995).fill('a line of a log'));
});
