import { describe, expect, test } from 'vitest';
import { InputDecoder } from '../../../src/vt/input/decode.ts';
import { ALT, CAPS_LOCK, CTRL, NUM_LOCK, SHIFT } from '../../../src/vt/input/events.ts';
import { decode, latin1, named } from './codec.ts';

function holding(bytes: string | Uint8Array) {
  const decoder = new InputDecoder();
  expect(decoder.feed(Buffer.from(bytes))).toEqual([]);
  return decoder;
}

describe('keys', () => {
  test.each([
    ['aB%é中😀 ', 'a B % é 中 😀 Space'],
    ['\r\n\t\b\x7f', 'Enter C-j Tab C-h BSpace'],
    ['\0\x02\x1c\x1d\x1e\x1f', 'C-Space C-b C-\\ C-] C-^ C-_'],
    ['\x1bx\x1bX\x1bф\x1b\x01\x1b\r\x1b\x7f', 'M-x M-X M-ф C-M-a M-Enter M-BSpace'],
    ['\x1b[A\x1bOB\x1b[1;5C\x1b[1;10D\x1b[Z', 'Up Down C-Right S-Super-Left S-Tab'],
    ['\x1b[H\x1bOF\x1b[1~\x1b[4~\x1b[7~\x1b[8~', 'Home End Home End Home End'],
    ['\x1b[2~\x1b[3;2~\x1b[5~\x1b[6;7~', 'IC S-DC PPage C-M-NPage'],
    ['\x1bOP\x1b[1;2R\x1bO5S\x1bO1;3Q\x1b[13~\x1b[24~\x1b[34;5~', 'F1 S-F3 C-F4 M-F2 F3 F12 C-F20'],
    ['\x1b[[A\x1b[[E', 'F1 F5'],
    ['\x1b[a\x1bOd\x1b[3$\x1b[5^\x1b[7@\x1b\x1b[A\x1b\x1bOP', 'S-Up C-Left S-DC C-PPage C-S-Home M-Up M-F1'],
    ['\x1b[27;2;13~\x1b[27;5;9~\x1b[27;5;44~\x1b[27;6;65~\x1b[27;5;8~', 'S-Enter C-Tab C-, C-S-a C-BSpace'],
    ['\x1b[27u\x1b[13;2u\x1b[98;5u\x1b[127;3u\x1b[32;2u', 'Escape S-Enter C-b M-BSpace S-Space'],
    ['\x1b[57376u\x1b[57398u\x1b[57441;2u\x1b[57454u\x1b[57440u', 'F13 F35 S-LeftShift IsoLevel5Shift VolumeMute'],
    ['\x1b', 'Escape'],
    ['\x1b\x1b', 'M-Escape'],
    ['\x1b\x1bx', 'M-Escape x'],
    ['\x1b[\x1b]\x1bP\x1bO', 'M-[ M-] M-P M-O'],
    ['\x1b]x\x1bPlease\x1bOz\x1b[\r', 'M-] x M-P l e a s e M-O z M-[ Enter'],
    ['\x1b]12', 'M-] 1 2'],
    ['\x1b\x1b[<0;1;1M\x1b\x1b[I\x1b\x1b[?62c\x1b\x1b[1;5A', 'Escape mouse Escape focus Escape reply Escape C-Up'],
  ])('%j is %s', (bytes, names) => {
    expect(named(decode(bytes)).join(' ')).toBe(names);
  });

  test.each([
    ['\x1bOM', { key: 'KPEnter', mods: 0 }],
    ['\x1bOu', { key: 'KP5', mods: 0 }],
    ['\x1b[57404;129u', { key: 'KP5', mods: 0, spentMods: NUM_LOCK }],
    ['\x1b[57427~', { key: 'KPBegin', mods: 0 }],
    ['\x1b[97;1:2u', { key: 'a', mods: 0, phase: 'repeat' }],
    ['\x1b[1;5:3A', { key: 'Up', mods: CTRL, phase: 'release' }],
    ['\x1b[55:47;2u', { key: '/', mods: 0, spentMods: SHIFT, unshifted: '7' }],
    ['\x1b[97;65u', { key: 'A', mods: 0, spentMods: CAPS_LOCK, unshifted: 'a' }],
    ['\x1b[1089::99;5u', { key: 'с', mods: CTRL, base: 'c' }],
    ['\x1b[101;;233u', { key: 'é', mods: 0, unshifted: 'e' }],
    ['\x1b[0;;20320:22909u', { key: '你', mods: 0, text: '你好' }],
  ])('%j keeps its details', (bytes, event) => {
    expect(decode(bytes)).toEqual([{ type: 'key', ...event }]);
  });
});

