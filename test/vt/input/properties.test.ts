import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputDecoder } from '../../../src/vt/input/decode.ts';
import { encodeInput } from '../../../src/vt/input/encode.ts';
import type { HostEvent, InputModes, KeyEvent } from '../../../src/vt/input/events.ts';
import { formatKey, parseTmuxKey } from '../../../src/vt/input/key-names.ts';
import { chord, decode, encode, latin1, modes, named, relay, SEEDED } from './codec.ts';

const SPECIAL = 'Up Down Left Right Home End IC DC PPage NPage F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12'.split(' ');
const ORDINARY = [...'abz159;/[]é😀', 'Space', 'Enter', 'Tab', 'BSpace', 'Escape'];
const MODIFIERS = ['', 'S-', 'M-', 'C-', 'M-S-', 'C-S-', 'C-M-', 'C-M-S-'];
const chords = (keys: string[], prefixes = MODIFIERS) => prefixes.flatMap((prefix) => keys.map((key) => prefix + key));
const ALL_CHORDS = chords([...SPECIAL, ...ORDINARY]);

/** Bytes that are mostly pieces of sequences, so that chance reaches every state. */
const noise = fc
  .array(
    fc.oneof(
      fc.constantFrom(...'\x1b\x1b\x1b[[O]P;;:<>?|$~uMmAc0129\x07\\', '\x1b[', '\x1b[200~', '\x1b[201~', '\x1b]11;'),
      fc.constantFrom('\x1b[27;', '\x1b[<', '\x1bP>|', '57441', '\xf0\x9f', '\xe4\xb8\xad'),
      fc.nat(255).map((byte) => String.fromCharCode(byte)),
    ),
    { maxLength: 80, size: 'max' },
  )
  .map((pieces) => latin1(pieces.join('')));

const validStream = fc
  .array(
    fc.oneof(
      fc
        .tuple(fc.constantFrom(...ALL_CHORDS), fc.constantFrom(0, 1, 31), fc.nat(2))
        .map(([name, keyFlags, modifyOtherKeys]) => encode(chord(name), { keyFlags, modifyOtherKeys })),
      fc.string({ unit: 'binary' }).map((text) => `\x1b[200~${text}\x1b[201~`),
      fc.constantFrom('\x1b[<0;120;40M', '\x1b[M !!', '\x1b[I', '\x1b[?2026;2$y', '\x1b]11;x\x1b\\', '\x1bP>|t\x1b\\'),
    ),
  )
  .map((units) => Buffer.from(units.join('')));

const readSizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });

function cut(bytes: Buffer, sizes: number[]): Buffer[] {
  const reads: Buffer[] = [];
  for (let at = 0; at < bytes.length; at += reads.at(-1)?.length ?? 0) {
    reads.push(bytes.subarray(at, at + (sizes[reads.length % sizes.length] ?? 1)));
  }
  return reads;
}

test.each([
  ['valid input', validStream],
  ['noise', noise],
])('any split of %s gives the same events', (_title, stream) => {
  fc.assert(
    fc.property(stream, readSizes, (bytes, sizes) => {
      expect(decode(...cut(bytes, sizes))).toEqual(decode(bytes));
    }),
    SEEDED,
  );
});

test.each<[Partial<InputModes>, string[]]>([
  [{}, [...chords(SPECIAL), ...chords(ORDINARY, ['', 'M-']), ...chords([...'abhjz]\\_^'], ['C-', 'C-M-'])]],
  [{ applicationCursor: true }, chords([...SPECIAL, 'F13', 'F20'])],
  [{ modifyOtherKeys: 1 }, chords(['Enter', 'Tab', '1', ';'])],
  [{ modifyOtherKeys: 2 }, ALL_CHORDS],
  ...[1, 3, 5, 7].map((keyFlags): [Partial<InputModes>, string[]] => [
    { keyFlags },
    // It is sent as the space that it types.
    ALL_CHORDS.filter((name) => name !== 'S-Space'),
  ]),
  ...[8, 12, 24, 31].map((keyFlags): [Partial<InputModes>, string[]] => [{ keyFlags }, ALL_CHORDS]),
])('keys survive encoding and decoding in %j', (changed, names) => {
  const keys = names.map(chord);
  expect(keys.map((key) => named(decode(encode(key, changed))).join(' '))).toEqual(keys.map(formatKey));
});

test('a canonical name parses back to itself', () => {
  const names = ALL_CHORDS.map((name) => formatKey(chord(name)));
  expect(names.map((name) => formatKey(parseTmuxKey(name) as KeyEvent))).toEqual(names);
});

test('every byte, with or without ESC before it, reaches a legacy program unchanged', () => {
  const inputs = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(byte)).flatMap((c) => [c, `\x1b${c}`]);
  expect(inputs.map((input) => relay(latin1(input)).toString('latin1'))).toEqual(inputs);
});

test('legacy typing reaches a legacy program unchanged', () => {
  const text = fc.string({ unit: 'binary' }).map((typed) => typed.replaceAll('\x1b', ''));
  // Each of these can join what follows it into another key.
  const keys = ALL_CHORDS.map((name) => encode(chord(name))).filter((bytes) => !/\x1b[[\]]?$/.test(bytes));
  fc.assert(
    fc.property(fc.array(fc.oneof(text, fc.constantFrom(...keys))), (units) => {
      expect(relay(units.join('')).toString()).toBe(units.join(''));
    }),
    SEEDED,
  );
});

test('after noise and timeouts at any point, nothing is held and a key is a key', () => {
  const everything = modes({ keyFlags: 31, mouse: 1003, bracketedPaste: true });
  fc.assert(
    fc.property(noise, readSizes, fc.infiniteStream(fc.boolean()), (bytes, sizes, timeouts) => {
      const decoder = new InputDecoder();
      const events: HostEvent[] = [];
      for (const read of cut(bytes, sizes)) {
        events.push(...decoder.feed(read));
        if (timeouts.next().value && decoder.holdMs) events.push(...decoder.flush());
      }
      events.push(...decoder.flush());
      expect(decoder.holdMs).toBeUndefined();
      expect(named(decoder.feed(Buffer.from('x'))).at(-1)).toBe('x');
      for (const event of events) {
        if (event.type === 'reply') continue;
        // Both encoders take whatever was decoded, and raw bytes stay exact.
        const sent = [everything, modes()].map((mode) => encodeInput(event, mode));
        if (event.type === 'raw') expect(sent).toEqual([latin1(event.latin1), latin1(event.latin1)]);
      }
    }),
    SEEDED,
  );
});

test('a bracketed paste holds its end marker once, at the end', () => {
  const pieces = fc.array(fc.constantFrom('\x1b[201~', '\x1b[2', '01~', '\x1b', '[201~', 'é'), { size: 'medium' });
  fc.assert(
    fc.property(pieces, (parts) => {
      const sent = encode({ type: 'paste', text: parts.join('') }, { bracketedPaste: true });
      expect(sent.indexOf('\x1b[201~')).toBe(sent.length - 6);
    }),
    SEEDED,
  );
});
