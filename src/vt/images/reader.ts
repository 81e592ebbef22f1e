import type { SequenceReader } from '../xterm/image-sequences.ts';

const MAX_HEAD_LENGTH = 4096;

/**
 * Reads a sequence that has its options first. `begin` gets them, up to and with `endOfHead`, and reads the rest.
 * A sequence with endless options is ignored.
 */
export function headedReader(endOfHead: RegExp, begin: (head: string) => SequenceReader): SequenceReader {
  let head = '';
  let body: SequenceReader | undefined;
  return {
    put(text) {
      if (body) return body.put(text);
      if (head.length > MAX_HEAD_LENGTH) return;
      head += text;
      const match = endOfHead.exec(head);
      if (!match || match.index > MAX_HEAD_LENGTH) return;
      const end = match.index + match[0].length;
      body = begin(head.slice(0, end));
      body.put(head.slice(end));
    },
    end() {
      if (body || head.length <= MAX_HEAD_LENGTH) (body ?? begin(head)).end();
    },
  };
}
