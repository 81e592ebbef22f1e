import { describe, expect, test } from 'vitest';
import { encodeInput, encodeText } from '../../../src/vt/input/encode.ts';
import { CTRL, type InputModes, type MouseEvent } from '../../../src/vt/input/events.ts';
import { chord, encode, modes, relay } from './codec.ts';

function keyTable(title: string, changed: Partial<InputModes>, rows: Record<string, string>) {
  test.each(Object.entries(rows))(`${title}: %s is %j`, (name, bytes) => {
    expect(encode(chord(name), changed)).toBe(bytes);
  });
}

describe('keys', () => {
  keyTable(
    'legacy',
    {},
    {
      ...{ 'S-a': 'A', 'C-h': '\b', BSpace: '\x7f', 'C-BSpace': '\b', 'C-j': '\n', Enter: '\r', 'S-Enter': '\r' },
      ...{ 'C-Space': '\0', 'C-2': '\0', 'C-_': '\x1f', 'C-/': '\x1f', 'C-\\': '\x1c', 'C-?': '\x7f', 'C-1': '1' },
      ...{ 'C-S-a': '\x01', 'M-x': '\x1bx', 'C-M-x': '\x1b\x18', 'M-é': '\x1bé', 'M-Enter': '\x1b\r', 'C-Tab': '\t' },
      ...{ 'S-Tab': '\x1b[Z', Up: '\x1b[A', 'M-Up': '\x1b[1;3A', Home: '\x1b[H', 'C-DC': '\x1b[3;5~', F1: '\x1bOP' },
      ...{ 'S-F3': '\x1b[1;2R', F12: '\x1b[24~', 'C-F20': '\x1b[34;5~', KPEnter: '\r', KP5: '5', 'S-KP5': '5' },
      ...{ KPLeft: '\x1b[D', 'cmd+k': '', LeftShift: '', VolumeUp: '' },
    },
  );
  keyTable('application cursor', { applicationCursor: true }, { Up: '\x1bOA', End: '\x1bOF', 'C-Up': '\x1b[1;5A' });
  keyTable('application keypad', { applicationKeypad: true }, { KPEnter: '\x1bOM', KP5: '\x1bOu', 5: '5' });
  keyTable('LNM', { newline: true }, { Enter: '\r\n', KPEnter: '\r\n', 'C-j': '\n' });
  keyTable(
    'modifyOtherKeys 1',
    { modifyOtherKeys: 1 },
    {
      ...{ 'S-Enter': '\x1b[27;2;13~', 'C-Tab': '\x1b[27;5;9~', 'C-1': '\x1b[27;5;49~' },
      ...{ 'C-c': '\x03', 'M-x': '\x1bx', 'M-Enter': '\x1b\r', 'S-Tab': '\x1b[Z' },
    },
  );
  keyTable(
    'modifyOtherKeys 2',
    { modifyOtherKeys: 2 },
    {
      ...{ 'S-Enter': '\x1b[27;2;13~', 'C-c': '\x1b[27;5;99~', 'M-x': '\x1b[27;3;120~', 'C-S-a': '\x1b[27;6;65~' },
      ...{ 'S-Space': '\x1b[27;2;32~', 'S-a': 'A', Escape: '\x1b', 'S-Tab': '\x1b[Z', 'C-Up': '\x1b[1;5A' },
    },
  );
  keyTable(
    'kitty 1',
    { keyFlags: 1, applicationCursor: true, modifyOtherKeys: 2 },
    {
      ...{ a: 'a', A: 'A', 'S-Space': ' ', Enter: '\r', Tab: '\t', BSpace: '\x7f', Escape: '\x1b[27u', KP5: '5' },
      ...{ 'S-Enter': '\x1b[13;2u', 'S-Tab': '\x1b[9;2u', 'C-c': '\x1b[99;5u', 'C-S-a': '\x1b[97;6u', Up: '\x1b[A' },
      ...{ F1: '\x1b[P', F3: '\x1b[13~', F13: '\x1b[57376u', KPEnter: '\x1b[57414u', 'cmd+k': '\x1b[107;9u' },
      LeftShift: '',
    },
  );
  keyTable('kitty 2', { keyFlags: 2 }, { Escape: '\x1b', 'C-c': '\x03' });
  keyTable('kitty 1|4', { keyFlags: 5 }, { 'C-S-a': '\x1b[97:65;6u', 'M-S-5': '\x1b[53:37;4u', 'C-a': '\x1b[97;5u' });
  keyTable('kitty 8', { keyFlags: 8 }, { a: '\x1b[97u', A: '\x1b[97;2u', Enter: '\x1b[13u', LeftAlt: '\x1b[57443u' });
  keyTable('kitty 8|16', { keyFlags: 24 }, { a: '\x1b[97;;97u', A: '\x1b[97;2;65u', 'C-a': '\x1b[97;5u' });

  test.each<[string, string, Partial<InputModes>, string]>([
    ['a release is dropped', '\x1b[97;1:3u\x1b[1;1:3A', { keyFlags: 1 }, ''],
    ['and in legacy', '\x1b[97;1:3u\x1b[27;1:3u', {}, ''],
    ['a repeat is a press', '\x1b[97;1:2u\x1b[1;1:2A', {}, 'a\x1b[A'],
    ['text has a release', 'a\x1b[97;1:2u\x1b[97;1:3u', { keyFlags: 3 }, 'aa\x1b[97;1:3u'],
    ['Enter has none', '\r\x1b[13;1:3u', { keyFlags: 3 }, '\r'],
    ['but with all keys', '\x1b[13;1:3u', { keyFlags: 10 }, '\x1b[13;1:3u'],
    ['Ctrl on a Cyrillic layout', '\x1b[1089::99;5u', {}, '\x03'],
    ['and with modifyOtherKeys', '\x1b[1089::99;5u', { modifyOtherKeys: 2 }, '\x1b[27;5;99~'],
    ['Alt on a Cyrillic layout', '\x1b[1089::99;3u', {}, '\x1bс'],
    ['Ctrl on Dvorak follows the letter', '\x1b[106::99;5u', {}, '\n'],
    ['Shift+7 on a German layout', '\x1b[55:47;2u\x1b[27;4;47~', {}, '/\x1b/'],
    ['locks change no chord', '\x1b[99;197u\x1b[1;129A\x1b[13;129u', {}, '\x03\x1b[A\r'],
    ['Num Lock overrides the keypad mode', '\x1b[57414;129u', { applicationKeypad: true }, '\r'],
    ['composed text', '\x1b[101;;233u\x1b[0;;20320:22909u', {}, 'é你好'],
  ])('%s', (_title, host, changed, program) => {
    expect(relay(host, changed).toString()).toBe(program);
  });

  test.each([
    ...['\x1b[53:37;2;37u', '\x1b[1089:1057:99;6:2u', '\x1b[97;65;65u', '\x1b[101;;233u', '\x1b[32;2;32u'],
    ...['\x1b[57441;2u', '\x1b[57441;1:3u', '\x1b[57404;129;53u', '\x1b[1;133:3D', '\x1b[13;2~', '\x1b[97;49u'],
  ])('with every kitty flag, %j is unchanged', (bytes) => {
    expect(relay(bytes, { keyFlags: 31 }).toString()).toBe(bytes);
  });
});

