import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { type Chunk, chunksFrom, joinChunks } from '../../../vt/chunks.ts';
import { replayed, type SavedRow, type ScreenName, savedRows, withoutText, withRows } from '../../../vt/saved-state.ts';
import type { Terminal, TerminalRecord } from '../terminals/terminal.ts';
import { Journal, type JournalContent, lengthOf, readJournal } from './journal.ts';
import { OutputLog, readOutput } from './output-log.ts';

/** A file is rewritten when it is twice what it has to hold, and this much more. */
const SLACK_BYTES = 1024 * 1024;

type Vt = Omit<TerminalRecord['vt'], 'history' | 'promptIds'>;

/** An entry holds only the parts that have changed. Each row is one, so that a spinner costs a row and not a screen. */
interface Parts extends Omit<TerminalRecord, 'vt'> {
  /** Without rows. */
  vt: Vt;
  rowCounts: Record<ScreenName, number>;
  [row: `${ScreenName}.${number}`]: SavedRow;
  history: { firstId: number; endId: number; openLine: string | null };
  promptIds: number[];
  /** The first file of the log that follows. Null if none does, and missing in what release 0.2.0 wrote. */
  output?: number | null;
}

interface Fields extends Partial<Parts> {
  /** Their bytes follow, in order. Each replaces the lines from its first on. */
  chunks: (Omit<Chunk, 'data'> & { bytes: number })[];
}

function screenParts(vt: Vt): Pick<Parts, 'vt' | 'rowCounts'> & { rows: [string, SavedRow][] } {
  const [normal, alternate] = [savedRows(vt.screen, 'normal'), savedRows(vt.screen, 'alternate')];
  return {
    vt: { ...vt, screen: withRows(vt.screen, () => []) },
    rowCounts: { normal: normal.length, alternate: alternate.length },
    rows: Object.entries({ normal, alternate }).flatMap(([name, rows]) =>
      rows.map((row, y): [string, SavedRow] => [`${name}.${y}`, row]),
    ),
  };
}

export const terminalPath = (folder: string, surfaceId: string): string => join(folder, `${surfaceId}.journal`);

export function savedTerminalIds(folder: string): string[] {
  return [...new Set(readdirSync(folder).flatMap((name) => /^([\dA-F-]{36})\./.exec(name)?.[1] ?? []))];
}

export interface ReadTerminal extends Omit<JournalContent<Fields>, 'entries'> {
  /** As of the last sound entry, and the log after that. */
  record: TerminalRecord | undefined;
  /** Text is missing. A fault alone does not mean that, since the log still holds what a half-written entry would. */
  hasLoss: boolean;
  hasLog: boolean;
  /** The record is ahead of the journal. */
  wasReplayed: boolean;
}

export function readTerminal(folder: string, surfaceId: string, historyLimit: number): ReadTerminal | undefined {
  const content = readJournal<Fields>(terminalPath(folder, surfaceId));
  if (!content) return undefined;
  const { entries, ...file } = content;
  if (entries.length === 0) return { ...file, record: undefined, hasLoss: true, hasLog: false, wasReplayed: false };
  const written = entries.flatMap(({ fields, data }) => {
    let at = 0;
    return fields.chunks.map(({ bytes, ...chunk }): Chunk => {
      at += bytes;
      return { ...chunk, data: data.subarray(at - bytes, at) };
    });
  });
  const latest = entries.reduce((all, { fields }) => Object.assign(all, fields), {} as Parts);
  const { vt, rowCounts, promptIds, shell, commands, output } = latest;
  const screen = withRows(vt.screen, (name) =>
    Array.from({ length: rowCounts[name] }, (_, y) => latest[`${name}.${y}`] as SavedRow),
  );
  const { firstId, endId, openLine } = latest.history;
  const history = { firstId, openLine, chunks: joinChunks(written, firstId, endId) };
  const saved = { ...vt, screen, history, promptIds };
  const hasLog = typeof output === 'number';
  const { steps, isWhole } = hasLog ? readOutput(folder, surfaceId, output) : { steps: [], isWhole: !file.fault };
  const wasReplayed = steps.length > 0;
  const record = { vt: wasReplayed ? replayed(saved, steps, historyLimit) : saved, shell, commands };
  return { ...file, record, hasLoss: !isWhole, hasLog, wasReplayed };
}

