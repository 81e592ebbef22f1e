import type { VirtualTerminal } from '../../../vt/terminal.ts';

const MAX_COMMANDS = 1000;
const MAX_TEXT_LENGTH = 8192;

/** A command that ran at a prompt. Its output stays in the terminal's history, and is found by line id. */
export interface CommandRecord {
  id: number;
  command: string;
  cwd: string;
  /** In milliseconds, as is `endedAt`. */
  startedAt: number;
  endedAt: number | null;
  /** Null while it runs, or if the shell never told. */
  exitCode: number | null;
  firstLine: number;
  /** The line that it ended on, and what it had printed there: the next prompt shares that line. */
  end: { line: number; text: string } | null;
}

export interface CommandOutput {
  output: string;
  truncated: boolean;
}

/** The last commands of a terminal, oldest first. */
export class CommandLog {
  records: CommandRecord[] = [];

  constructor(private readonly vt: VirtualTerminal) {}

  /** Its output starts on the cursor's line. */
  begin(command: string, cwd: string): CommandRecord {
    const record = {
      id: (this.records.at(-1)?.id ?? 0) + 1,
      command: command.slice(0, MAX_TEXT_LENGTH),
      cwd,
      startedAt: Date.now(),
      endedAt: null,
      exitCode: null,
      firstLine: this.vt.marks.cursorLineId,
      end: null,
    };
    if (this.records.push(record) > MAX_COMMANDS) this.records.shift();
    return record;
  }

  /** Its output ends on the cursor's line, with this text. */
  finish(record: CommandRecord, exitCode: number | null, text = this.vt.marks.cursorLine): void {
    Object.assign(record, { exitCode, endedAt: Date.now(), end: { line: this.vt.marks.cursorLineId, text } });
  }

  /** The last `maxLines` lines that it has printed. */
  outputOf({ firstLine, end }: CommandRecord, maxLines: number): CommandOutput {
    const { marks, history } = this.vt;
    const { line, text } = end ?? { line: marks.cursorLineId, text: marks.cursorLine };
    const from = Math.max(firstLine, history.firstId, line - maxLines + (text ? 1 : 0));
    return { output: marks.text(from, line) + text, truncated: Math.min(from, line) > firstLine };
  }
}
