import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { HostTerminal } from './host-terminal.ts';

/** One turn of each real agent, as `<agent>.cast.gz`. */
export const RECORDINGS = new URL('../agents/recordings/', import.meta.url);

/** What a program printed, read by read, with the seconds since its start. It is stored as gzipped asciicast v2. */
export interface Recording {
  cols: number;
  rows: number;
  reads: [seconds: number, text: string][];
}

/** Grows as the program prints. */
export function record({ pty }: HostTerminal): Recording {
  const startedAt = performance.now();
  const reads: Recording['reads'] = [];
  pty.onData((text) => reads.push([Math.round(performance.now() - startedAt) / 1000, text]));
  return { cols: pty.cols, rows: pty.rows, reads };
}

export const outputOf = ({ reads }: Recording): string => reads.map(([, text]) => text).join('');

export function saveRecording(file: URL, { cols, rows, reads }: Recording): void {
  const lines = [{ version: 2, width: cols, height: rows }, ...reads.map(([seconds, text]) => [seconds, 'o', text])];
  writeFileSync(file, gzipSync(lines.map((line) => `${JSON.stringify(line)}\n`).join(''), { level: 9 }));
}

export function loadRecording(file: URL): Recording {
  const lines = gunzipSync(readFileSync(file)).toString().trimEnd().split('\n');
  const [{ width, height }, ...events] = lines.map((line) => JSON.parse(line));
  return { cols: width, rows: height, reads: events.map(([seconds, , text]) => [seconds, text]) };
}
