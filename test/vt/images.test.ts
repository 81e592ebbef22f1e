import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isTileCode, keyOfStyle, rowOfTile } from '../../src/vt/images/tiles.ts';
import { unpackCells } from '../../src/vt/packed.ts';
import { claiming, flagPixels, flagPng, flagSixel, iterm, kitty, MARKS, PLACEHOLDER } from '../support/images.ts';
import { open } from './support.ts';

type Terminal = ReturnType<typeof open>;

/** Each is 3 columns by 3 rows, at the 8 by 16 pixels of a cell. */
const PNG = await flagPng(24, 48);
const RGB = flagPixels(24, 48);
const IMAGES = {
  'kitty, a PNG': kitty('a=T,f=100', PNG),
  'kitty, in padded chunks': kitty('a=T,f=24,s=24,v=48,m=1', RGB.subarray(0, 512)) + kitty('m=0', RGB.subarray(512)),
  'kitty, deflated': kitty('a=T,f=100,o=z', deflateSync(PNG)),
  sixel: flagSixel(24, 48),
  'sixel of no stated size': flagSixel(24, 48).replace('"1;1;24;48', ''),
  iTerm2: iterm('inline=1', PNG),
  'iTerm2, in parts': `\x1b]1337;MultipartFile=inline=1\x07\x1b]1337;FilePart=${PNG.toString('base64')}\x07\x1b]1337;FileEnd\x07`,
};
const MIB = 1024 * 1024;

const cellsOf = ({ vt }: Terminal) => (vt.picture()?.rows ?? []).map(unpackCells);

/** The screen, with each tile as the number of its row in the image. */
function drawn(terminal: Terminal): string {
  const shown = (glyph: string) => {
    const code = glyph.codePointAt(0) ?? 0;
    return isTileCode(code) ? rowOfTile(code) : glyph;
  };
  const rows = cellsOf(terminal).map(({ glyphs }) => glyphs.map(shown).join('').trimEnd());
  return rows.join('|').replace(/\|+$/, '');
}

function after(output: string, cols = 20, rows = 5): Terminal {
  const terminal = open(cols, rows);
  terminal.ask(output);
  return terminal;
}

test.for(Object.entries(IMAGES))('%s: it takes cells, scrolls, and is blank as text', ([, image]) => {
  const terminal = after(`a ${image}\r\nb`);
  expect(drawn(terminal)).toBe('a 000|  111|  222|b');
  terminal.ask('\r\n\nc');
  expect(drawn(terminal)).toBe('  111|  222|b||c');
  expect(terminal.text().replace(/ +$/gm, '')).toBe('a\n\n\nb\n\nc');
  expect(terminal.text(true)).not.toMatch(/[^\0-\x7f]|38;2/);
});

test('the right edge cuts an image, which never wraps, and is whole again in a wider pane', () => {
  const terminal = after(`${kitty('a=T,f=100,c=8,r=2', PNG)}\r\nb`, 6);
  terminal.vt.resize(4, 5);
  expect(drawn(terminal)).toBe('0000|1111|b');
  terminal.vt.resize(20, 5);
  expect(drawn(terminal)).toBe('00000000|11111111|b');
});

test('an image leaves no half of a wide character', () => {
  expect(drawn(after(`日本語x\x1b[2G${kitty('a=T,f=100,c=4,r=1', PNG)}`))).toBe(' 0000 x');
});

test('kitty: an image is stored, placed, moved and deleted by its ids', () => {
  const terminal = open();
  expect(terminal.ask(kitty('a=t,f=100,i=7', PNG))).toBe('\x1b_Gi=7;OK\x1b\\');
  terminal.ask(`${kitty('a=p,i=7,p=1,c=2,r=1')} ${kitty('a=p,i=7,p=2,c=1,r=2,C=1')}`);
  expect(drawn(terminal)).toBe('00 0|   1');
  terminal.ask(`\x1b[3H${kitty('a=p,i=7,p=1,c=2,r=1')}`);
  expect(drawn(terminal)).toBe('   0|   1|00');
  terminal.ask(kitty('a=d,d=i,i=7,p=2'));
  expect(drawn(terminal)).toBe('||00');
  expect(terminal.ask(kitty('a=d,d=I,i=7') + kitty('a=p,i=7'))).toContain('ENOENT');
  expect(drawn(terminal)).toBe('');
});