describe('other events', () => {
  test.each([
    ['\x1b[<0;1;1M', 'press', 'left', 0, 0, 0],
    ['\x1b[<18;300;40m', 'release', 'right', 299, 39, CTRL],
    ['\x1b[<45;2;3M', 'move', 'middle', 1, 2, SHIFT | ALT],
    ['\x1b[<35;2;3M', 'move', 'none', 1, 2, 0],
    ['\x1b[<32;-4;0M', 'move', 'left', 0, 0, 0],
    ['\x1b[<65;2;3M', 'press', 'wheelDown', 1, 2, 0],
    ['\x1b[<129;2;3M', 'press', 'forward', 1, 2, 0],
    ['\x1b[M \xe8!', 'press', 'left', 199, 0, 0],
    ['\x1b[M`\0"', 'press', 'wheelUp', 223, 1, 0],
  ])('%j is a %s of %s', (bytes, action, button, x, y, mods) => {
    expect(decode(latin1(bytes))).toEqual([{ type: 'mouse', action, button, x, y, mods }]);
  });

  test('an X10 release names the button that was down', () => {
    expect(decode('\x1b[M"!!\x1b[M`!!\x1b[M#!!').at(-1)).toMatchObject({ action: 'release', button: 'right' });
  });

  test('focus', () => {
    expect(decode('\x1b[I\x1b[O')).toEqual([true, false].map((focused) => ({ type: 'focus', focused })));
  });

  test.each([
    ...['\x1b_Gi=1;OK\x1b\\', '\x1b[?1;0;1024S'],
    ...['\x1b[?62;22c', '\x1b[>1;4000;29c', '\x1b[?2026;2$y', '\x1b[4;1$y', '\x1b[?5u', '\x1b[?997;1n', '\x1b[>4;2m'],
    ...['\x1b[4;600;800t', '\x1b[6;16;8t', '\x1b[8;24;80t', '\x1b]11;rgb:00/00/00\x07', '\x1b]4;1;rgb:ff/00/00\x1b\\'],
    ...['\x1bP>|térm 1.0\x1b\\', '\x1bP1+r524742=38\x1b\\', '\x1bP0$r\x1b\\'],
  ])('%j is a reply', (sequence) => {
    expect(decode(sequence)).toEqual([{ type: 'reply', sequence }]);
  });

  test.each([
    ...['\x1b[99~', '\x1b[5X', '\x1b[=1;2z', '\x1b[<200;1;1M', '\x1b[1114112u', '\x1b[55296u', '\x1b[97;999u'],
    ...['\xff', '\x80', '\xe4\xb8', '\x1b\xe1', '\x1b[1;', '\x1b]11;rgb'],
  ])('%j is raw', (bytes) => {
    expect(decode(latin1(bytes))).toEqual([{ type: 'raw', latin1: bytes }]);
  });

  test('a key that interrupts a sequence or a character still counts', () => {
    expect(named(decode(latin1('\x1b[1;\x03\x1b]11;rgb\x1b[A\xe4x')))).toEqual(['raw', 'C-c', 'raw', 'Up', 'raw', 'x']);
  });
});

