import { plainText } from '../../src/vt/packed.ts';
import { readText } from '../../src/vt/read.ts';
import { type TerminalOptions, VirtualTerminal } from '../../src/vt/terminal.ts';

/** A terminal, and a record of all that it tells its listener. */
export function open(cols = 20, rows = 5, historyLimit = 1000, options: TerminalOptions = {}) {
  const heard = { replies: '', titles: [] as string[], bells: 0, copies: [] as string[] };
  let onError = (error: unknown): void => {
    throw error;
  };
  const vt = new VirtualTerminal(
    { cols, rows },
    historyLimit,
    {
      reply: (data) => {
        heard.replies += data;
      },
      title: (title) => heard.titles.push(title),
      bell: () => heard.bells++,
      clipboard: (base64) => heard.copies.push(base64),
      error: (error) => onError(error),
    },
    options,
  );
  return {
    vt,
    heard,
    /** Errors are thrown, until this is called. */
    collectErrors() {
      const errors: unknown[] = [];
      onError = (error) => errors.push(error);
      return errors;
    },
    /** Prints, and returns the replies. */
    ask(data: string | Uint8Array) {
      heard.replies = '';
      vt.write(Buffer.from(data));
      return heard.replies;
    },
    rows: () => vt.screen.readRows().map(({ packed }) => plainText(packed).trimEnd()),
    text: (escapes = false) => [...readText(vt, { scrollback: true, escapes })].join(''),
  };
}