describe('mouse', () => {
  const mouse = (action: MouseEvent['action'], button: MouseEvent['button'], x = 4, mods = 0): MouseEvent => ({
    ...{ type: 'mouse', action, button },
    ...{ x, y: 1, mods },
  });

  test.each([
    [0, []],
    [9, ['0;5;2M']],
    [1000, ['16;5;2M', '0;5;2m', '64;5;2M']],
    [1002, ['16;5;2M', '0;5;2m', '64;5;2M', '32;5;2M']],
    [1003, ['16;5;2M', '0;5;2m', '64;5;2M', '32;5;2M', '35;5;2M']],
  ])('mode %i', (mode, reports) => {
    const events = [
      ...[mouse('press', 'left', 4, CTRL), mouse('release', 'left'), mouse('press', 'wheelUp')],
      ...[mouse('release', 'wheelUp'), mouse('move', 'left'), mouse('move', 'none')],
    ];
    const sent = events.map((event) => encode(event, { mouse: mode, mouseEncoding: 1006 }));
    expect(sent.filter(Boolean)).toEqual(reports.map((report) => `\x1b[<${report}`));
  });

  test.each([
    [0, mouse('press', 'right', 199), '\x1b[M"\xe8"'],
    [0, mouse('release', 'right'), '\x1b[M#%"'],
    [0, mouse('press', 'left', 223), ''],
    [0, mouse('release', 'left', 300), '\x1b[M#\xff"'],
    [1005, mouse('press', 'left', 299), '\x1b[M \xc5\x8c"'],
    [1015, mouse('release', 'left', 299), '\x1b[35;300;2M'],
    [1006, mouse('release', 'back', -3), '\x1b[<128;1;2m'],
    [1016, mouse('press', 'left'), '\x1b[<0;46;31M'],
  ])('encoding %i of %j', (mouseEncoding, event, bytes) => {
    const sent = encodeInput(event, modes({ mouse: 1000, mouseEncoding }), { width: 10, height: 20 });
    expect(sent.toString('latin1')).toBe(bytes);
  });
});

describe('paste, focus and text', () => {
  test.each([
    ['a\r\nb\n😀\x1b[A', 'a\r\nb\n😀\x1b[A'],
    ['a\x1b[201~b', 'ab'],
    ['é\x1b[2\x1b[20\x1b[201~1~01~~', 'é~'],
  ])('%j is pasted as %j', (text, body) => {
    expect(encode({ type: 'paste', text }, { bracketedPaste: true })).toBe(`\x1b[200~${body}\x1b[201~`);
    expect(encode({ type: 'paste', text })).toBe(text);
  });

  test('deeply nested end markers all go', () => {
    const text = '\x1b[2'.repeat(200_000) + '01~'.repeat(200_000);
    expect(encode({ type: 'paste', text }, { bracketedPaste: true })).toBe('\x1b[200~\x1b[201~');
  });

  test('focus is sent only if asked for', () => {
    expect(relay('\x1b[I\x1b[O').toString()).toBe('');
    expect(relay('\x1b[I\x1b[O', { focusEvents: true }).toString()).toBe('\x1b[I\x1b[O');
  });

  test.each<[Partial<InputModes>, string]>([
    [{}, '\r'],
    [{ newline: true }, '\r\n'],
    [{ keyFlags: 8 }, '\x1b[13u'],
  ])('each line ending presses Enter once in %j', (changed, enter) => {
    expect(encodeText('a\nb\r\n\r\t$&\x03é', modes(changed)).toString()).toBe(`a${enter}b${enter}${enter}\t$&\x03é`);
  });
});
