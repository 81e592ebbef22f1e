import { expect, test } from 'vitest';
import { COLOR_16 } from '../../src/vt/style.ts';
import { cellOf } from '../support/cells.ts';
import { expectInStep, paneOn, panesOn } from '../support/panes.ts';
import { needs, PROMPT, sandbox } from '../support/sandbox.ts';
import { attach, detach, programPids } from './support.ts';

test('bash, vim, less and top share a screen, through resizes, a detach and a killed client', async (t) => {
  needs(t, 'vim', 'less', 'top');
  const box = sandbox(t);
  box.write('note.txt', 'edited 漢字\n');
  box.write('long.txt', Array.from({ length: 200 }, (_, line) => `\x1b[34mpaged\x1b[m ${line}\n`).join(''));
  let host = await box.open([], { cols: 170, rows: 44 });
  const colorOf = (text: string) => cellOf(host.emulator, host.find(text).x, host.find(text).y).style.fg;
  const expectAll = async () => {
    for (const text of ['red-42', 'edited 漢字!', 'paged 199', 'PID']) await host.waitForText(text);
    await expectInStep(box, host);
    expect(['red-42', 'edited', 'paged 199'].map(colorOf)).toEqual([1, 2, 4].map((index) => COLOR_16 | index));
  };

  host.type('n=$((6 * 7)); printf "\\033[31mred-$n\\033[m\\n"\r');
  host.type(`\x02%vim -u NONE -N -n -c 'hi Mine ctermfg=2' -c 'match Mine /edited/' note.txt\r`);
  await host.waitForText('edited');
  host.type('A!');
  host.press('Escape');
  host.type('\x02"less -R long.txt\r');
  await host.waitForText('paged 1');
  host.type('G\x02o\x02"top -d 600\r');
  await expectAll();
  const pids = await programPids(box);
  expect(pids).toHaveLength(4);

  for (const [cols, rows] of [
    [90, 40],
    [180, 50],
  ] as const) {
    const before = await paneOn(box, host);
    host.resize(cols, rows);
    await expect.poll(async () => (await paneOn(box, host)).rect.height).not.toBe(before.rect.height);
    await expectInStep(box, host);
  }
  await box.call('surface.send_text', { surface_id: (await panesOn(box, host)).at(-1)?.surface_id, text: 'G' });
  await expectAll();

  await detach(host);
  host = await attach(box, { cols: 180, rows: 50 });
  await expectAll();
  host.pty.kill('SIGKILL');
  await host.exitCode;
  host = await attach(box, { cols: 180, rows: 50 });
  await expectAll();
  expect(await programPids(box)).toEqual(pids);
  host.click((await paneOn(box, host)).rect);
  host.type('echo kept-$n\r');
  await host.waitForText('kept-42');
});

test('sizes down to one cell and back lose nothing', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  host.type('\x02%\x02"seq -f "line-%g-漢字-end" 40\r');
  await host.waitForText('line-40-');
  await box.waitForText({}, new RegExp(`end\n${PROMPT}`));
  const before = await panesOn(box, host);
  for (const [cols, rows] of [
    [20, 5],
    [1, 1],
    [2, 30],
    [200, 1],
    [120, 35],
  ] as const) {
    const from = host.output.length;
    host.resize(cols, rows);
    await host.waitFor('a repaint', () => host.output.includes('\x1b[2J', from));
  }
  await expect.poll(() => panesOn(box, host)).toEqual(before);
  await expectInStep(box, host);
  const { text } = await box.call('surface.read_text', { scrollback: true });
  expect(text.match(/line-\d+-漢字-end/g)).toEqual(Array.from({ length: 40 }, (_, at) => `line-${at + 1}-漢字-end`));
});
