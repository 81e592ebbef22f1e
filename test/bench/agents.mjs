import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { gunzipSync } from 'node:zlib';

const RECORDINGS = new URL('../agents/recordings/', import.meta.url);
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const RULE = `\x1b[38;5;244m${'─'.repeat(120)}\x1b[m`;

/** Ten frames a second of a spinner over an input box, with two new lines of text. Every other title spins too. */
export function madeUpTracks(workloads) {
  const lines = readFileSync(workloads.history(), 'utf8').split('\n');
  return Array.from({ length: 10 }, (_, agent) => {
    const frame = (_, tick) => {
      const glyph = SPINNER[tick % 10];
      const title = agent % 2 || tick % 10 === 0 ? `\x1b]0;${glyph} task ${agent}\x07` : '';
      const text = (tick + agent) % 5 === 0 ? `${lines[agent * 600 + tick]}\n` : '';
      const box = `\x1b[38;2;215;119;87m${glyph} Working… (${Math.floor(tick / 10)}s)\x1b[m\n${RULE}\n> \n${RULE}\n`;
      return [tick * 100, `${title}\x1b[?2026h\x1b[4A\x1b[J${text}${box}\x1b[?2026l`];
    };
    const opening = '\x1b]7501;state=working:app=claude\x1b\\\n\n\n\n';
    return { opening, writes: Array.from({ length: 600 }, frame), lengthMs: 60_000 };
  });
}

/** What the real agents printed from their start to the end of one turn, at the pace that they printed it. */
export function recordedTracks() {
  return readdirSync(RECORDINGS).map((name) => {
    const [, ...events] = `${gunzipSync(readFileSync(new URL(name, RECORDINGS)))}`.trim().split('\n').map(JSON.parse);
    const output = events.filter(([, kind]) => kind === 'o');
    const writes = output.map(([seconds, , text]) => [(seconds - output[0][0]) * 1000, text]);
    return { writes, lengthMs: writes.at(-1)[0] };
  });
}

/** One of the panes is in view, beside the one that is typed in. */
export async function busyAgentRows(mux, echoRows, { label, count, tracks }) {
  const pipes = Array.from({ length: count }, (_, index) => `${mux.home}/agent-${index}`);
  execFileSync('mkfifo', pipes);
  // Answers to an agent's queries are read by nobody, and must not be echoed.
  const play = (pipe) => `stty -echo; cat ${pipe}`;
  for (const pipe of pipes.slice(1)) await mux.openHidden(play(pipe));
  await mux.openBeside(play(pipes[0]));
  const counters = new Int32Array(new SharedArrayBuffer(8));
  const player = new Worker(new URL('player.mjs', import.meta.url), { workerData: { pipes, tracks, counters } });
  let failure;
  player.on('error', (error) => {
    failure = error;
  });
  try {
    await sleep(12_000);
    const [cpu, bytes, start] = [mux.cpuMs(), counters[1], performance.now()];
    await sleep(15_000);
    const seconds = (performance.now() - start) / 1000;
    const rows = {
      [`${count} ${label}: output, KB/s`]: (counters[1] - bytes) / 1000 / seconds,
      [`${count} ${label}: CPU, ms/s`]: (mux.cpuMs() - cpu) / seconds,
      [`${count} ${label}: memory, MB`]: mux.megabytes(),
      ...(await echoRows(mux, `${count} ${label}: echo`)),
    };
    if (failure) throw failure;
    return rows;
  } finally {
    Atomics.store(counters, 0, 1);
    Atomics.notify(counters, 0);
  }
}