test('kitty: placeholders show an image that comes before or after them', () => {
  const rows = MARKS.slice(0, 2).map((row) => PLACEHOLDER + row + PLACEHOLDER.repeat(2));
  const [text, image] = [`\x1b[38;5;42m${rows.join('\r\n')}\x1b[m`, kitty('a=T,U=1,f=100,i=42,c=3,r=2', PNG)];
  expect(drawn(after(image + text))).toBe('000|111');
  const terminal = after(text);
  drawn(terminal);
  terminal.ask(image);
  expect(drawn(terminal)).toBe('000|111');
});

test.for(['f', 't', 's'])('kitty: the medium t=%s is refused, so no file is read', (medium) => {
  const terminal = open();
  expect(terminal.ask(kitty(`a=T,f=100,i=1,t=${medium}`, import.meta.filename))).toMatch(/^\x1b_Gi=1;ENOTSUP/);
  expect(terminal.vt.images?.canvas.store.bytes).toBe(0);
});

test.for([
  ['kitty pixels', kitty('a=T,f=24,s=6000,v=6000', 'abc'), 'it has over 25 million pixels'],
  ['a PNG', kitty('a=T,f=100', claiming(PNG, 60_000, 60_000)), 'it has over 25 million pixels'],
  ['sixel', '\x1bPq!99999999~\x1b\\', 'it has over 25 million pixels'],
  ['a long strip', kitty('a=T,f=100,c=1,r=600', PNG), 'it would be over 1,024 columns or 512 rows'],
  ['a large file', iterm('inline=1;size=99999999', PNG), 'it is over 32 MiB'],
  ['cut pixels', kitty('a=T,f=24,s=24,v=48', 'abc'), 'its data was cut short'],
  ['text', iterm('inline=1', Buffer.from('hello')), 'it is in no format that can be shown'],
])('%s: a refusal says why', ([, image, reason]) => {
  expect(drawn(after(image, 80))).toBe(`[image not shown: ${reason}]`);
});

test('iTerm2: a download is ignored, and a large image may come in lines', () => {
  expect(drawn(after(iterm('name=YQ==', PNG)))).toBe('');
  const lines = Buffer.concat([PNG, Buffer.alloc(2 * MIB)])
    .toString('base64')
    .replace(/.{76}/g, '$&\r\n');
  expect(drawn(after(`\x1b]1337;File=inline=1:${lines}\x07`))).toBe('000|111|222');
});

test('past 64 MiB, the oldest image goes', () => {
  const terminal = open();
  for (const fill of [1, 2, 3]) terminal.ask(iterm('inline=1;width=1;height=1', Buffer.alloc(22 * MIB, fill)));
  const keys = cellsOf(terminal)[0].styles.map(keyOfStyle);
  expect(keys.map((key) => !!terminal.vt.images?.canvas.store.find(key)?.parts)).toEqual([false, true, true]);
});

test('a terminal has nothing for images until it is sent one', () => {
  expect(after('text\x1b_other\x1b\\\x1bP$qm\x1b\\').vt.images).toBeUndefined();
});

test('images that are cut short, split anywhere and taken a little at a time give the same screen', () => {
  const whole = fc.constantFrom(...Object.values(IMAGES), kitty('a=d'), '日本語', '\r\n', '\x1b[2;2H', '\x18');
  const piece = fc.oneof(
    whole,
    fc.tuple(whole, fc.nat(80)).map(([text, length]) => text.slice(0, length)),
  );
  const property = fc.property(fc.array(piece, { maxLength: 12 }), fc.integer({ min: 1, max: 300 }), (pieces, step) => {
    const output = Buffer.from(pieces.join(''));
    const [atOnce, split] = [open(), open()];
    atOnce.ask(output);
    for (let at = 0; at < output.length; at += step) split.vt.write(output.subarray(at, at + step), 0);
    while (split.vt.screen.stream.hasBacklog) split.vt.write('', 0);
    expect(split.vt.picture()).toEqual(atOnce.vt.picture());
  });
  fc.assert(property, { seed: 20, numRuns: 200 });
});
