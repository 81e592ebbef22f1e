import { plainText } from '../../src/vt/packed.ts';
import { readText } from '../../src/vt/read.ts';
import { VirtualTerminal } from '../../src/vt/terminal.ts';

/** A terminal, and a record of all that it tells its listener. */
export function open(cols = 20, rows = 5, historyLimit = 1000) {
  const heard = { replies: '', titles: [] as string[], bells: 0 };
  const vt = new VirtualTerminal({ cols, rows }, historyLimit, {
    reply: (data) => {
      heard.replies += data;
    },
    title: (title) => heard.titles.push(title),
    bell: () => heard.bells++,
  });
  return {
    vt,
    heard,
    /** Prints, and returns the replies. */
    ask(data: string | Uint8Array) {
      heard.replies = '';
      vt.write(Buffer.from(data));
      return heard.replies;
    },
    rows: () => vt.screen.readRows().map(({ packed }) => plainText(packed).trimEnd()),
    text: (escapes = false) => readText(vt, { scrollback: true, escapes }),
  };
}
