// Records docs/demo.gif: the real Claude Code on the mock model, as test/agents/demo.test.ts drives it.
// It needs Xvfb, xterm, ImageMagick and the fonts DejaVu Sans Mono and Symbola.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const folder = mkdtempSync(join(tmpdir(), 'programa-demo-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

const env = { DEMO_STILLS: join(folder, 'stills.json'), LC_ALL: 'C.UTF-8' };
const run = execa({ env, stdio: 'inherit' });
await run`npm run test:agents -- --project demo`;

const { cols, rows, stills, output } = JSON.parse(readFileSync(env.DEMO_STILLS, 'utf8'));
const frames = stills.flatMap(({ end, seconds }, index) => {
  const piece = join(folder, `${100 + index}.out`);
  writeFileSync(piece, output.slice(stills[index - 1]?.end, end));
  return ['-delay', Math.round(seconds * 100), `${piece}.png`];
});

// An xterm prints each piece of the output, and photographs its own window.
const play =
  'stty -echo -onlcr; for f in "$0"/*.out; do cat "$f"; sleep 0.5; import -window "$WINDOWID" "$f.png"; done';
const look = ['-fa', 'DejaVu Sans Mono', '-fs', 10, '-bg', '#16181d', '-fg', '#d7dae0', '-b', 8, '-bw', 0];
const xterm = ['xterm', ...look, '-geometry', `${cols}x${rows}`, '-e', 'sh', '-c', play, folder];
await run`xvfb-run -a -s ${'-screen 0 2400x1400x24'} ${xterm}`;
await run`convert ${frames} +repage +dither -layers optimize docs/demo.gif`;
