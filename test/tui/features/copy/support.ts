import { COMMANDS } from '../../../../src/tui/features/copy/commands.ts';
import { PagedText } from '../../../../src/tui/features/copy/paged-text.ts';
import { type ModeKeys, Viewport } from '../../../../src/tui/features/copy/viewport.ts';
import { HistorySnapshot } from '../../../../src/vt/snapshot.ts';
import { VirtualTerminal } from '../../../../src/vt/terminal.ts';

const ignore = () => {};

export function terminalWith(output: string, { cols = 20, rows = 5, limit = 1_000_000 } = {}): VirtualTerminal {
  const listener = new Proxy({}, { get: () => ignore }) as ConstructorParameters<typeof VirtualTerminal>[2];
  const terminal = new VirtualTerminal({ cols, rows }, limit, listener);
  terminal.write(output.replaceAll('\n', '\r\n'));
  return terminal;
}

/** Copy mode on a real terminal's output, with no client around it. */
export class Reader {
  readonly snapshot: HistorySnapshot;
  port: Viewport;
  fetches = 0;

  constructor(
    output: string,
    private readonly keys: ModeKeys = 'vi',
    { cols = 20, rows = 5 } = {},
  ) {
    this.snapshot = new HistorySnapshot(terminalWith(output, { cols, rows }));
    const text = new PagedText(this.snapshot.outline, async (from, to) => {
      this.fetches++;
      return this.snapshot.lines(from, to);
    });
    text.cols = cols;
    this.port = Object.assign(new Viewport(text), { keys, height: rows });
  }

  change(edit: (port: Viewport) => void): Promise<void> {
    return this.read(() => {
      const port = this.port.copy();
      edit(port);
      this.port = port;
    });
  }

  read<Result>(work: () => Result): Promise<Result> {
    return this.port.text.read(work);
  }

  /** Keys with spaces between them, each with a count if wanted: `g 2w`. */
  async press(names: string): Promise<this> {
    for (const word of names.split(' ')) {
      const [, count, name] = /^([1-9]\d*)?(.+)$/.exec(word) as string[];
      const command = COMMANDS[this.keys][name as string];
      if (!command) throw new Error(`no command for ${name}`);
      await this.change((port) => command(port, Number(count ?? 1)));
    }
    return this;
  }

  /** The cursor's line, with `|` before the cursor. */
  get cursorLine(): string {
    const { cursor, text } = this.port;
    return text.cells(cursor.line).glyphs.toSpliced(cursor.cell, 0, '|').join('');
  }

  async selected(): Promise<string | undefined> {
    const selection = await this.read(() => this.port.selection);
    return selection && this.snapshot.textOf(selection, Number.POSITIVE_INFINITY);
  }
}
