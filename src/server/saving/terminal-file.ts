import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { type Chunk, chunksFrom, joinChunks } from '../../vt/chunks.ts';
import { withoutText } from '../../vt/saved-state.ts';
import type { Terminal, TerminalRecord } from '../terminals/terminal.ts';
import { Journal, type JournalContent, lengthOf, readJournal } from './journal.ts';

/** A file is rewritten when it is twice what it has to hold, and this much more. */
const SLACK_BYTES = 1024 * 1024;

type Vt = Omit<TerminalRecord['vt'], 'history' | 'promptIds'>;
type Row = Vt['screen']['xterm']['normal']['rows'][number];

const SCREENS = ['normal', 'alternate'] as const;

/** An entry holds only the parts that have changed. Each row is one, so that a spinner costs a row and not a screen. */
interface Parts extends Omit<TerminalRecord, 'vt'> {
  /** Without rows. */
  vt: Vt;
  rowCounts: Record<(typeof SCREENS)[number], number>;
  [row: `${(typeof SCREENS)[number]}.${number}`]: Row;
  history: { firstId: number; endId: number; openLine: string | null };
  promptIds: number[];
}

interface Fields extends Partial<Parts> {
  /** Their bytes follow, in order. Each replaces the lines from its first on. */
  chunks: (Omit<Chunk, 'data'> & { bytes: number })[];
}

function screenParts(vt: Vt): Pick<Parts, 'vt' | 'rowCounts'> & { rows: [string, Row][] } {
  const { normal, alternate } = vt.screen.xterm;
  const xterm = { ...vt.screen.xterm, normal: { ...normal, rows: [] }, alternate: { ...alternate, rows: [] } };
  const rows = SCREENS.flatMap((name) =>
    vt.screen.xterm[name].rows.map((row, y): [string, Row] => [`${name}.${y}`, row]),
  );
  return {
    vt: { ...vt, screen: { ...vt.screen, xterm } },
    rowCounts: { normal: normal.rows.length, alternate: alternate.rows.length },
    rows,
  };
}

export const terminalPath = (folder: string, surfaceId: string): string => join(folder, `${surfaceId}.journal`);

export function savedTerminalIds(folder: string): string[] {
  return readdirSync(folder).flatMap((name) => /^([\dA-F-]{36})\.journal$/.exec(name)?.[1] ?? []);
}

export interface ReadTerminal extends Omit<JournalContent<Fields>, 'entries'> {
  /** As of the last sound entry. */
  record: TerminalRecord | undefined;
}

export function readTerminal(folder: string, surfaceId: string): ReadTerminal | undefined {
  const content = readJournal<Fields>(terminalPath(folder, surfaceId));
  if (!content) return undefined;
  const { entries, ...file } = content;
  if (entries.length === 0) return { ...file, record: undefined };
  const written = entries.flatMap(({ fields, data }) => {
    let at = 0;
    return fields.chunks.map(({ bytes, ...chunk }): Chunk => {
      at += bytes;
      return { ...chunk, data: data.subarray(at - bytes, at) };
    });
  });
  const latest = entries.reduce((all, { fields }) => Object.assign(all, fields), {} as Parts);
  const { vt, rowCounts, promptIds, shell, commands, draft } = latest;
  for (const name of SCREENS) {
    vt.screen.xterm[name].rows = Array.from({ length: rowCounts[name] }, (_, y) => latest[`${name}.${y}`] as Row);
  }
  const { firstId, endId, openLine } = latest.history;
  const history = { firstId, openLine, chunks: joinChunks(written, firstId, endId) };
  return { ...file, record: { vt: { ...vt, history, promptIds }, shell, commands, draft } };
}

interface Written {
  checksum: number;
  length: number;
  /** A saved row never changes, and is given again while its line stays the same. */
  row: unknown;
}

/** Keeps one terminal on disk. A save adds the screen and the new lines of history, and seldom writes the rest again. */
export class TerminalFile {
  readonly journal: Journal;
  private written = new Map<string, Written>();
  private hasText = true;

  /** `size` is that of a sound file which holds the terminal as it is. */
  constructor(folder: string, surfaceId: string, size = 0) {
    this.journal = new Journal(terminalPath(folder, surfaceId), size);
  }

  /** The terminal is read at once, and may close before the write has ended. */
  save(terminal: Terminal, withText: boolean): Promise<void> {
    const { journal } = this;
    const changedFrom = terminal.vt.history.takeChangedFrom();
    const record = terminal.save();
    const { history, promptIds, ...vt } = withText ? record.vt : withoutText(record.vt);
    const { firstId, openLine } = history;
    const rest = withText ? record : { shell: { state: record.shell.state }, commands: [], draft: '' };
    const { rows, ...screen } = screenParts(vt);
    const parts: Parts = {
      ...rest,
      ...screen,
      promptIds,
      history: { firstId, endId: terminal.vt.history.endId, openLine },
    };

    const all = [...Object.entries(parts), ...rows];
    const changed = all.filter(([name, value]) => this.hasChanged(name, value));
    const partBytes = all.reduce((sum, [name]) => sum + (this.written.get(name)?.length ?? 0), 0);
    const liveBytes = partBytes + lengthOf(history.chunks.map(({ data }) => data));
    // After a flood or a clear, none of the saved lines is left.
    const isOutdated = changedFrom === undefined || withText !== this.hasText;
    const isRewrite = !journal.canAppend || isOutdated || journal.size > 2 * liveBytes + SLACK_BYTES;
    const chunks = chunksFrom(history.chunks, isRewrite ? 0 : (changedFrom as number));
    this.hasText = withText;
    if (!isRewrite && chunks.length + changed.length === 0) return journal.idle();
    // Rows that the screen no longer has are left out of the new file.
    if (isRewrite) this.written = new Map(all.map(([name]) => [name, this.written.get(name) as Written]));

    const index = chunks.map(({ data, ...chunk }) => ({ ...chunk, bytes: data.length }));
    const json = JSON.stringify({ chunks: index, ...Object.fromEntries(isRewrite ? all : changed) } satisfies Fields);
    const data = chunks.map((chunk) => chunk.data);
    return isRewrite ? journal.rewrite(json, data) : journal.append(json, data);
  }

  /** Since the last call with that name. */
  private hasChanged(name: string, value: unknown): boolean {
    const before = this.written.get(name);
    if (before?.row === value) return false;
    const text = JSON.stringify(value);
    const checksum = crc32(text);
    this.written.set(name, { checksum, length: text.length, row: name.includes('.') ? value : undefined });
    return checksum !== before?.checksum;
  }
}