interface Written {
  checksum: number;
  length: number;
  /** A saved row never changes, and is given again while its line stays the same. */
  row: unknown;
}

/** How much of a terminal is kept: no text; its text; or also, as it comes, all that it prints from then on. */
export type Extent = 'modes' | 'text' | 'live';

/** Keeps one terminal on disk. A save adds the screen and the new lines of history, and seldom writes the rest again. */
export class TerminalFile {
  readonly journal: Journal;
  readonly log: OutputLog;
  /** The terminal has not simply grown from what the journal holds, so the next save writes all of it. */
  private isOutdated: boolean;
  private written = new Map<string, Written>();
  private hasText = true;

  /** `read` is what the terminal was loaded from. */
  constructor(folder: string, surfaceId: string, read?: ReadTerminal) {
    const path = terminalPath(folder, surfaceId);
    const isSound = read?.path === path && !read.fault && !read.hasLoss;
    this.journal = new Journal(path, isSound ? read.size : 0);
    this.log = new OutputLog(folder, surfaceId, isSound && read.hasLog);
    this.isOutdated = read?.wasReplayed ?? false;
  }

  /** The terminal is read at once, and may close before the write has ended. */
  async save(terminal: Terminal, extent: Extent): Promise<void> {
    const { journal, log } = this;
    const withText = extent !== 'modes';
    const record = terminal.save();
    const nextOutput = extent === 'live' ? log.begin() : log.end();
    const changedFrom = terminal.vt.history.takeChangedFrom();
    const { history, promptIds, ...vt } = withText ? record.vt : withoutText(record.vt);
    const { firstId, openLine } = history;
    const rest = withText ? record : { shell: { state: record.shell.state }, commands: [] };
    const { rows, ...screen } = screenParts(vt);
    const parts: Parts = {
      ...rest,
      ...screen,
      promptIds,
      history: { firstId, endId: terminal.vt.history.endId, openLine },
      output: extent === 'live' ? nextOutput : null,
    };

    const all = [...Object.entries(parts), ...rows];
    const changed = all.filter(([name, value]) => this.hasChanged(name, value));
    const partBytes = all.reduce((sum, [name]) => sum + (this.written.get(name)?.length ?? 0), 0);
    const liveBytes = partBytes + lengthOf(history.chunks.map(({ data }) => data));
    // After a flood or a clear, none of the saved lines is left.
    const isOutdated = this.isOutdated || changedFrom === undefined || withText !== this.hasText;
    const isRewrite = !journal.canAppend || isOutdated || journal.size > 2 * liveBytes + SLACK_BYTES;
    const chunks = chunksFrom(history.chunks, isRewrite ? 0 : (changedFrom as number));
    this.hasText = withText;
    this.isOutdated = false;
    if (!isRewrite && chunks.length + changed.length === 0) return journal.idle();
    // Rows that the screen no longer has are left out of the new file.
    if (isRewrite) this.written = new Map(all.map(([name]) => [name, this.written.get(name) as Written]));

    const index = chunks.map(({ data, ...chunk }) => ({ ...chunk, bytes: data.length }));
    const json = JSON.stringify({ chunks: index, ...Object.fromEntries(isRewrite ? all : changed) } satisfies Fields);
    const data = chunks.map((chunk) => chunk.data);
    await (isRewrite ? journal.rewrite(json, data) : journal.append(json, data));
    await log.dropBefore(nextOutput);
  }

  async remove(): Promise<void> {
    await Promise.all([this.log.dropBefore(this.log.end()), this.journal.remove()]);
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
