/** C0 and C1 controls, and the characters that reorder or break a line. */
const UNSAFE = /[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Text from a program, a file or a caller, made fit to show on one line: it can no longer steer a terminal. */
export function safeText(text: string): string {
  return text.replace(/\r\n|[\t\n\r]/g, ' ').replace(UNSAFE, '');
}
