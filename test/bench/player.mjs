// Plays agents' output into named pipes, on a thread of its own so that the benchmark's clock is not disturbed.
import { openSync, writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';

/** A track is a list of `[milliseconds, text]`, which repeats after `lengthMs`. `counters` is `[stop, bytes played]`. */
const { pipes, tracks, counters } = workerData;

const panes = pipes.map((pipe, index) => {
  const { opening = '', writes, lengthMs } = tracks[index % tracks.length];
  const fd = openSync(pipe, 'w');
  writeSync(fd, opening);
  return { fd, writes, lengthMs, next: 0, startMs: 0 };
});

// Separate programs do not keep step, so each pane starts at its own moment within the first second.
const begun = performance.now();
for (const [index, pane] of panes.entries()) pane.startMs = begun + ((index * 0.618034) % 1) * 1000;
const dueAt = ({ startMs, writes, next }) => startMs + writes[next][0];

for (;;) {
  const pane = panes.reduce((soonest, each) => (dueAt(each) < dueAt(soonest) ? each : soonest));
  if (Atomics.wait(counters, 0, 0, Math.max(0, dueAt(pane) - performance.now())) !== 'timed-out') break;
  Atomics.add(counters, 1, writeSync(pane.fd, pane.writes[pane.next][1]));
  pane.next = (pane.next + 1) % pane.writes.length;
  if (pane.next === 0) pane.startMs += pane.lengthMs;
}
