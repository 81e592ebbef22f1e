import { expect, test } from 'vitest';
import { unpackCells } from '../../../src/vt/packed.ts';
import { open } from '../support.ts';

const HUGE = 2147483647;

test.for([
  ['CUF and CHA in origin mode', '\x1b[2;4r\x1b[?6h\x1b[Ca\x1b[4Gb\x1b[Bc', ['', ' a b', '    c', '']],
  ['DECRC of origin mode', '\x1b[2;3r\x1b[?6h\x1b7\x1b[?6l\x1b8\x1b[Ha', ['', 'a', '', '']],
  ['DECRC of wrap mode', '\x1b7\x1b[?7l\x1b8abcdefg', ['abcdef', 'g', '', '']],
  ['DECRC of a pending wrap', 'abcdef\x1b7\x1b[H\x1b8g', ['abcdef', 'g', '', '']],
  ['DECRC of character sets', '\x1b)0\x0e\x1b7\x1b)B\x0f\x1b8q\x0fq\x0eq', ['─q─', '', '', '']],
  ['DECRC with nothing saved', '\x1b[2;3r\x1b[?6h\x1b8a', ['a', '', '', '']],
  ['DECRC after DECSTR', '\x1b(0\x1b[2;2H\x1b7\x1b[!p\x1b8q', ['q', '', '', '']],
  ['DECCOLM', 'old\x1b[2;3r\x1b[3H\x1b[?3ha\n\n\nb', ['a', '', '', ' b']],
  ['DECCOLM under DECNCSM', 'old\x1b[?95h\x1b[?3la', ['ald', '', '', '']],
  ['DECALN', '\x1b[1;2r\x1b#8\n\n\nx', ['EEEEEE', 'EEEEEE', 'EEEEEE', 'xEEEEE']],
  ['ED 1 on the last cell', 'a\x1b[4;6Hb\x1b[1J\x1b[2Hc', ['', 'c', '', '']],
  ['SD below the cursor', 'a\r\nb\x1b[2;4r\x1b[1;2H\x1b[Tc', ['ac', '', 'b', '']],
  ['wide text with wrapping off', '\x1b[?7l日本語日本', ['日本語', '', '', '']],
  ['REP', 'a\x1b[3b😀\x1b[b', ['aaaa😀', '😀', '', '']],
  ['a huge IL', `a\r\nb\x1b[${HUGE}Lc`, ['a', 'c', '', '']],
  ['a huge DL', `a\r\nb\x1b[${HUGE}Mc`, ['a', 'c', '', '']],
  ['a huge SU and SD', `a\x1b[${HUGE}Sb\x1b[${HUGE}Tc`, ['  c', '', '', '']],
  ['a huge CHT and CBT', `\x1b[${HUGE}Ia\r\n  \x1b[${HUGE}Zb`, ['     a', 'b', '', '']],
  ['a huge ICH, DCH and ECH', `abc\b\x1b[${HUGE}@\b\x1b[${HUGE}P\x1b[${HUGE}X`, ['a', '', '', '']],
  [
    'huge column edits',
    `a${[' @', ' A', "'}", "'~"].map((final) => `\x1b[${HUGE}${final}`).join('')}b`,
    [' b', '', '', ''],
  ],
  ['a huge REP', `a\x1b[${HUGE}b`, ['aaaaaa', 'aaaaaa', 'aaaaaa', 'a']],
  ["screen's title", '\x1bkvím\x1b\\a', ['a', '', '', '']],
] as const)('draws %s', ([, output, expected]) => {
  const { ask, rows } = open(6, 4);
  ask(output);
  expect(rows()).toEqual(expected);
});

test.for([
  ['日', 2],
  ['e\u0301', 1],
  ['❤', 1],
  ['❤️', 2],
  ['1️⃣', 2],
  ['😀', 2],
  ['🫠', 2],
  ['👍🏽', 2],
  ['👨‍👩‍👧', 2],
  ['🇯🇵', 2],
  ['\u1112\u1161\u11ab', 2],
] as const)('%s is one glyph of %i cells, however its bytes arrive', ([glyph, width]) => {
  const { vt, ask } = open();
  for (const byte of Buffer.from(`${glyph}|`)) ask(Uint8Array.of(byte));
  expect(unpackCells(vt.picture()?.rows[0] ?? '').glyphs).toEqual(width === 2 ? [glyph, '', '|'] : [glyph, '|']);
});

test('endless marks are cut, and so is REP of them', () => {
  const { ask, text } = open(6, 4);
  ask(`a${'\u0301'.repeat(100_000)}\x1b[65535b\r\nb${'\x1b[m\u0301'.repeat(1000)}`);
  expect(text()).toMatch(/^(a\u0301{15}){7}\nb\u0301{15}$/);
});

test('RIS shows the cursor again, in its usual shape', () => {
  const { vt, ask } = open();
  ask('\x1b[?25l\x1b[3 q');
  expect(vt.picture()?.status).toMatchObject({ cursorVisible: false, cursorShape: 3 });
  ask('\x1bc');
  expect(vt.picture()?.status).toMatchObject({ cursorVisible: true, cursorShape: 0 });
});

test('styles and links are kept, through DECSC and DECRC too', () => {
  const { vt, ask } = open();
  ask('\x1b[3;9;4:3;58;2;1;2;3;38;2;4;5;6m\x1b7\x1b[m\x1b8a\x1b[59mb\x1b[m\x1b]8;id=x;http://a/é b\x07c\x1b]8;;\x07d');
  expect(vt.picture()?.rows[0]).toBe(
    '\x1b[0;3;9;4:3;38;2;4;5;6;58:2::1:2:3ma\x1b[0;3;9;4:3;38;2;4;5;6mb\x1b[m\x1b]8;id=x;http://a/%c3%a9%20b\x07c\x1b]8;;\x07d',
  );
});

test('links need no markers, and go to history with their lines', () => {
  const { vt, ask, text } = open(20, 5, 20_000);
  for (let n = 0; n < 20_000; n++) ask(`\x1b]8;;http://a/${n}\x07link\x1b]8;;\x07\r\n`);
  expect(vt.screen.xterm.markers).toEqual([]);
  expect(text(true).match(/http:\/\/a\/\d+/g)).toHaveLength(20_000);
});

test('the alternate screen scrolls and wraps at its new size after the pane has shrunk', () => {
  const { vt, ask, rows } = open(20, 10);
  vt.resize(20, 3);
  ask('\x1b[?1049h\x1b[3;20H\x1b[1J\x1b[H1\r\n2\r\n3\r\n4\r\n5\r\n6 and more');
  expect(rows()).toEqual(['4', '5', '6 and more']);
  vt.resize(4, 3);
  ask('\x1b[Habcdef');
  expect(rows()).toEqual(['abcd', 'ef', '6 an']);
});

test('a synchronized frame is never seen in part, even when the next begins in the same write', () => {
  const { vt, ask } = open(6, 2);
  vt.watched = true;
  ask('old\x1b[?2026h\x1b[Hone\r\n');
  expect(vt.picture()?.rows).toEqual(['old', '']);
  ask('one\x1b[?2026l\x1b[?2026h\x1b[Htwo');
  expect(vt.picture()?.rows).toEqual(['one', 'one']);
  ask('\r\ntwo\x1b[?2026l');
  expect(vt.picture()?.rows).toEqual(['two', 'two']);
});

test('a hook that throws loses only its own sequence', () => {
  const { vt, ask, rows, collectErrors } = open();
  const errors = collectErrors();
  const fail = () => {
    throw new Error('broken');
  };
  const { parser } = vt.screen.xterm;
  parser.registerOscHandler(1234, fail);
  parser.registerCsiHandler({ final: 'z' }, fail);
  parser.registerEscHandler({ final: '1' }, fail);
  parser.registerDcsHandler({ final: 'z' }, fail);
  ask('a\x1b]1234;\x07b\x1b[zc\x1b1d\x1bPz\x1b\\e');
  expect(rows()[0]).toBe('abcde');
  expect(errors).toHaveLength(4);
});

test('a fault in the emulator itself is reported, and later output is drawn', () => {
  const { vt, ask, collectErrors } = open();
  const errors = collectErrors();
  vt.picture();
  vt.screen.onCsi({ final: 'z' }, () => {
    throw new Error('broken');
  });
  ask('a\r\n\x1b[z');
  ask('b');
  expect(vt.picture()?.rows.slice(0, 2)).toEqual(['a', 'b']);
  expect(errors).toHaveLength(1);
});

test('DECSTR resets the cursor keys, and leaves bracketed paste and focus events', () => {
  const { vt, ask } = open();
  ask('\x1b[?1;1004;2004h\x1b[!p');
  expect(vt.modes).toMatchObject({ applicationCursor: false, focusEvents: true, bracketedPaste: true });
});

test('SD fills with the background colour', () => {
  const { vt, ask } = open();
  ask('\x1b[44m\x1b[T');
  expect(vt.picture()?.rows[0]).toBe('\x1b[0;44m\x1b[K\x1b[m');
});

test('a row that DL moves up is not joined to the one above', () => {
  const { ask, text } = open(4, 4);
  ask('aaaabbbbcc\x1b[2H\x1b[M');
  expect(text()).toBe('aaaa\ncc');
});
