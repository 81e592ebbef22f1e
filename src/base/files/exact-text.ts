import { isUtf8 } from 'node:buffer';

/** For what is to be pasted. Bytes that are not UTF-8 would reach the program changed. */
export function exactText(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new Error('the text is not UTF-8. Convert it first, as with iconv');
  return bytes.toString();
}
