import { expect, test } from 'vitest';
import { parseReply } from '../../../../src/tui/core/host/replies.ts';

test.for<[string, object | undefined]>([
  ['\x1b]11;rgb:1e1e/2020/ffff\x1b\\', { kind: 'color', name: 'background', rgb: 0x1e20ff }],
  ['\x1b]10;rgb:f/80/000\x07', { kind: 'color', name: 'foreground', rgb: 0xff8000 }],
  ['\x1b]4;12;rgba:0000/0000/ffff/ffff\x07', { kind: 'color', name: '12', rgb: 0x0000ff }],
  ['\x1b[6;18;9t', { kind: 'cellPixels', width: 9, height: 18 }],
  ['\x1bP>|kitty(0.40.1)\x1b\\', { kind: 'name', name: 'kitty(0.40.1)' }],
  ['\x1b[?0u', { kind: 'kittyKeyboard' }],
  ['\x1b[?997;2n', { kind: 'themeChanged' }],
  ['\x1b[?62;4;22c', { kind: 'end', hasSixel: true }],
  ['\x1b[?64;42c', { kind: 'end', hasSixel: false }],
  ['\x1b_Gi=1;OK\x1b\\', { kind: 'kittyGraphics' }],
  ['\x1b[?1;0;16S', { kind: 'sixelColors', count: 16 }],
  ['\x1b]11;?\x07', undefined],
])('%j is %j', ([sequence, reply]) => {
  expect(parseReply(sequence)).toEqual(reply);
});
