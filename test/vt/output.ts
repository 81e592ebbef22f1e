import fc from 'fast-check';

/* Generators of what programs print. */

const small = fc.integer({ min: 0, max: 9 });
const csi = (finals: string) =>
  fc.tuple(small, fc.constantFrom(...finals)).map(([n, final]) => `\x1b[${n || ''}${final}`);
const pair = (final: string) => fc.tuple(small, small).map(([a, b]) => `\x1b[${a};${b}${final}`);

export const words = fc.stringMatching(/^[a-z#1 ]{1,25}$/);
export const unicode = fc.constantFrom('日本語', '語', 'é—…', 'e\u0301', '😀', '👍🏽', '👨‍👩‍👧', '🇯🇵', '❤️', '─┼');
export const sgr = fc
  .constantFrom(
    ...'0 0 1 2 3 4 4:3 7 9 22 24 31 37 39 42 49 53 95 103 38;5;200 48;5;17 38;2;1;2;3 48;2;9;8;7 0;1;34'.split(' '),
  )
  .map((params) => `\x1b[${params}m`);

/** What stock xterm.js gets right. */
export const ordinary = fc.oneof(
  { arbitrary: words, weight: 4 },
  { arbitrary: unicode, weight: 3 },
  { arbitrary: sgr, weight: 3 },
  { arbitrary: fc.constantFrom('\r\n', '\r\n', '\n', '\r', '\t', '\b', '\x1bM', '\x1bD', '\x1b[K'), weight: 3 },
  csi('ABCDGdXP@LMSb'),
  csi('JK'),
  pair('H'),
  pair('r'),
  fc.constantFrom('\x1b[r', '\x1b[4h', '\x1b[4l', '\x1b(0', '\x1b(B', '\x1b[?47h', '\x1b[?47l'),
);

const modes = [1, 3, 5, 6, 7, 12, 25, 45, 47, 1002, 1004, 1005, 1006, 1048, 1049, 2004, 2026, 2031, 2048];

export const anything = fc.oneof(
  { arbitrary: ordinary, weight: 8 },
  csi('TIZEFg'),
  {
    arbitrary: fc
      .tuple(fc.constantFrom(...modes), fc.constantFrom(...'hhlsr'))
      .map(([mode, act]) => `\x1b[?${mode}${act}`),
    weight: 2,
  },
  fc.constantFrom(
    '\x1b7',
    '\x1b8',
    '\x1bH',
    '\x1b#8',
    '\x1bc',
    '\x1b[!p',
    '\x1b)0',
    '\x0e',
    '\x0f',
    '\x1b=',
    '\x1b[20h',
  ),
  fc.constantFrom(
    '\x1b[1"q',
    '\x1b[?2J',
    '\x1b[?K',
    '\x1b[2 @',
    '\x1b[2 A',
    "\x1b['}",
    "\x1b['~",
    '\x1b[5 q',
    '\u0301',
  ),
  fc.constantFrom('\x1b]8;id=a;http://a/é\x1b\\', '\x1b]8;;http://b\x07', '\x1b]8;;\x07', '\x1b[4;58;5;9m', '\x1b[59m'),
  fc.constantFrom(
    '\x1b]2;tí—tle\x07',
    '\x1b[22t',
    '\x1b[23t',
    '\x1b]11;#123456\x1b\\',
    '\x1b]4;1;#abc\x07',
    '\x1b]104\x07',
  ),
  fc.constantFrom(
    '\x1b[>5u',
    '\x1b[<u',
    '\x1b[>4;2m',
    '\x1b[6n',
    '\x1bP$qm\x1b\\',
    '\x1b]11;?\x07',
    '\x1b_a\x1b\\',
    '\x1b[1\n;2H',
  ),
);

export const outputOf = (piece: fc.Arbitrary<string>) => fc.array(piece, { maxLength: 60, size: 'max' });
export const sizes = fc.record({ cols: fc.integer({ min: 2, max: 14 }), rows: fc.integer({ min: 1, max: 7 }) });

/** PROPERTY_RUNS and PROPERTY_SEED are for a longer search by hand. */
export const runs = (numRuns: number) => ({
  seed: Number(process.env.PROPERTY_SEED ?? 1),
  numRuns: Number(process.env.PROPERTY_RUNS ?? numRuns),
});
