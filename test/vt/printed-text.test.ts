import { expect, test } from 'vitest';
import { PrintedText } from '../../src/vt/printed-text.ts';

test.for([
  ['one\r\n\r\ntwo\r\n', 'one\n\ntwo\n'],
  ['\x1b[1;38;5;9mré\x1b(B\x1b[md 日本', 'réd 日本'],
  ['a\x1b]0;title\x07b\x1b]8;;http://x\x1b\\c\x1bP+q\x1b\\d', 'abcd'],
  ['10%\r\x1b[K20%\r\n\x1b[Hdone', '10%\n20%\ndone'],
  ['a\x1b[2Cb\x1b[9Gc\td', 'a  b c\td'],
])('the text of %j is the same wherever it is split', ([output, text]) => {
  const bytes = Buffer.from(output);
  for (let split = 0; split < bytes.length; split++) {
    const printed = new PrintedText();
    const parts = [bytes.subarray(0, split), bytes.subarray(split)].map((part) => Buffer.from(printed.read(part)));
    expect(Buffer.concat(parts).toString()).toBe(text);
  }
});