describe('holding', () => {
  test.each([
    ['\x1b', 20],
    ['\x1b\x1b', 20],
    ...['\x1b[', '\x1bO', '\x1b]', '\x1bP', '\x1b\x1b['].map((bytes) => [bytes, 150] as const),
    ...['\x1b[1', '\x1b[<0;', '\x1b[M ', '\x1b]11;r', '\x1bP>|x\x1b', '\xf0\x9f', '\x1b\xd1'].map(
      (bytes) => [bytes, 1000] as const,
    ),
    ['\x1b[200~a', 10_000],
  ])('%j waits %i ms', (bytes, ms) => {
    const decoder = holding(latin1(bytes));
    expect(decoder.holdMs).toBe(ms);
    expect(decoder.flush()).not.toEqual([]);
    expect(decoder.holdMs).toBeUndefined();
  });

  test('the caller may reuse its buffer', () => {
    const buffer = Buffer.from('..\x1b[1;');
    const decoder = new InputDecoder();
    decoder.feed(buffer.subarray(2));
    buffer.fill('5A');
    expect(named(decoder.feed(buffer.subarray(0, 2)))).toEqual(['C-Up']);
  });

  test.each([
    [['[<0;5;5M'], 'mouse'],
    [['[<0;5', ';5M'], 'mouse'],
    [['[A'], 'Up'],
    [['[200~x\x1b[201~'], 'paste'],
    [[']11;rgb:0/0/0\x07'], 'reply'],
    [['[', 'A'], '[ A'],
    [['OK'], 'O K'],
    [['[1]'], '[ 1 ]'],
    [['x', '[A'], 'x [ A'],
  ])('after an Escape has gone out, %j is %s', (reads, names) => {
    const decoder = holding('\x1b');
    expect(named(decoder.flush())).toEqual(['Escape']);
    expect(named(reads.flatMap((read) => decoder.feed(Buffer.from(read)))).join(' ')).toBe(names);
  });

  test('a bare ESC waits longer while the host is known to encode its Escape key', () => {
    const decoder = new InputDecoder();
    decoder.feed(Buffer.from('\x1b[27u\x1b'));
    expect(decoder.holdMs).toBe(150);
    expect(named(decoder.flush())).toEqual(['Escape']);
    decoder.feed(Buffer.from('\x1b'));
    expect(decoder.holdMs).toBe(20);
  });

  test.each(['\x1b[', '\x1b]52;', '\x1bP>|'])('an endless %j is let go', (start) => {
    const decoder = holding(start);
    expect(decoder.feed(Buffer.alloc(20_000, '1'))[0]?.type).toBe('raw');
    expect(decoder.holdMs).toBeUndefined();
  });
});

describe('paste', () => {
  const paste = (text: string) => ({ type: 'paste', text });

  test('5 MB with the prefix, sequences and emoji is one event', () => {
    const text = `\ufeff${'\x02d 😀\r\n\x1b[A\x1b[201 '.repeat(300_000)}`;
    const bytes = Buffer.from(`a\x1b[200~${text}\x1b[201~b`);
    const reads = Array.from({ length: bytes.length / 1021 + 1 }, (_, i) => bytes.subarray(i * 1021, (i + 1) * 1021));
    const events = decode(...reads);
    expect(named(events)).toEqual(['a', 'paste', 'b']);
    expect(events[1]?.type === 'paste' && events[1].text === text).toBe(true);
  });

  test('a paste past the limit stops growing, and no part of it passes for a shorter one', () => {
    const decoder = new InputDecoder(4);
    expect(['\x1b[200~abc', 'de', 'fg'].flatMap((read) => decoder.feed(Buffer.from(read)))).toEqual([]);
    expect(decoder.flush()).toEqual([paste('abcde')]);
    expect(decoder.feed(Buffer.from('\r\x1b[201~'))).toEqual([paste('abcde')]);
  });

  test('with no end marker the text is delivered, and typing works again', () => {
    const decoder = holding('\x1b[200~one\x1b[2');
    expect(decoder.flush()).toEqual([paste('one')]);
    const [rest, ...keys] = decoder.feed(Buffer.from('ls\r'));
    expect(rest).toEqual(paste('\x1b[2'));
    expect(named(keys)).toEqual(['l', 's', 'Enter']);
    expect(decoder.feed(Buffer.from('\x1b[201~'))).toEqual([]);
  });

  test.each(['\r', '\r\x02'.repeat(500)])('the rest of a stalled paste is not taken for keys (%#)', (rest) => {
    const bytes = Buffer.from(`\x1b[200~one😀${rest}\x1b[201~`);
    const decoder = holding(bytes.subarray(0, 11));
    expect(decoder.flush()).toEqual([paste('one')]);
    const events = [bytes.subarray(11, 600), bytes.subarray(600)].flatMap((read) => decoder.feed(read));
    expect(events).toEqual([paste(`😀${rest}`)]);
  });
});
