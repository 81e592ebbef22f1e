// Real programs' output goes to real tmux and to us, and the cells and the cursor must be the same all along.
import { execFileSync } from 'node:child_process';
import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import { unpackCells } from '../../src/vt/packed.ts';
import { appearance, cellOf, feed } from '../support/cells.ts';
import { createEmulator } from '../support/host-terminal.ts';
import { loadRecording, outputOf, RECORDINGS, type Recording, record } from '../support/recording.ts';
import { needs, type Sandbox, sandbox, which } from '../support/sandbox.ts';
import { open } from './support.ts';

const TMUX = which('tmux');
const STOPS = 20;
const TEXT = Array.from(
  { length: 300 },
  (_, at) => `int line_${at}(void) {\treturn ${at}; } /* 漢字 e\u0301 ${'long '.repeat(at % 7 === 0 ? 25 : 1)}*/\n`,
).join('');

function needsNewTmux(t: TestContext, ...programs: string[]): void {
  needs(t, 'tmux', ...programs);
  const version = execFileSync(TMUX as string, ['-V'], { encoding: 'utf8' });
  t.skip(Number.parseFloat(version.slice(5)) < 3.6, 'the captures of an older tmux lack links and erased cells');
}

/** The output in a few parts, each of which ends before a control sequence. */
function partsOf(recording: Recording): string[] {
  const pieces = outputOf(recording).split(/(?=\x1b\[)/);
  const size = Math.ceil(pieces.length / STOPS);
  return Array.from({ length: STOPS }, (_, at) => pieces.slice(at * size, (at + 1) * size).join(''));
}

async function expectSameAsTmux(box: Sandbox, recording: Recording): Promise<void> {
  const { cols, rows } = recording;
  const tmux = async (...words: string[]) => {
    const result = await box.exec(TMUX as string, ['-u', '-S', join(box.home, 'tmux'), '-f', '/dev/null', ...words]);
    expect(result).toMatchObject({ code: 0, stderr: '' });
    return result.stdout;
  };
  const shown = async (format: string) => (await tmux('display', '-p', format)).trim();
  const program = 'stty raw -echo; printf "\\033]2;ready\\007"; exec cat >/dev/null';
  await tmux('set', '-g', 'status', 'off', ';', 'new', '-d', '-x', `${cols}`, '-y', `${rows}`, 'sh', '-c', program);
  try {
    await expect.poll(() => shown('#{pane_title}')).toBe('ready');
    const tty = await shown('#{pane_tty}');
    const ours = open(cols, rows);
    for (const [stop, part] of partsOf(recording).entries()) {
      ours.ask(part);
      // The title tells that tmux has read all that came before it.
      appendFileSync(tty, `${part}\x1b]2;stop ${stop}\x07`);
      await expect.poll(() => shown('#{pane_title}'), { interval: 5 }).toBe(`stop ${stop}`);
      const theirs = createEmulator(cols, rows);
      feed(theirs, (await tmux('capture-pane', '-p', '-e', '-N')).slice(0, -1).replaceAll('\n', '\r\n'));

      const differences = ours.vt.screen.readRows().flatMap(({ packed }, y) => {
        const { glyphs, styles, fill } = unpackCells(packed);
        return Array.from({ length: cols }, (_, x) => ({
          at: `${x},${y}`,
          ours: appearance({ glyph: glyphs[x] ?? ' ', style: styles[x] ?? fill }),
          tmux: appearance(cellOf(theirs, x, y)),
        })).filter((cell) => cell.ours !== cell.tmux);
      });
      expect(differences.slice(0, 5), `at stop ${stop} of\n${ours.rows().join('\n')}\n`).toEqual([]);
      const [x, y] = (await shown('#{cursor_x} #{cursor_y}')).split(' ').map(Number) as [number, number];
      const { cursor } = ours.vt.screen;
      expect([Math.min(cursor.x, cols - 1), cursor.y]).toEqual([Math.min(x, cols - 1), y]);
    }
  } finally {
    await tmux('kill-server');
  }
}

/** Each step is some keys, and what the screen then shows. */
async function checkProgram(t: TestContext, program: string, args: string[], steps: [string, string][]) {
  needsNewTmux(t, program);
  const box = sandbox(t, { env: { FZF_DEFAULT_COMMAND: 'cat text.c' } });
  box.write('text.c', TEXT);
  const host = box.spawnInPty(program, args, { cols: 100, rows: 30 });
  const recording = record(host);
  for (const [keys, shows] of steps) {
    host.type(keys);
    await host.waitForText(shows);
  }
  await host.dispose();
  await expectSameAsTmux(box, recording);
}

test('nvim with splits', (t) =>
  checkProgram(
    t,
    'nvim',
    ['--clean', '-n', '-c', 'set number cursorline termguicolors', 'text.c'],
    [
      ['', 'line_9('],
      [':vsplit\r:split\r150G', 'line_149('],
      ['\x05\x05\x05\x17l\x06', 'line_20('],
      ['\x19\x19onew 日本語 text', 'new 日本語 text'],
      ['\x1c\x0e\x17h\x17jG', 'line_299('],
      ['\x02Vkk', 'VISUAL LINE'],
      ['d/return 2\r:set spell | echo 6 * 7 "done"\r', '42 done'],
    ],
  ));

test('htop', (t) =>
  checkProgram(
    t,
    'htop',
    ['--readonly', '-p', `${process.pid}`],
    [
      ['', 'F10'],
      ['t', 'List'],
      ['\x1bOQ', 'Display options'],
      ['\x1b[21~', 'Command'],
      ['h', 'CPU usage bar'],
    ],
  ));

test('less', (t) =>
  checkProgram(
    t,
    'less',
    ['-N', 'text.c'],
    [
      ['', 'line_9('],
      [' ', 'line_40('],
      ['/return 15\r', 'line_150('],
      ['kkkkk', 'line_147('],
      ['G', '(END)'],
      ['b', 'line_260('],
    ],
  ));

test('fzf', (t) =>
  checkProgram(
    t,
    'fzf',
    ['--multi', '--border', '--height=80%', '--preview', 'echo preview {}'],
    [
      ['', 'preview int line_0('],
      ['line_12', 'preview int line_12('],
      ['\t', '(1)'],
      ["\x15'line_299", 'preview int line_299('],
    ],
  ));

test.for(readdirSync(RECORDINGS))('the recording %s', async (name, t) => {
  needsNewTmux(t);
  await expectSameAsTmux(sandbox(t), loadRecording(new URL(name, RECORDINGS)));
});
