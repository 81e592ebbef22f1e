// Measures programa beside tmux and zellij, from outside. The method is in docs/performance.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { Programa, Tmux, Zellij } from './contenders.mjs';
import { scenarios } from './scenarios.mjs';
import { Workloads } from './workloads.mjs';

const USAGE = `npm run bench -- [--tmux <path>] [--zellij <path>] [--only ${Object.keys(scenarios).join(',')}] [--rounds 3]`;

const { values: options } = parseArgs({
  options: {
    tmux: { type: 'string', default: 'tmux' },
    zellij: { type: 'string', default: 'zellij' },
    only: { type: 'string', default: Object.keys(scenarios).join(',') },
    rounds: { type: 'string', default: '1' },
    help: { type: 'boolean' },
  },
});
const chosen = options.only.split(',');
const rounds = Number(options.rounds);
if (options.help || chosen.some((name) => !scenarios[name]) || !(rounds >= 1) || process.platform !== 'linux') {
  console.log(`${USAGE}\nIt runs on Linux only, since it reads memory and CPU time from /proc.`);
  process.exit(options.help ? 0 : 2);
}

const field = [Programa.find(), Tmux.find(options.tmux), Zellij.find(options.zellij)].filter(Boolean);
const folder = mkdtempSync('/tmp/programa-bench-');
const workloads = new Workloads(folder);
/** Row → contender → one figure for each round. */
const table = new Map();
let running;

process.on('exit', () => {
  running?.stop();
  rmSync(folder, { recursive: true, force: true });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

console.error(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}`);
for (const name of chosen) {
  const { run, only = () => true } = scenarios[name];
  // Contenders take turns within a round, so that a slow minute on the machine falls on all of them.
  for (let round = 0; round < rounds; round++) {
    for (const entrant of field.filter(only)) {
      console.error(`${name}: ${entrant.label}`);
      running = entrant.create(mkdtempSync(`${folder}/home-`));
      try {
        await running.start();
        for (const [row, figure] of Object.entries(await run(running, workloads))) record(row, entrant, figure);
      } catch (error) {
        console.error(`  failed: ${error.message}`);
        process.exitCode = 1;
      }
      running.host.close();
      running.stop();
    }
  }
}

function record(row, entrant, figure) {
  if (!table.has(row)) table.set(row, new Map());
  table.get(row).set(entrant, [...(table.get(row).get(entrant) ?? []), figure]);
}

function cell(figures) {
  if (!figures) return '';
  const median = figures.toSorted((a, b) => a - b)[figures.length >> 1];
  return median.toFixed(median >= 100 ? 0 : median >= 10 ? 1 : 2);
}

const line = (cells) => console.log(`| ${cells.join(' | ')} |`);
line(['', ...field.map(({ label }) => label)]);
line(['---', ...field.map(() => '--:')]);
for (const [row, figures] of table) line([row, ...field.map((entrant) => cell(figures.get(entrant)))]);
process.exit();
