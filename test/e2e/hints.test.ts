import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import { PROMPT, sandbox } from '../support/sandbox.ts';
import { copies, expectCopied, runCommand, wheel } from './copy-support.ts';

const LINK = `https://example.com/${'long/'.repeat(16)}end`;

/** A client whose shell is in `project`, and has printed this. */
async function showing(t: TestContext, text: string) {
  const box = sandbox(t);
  box.write('project/src/a.ts', '');
  box.write('text', `${text}\nthe-end\n`);
  for (const opener of ['xdg-open', 'open']) box.write(`tools/${opener}`, '#!/bin/sh\necho "$1" > ~/opened\n', 0o755);
  for (const tool of ['xclip', 'pbcopy']) box.write(`tools/${tool}`, '#!/bin/sh\ncat > /dev/null\n', 0o755);
  const EDITOR = box.write('tools/editor', '#!/bin/sh\necho "editing $1 $2"; read -r _\n', 0o755);
  const env = { EDITOR, DISPLAY: 'none', PATH: `${box.home}/tools:${box.env.PATH}` };
  const host = await box.open([], { cols: 80, rows: 24, env });
  await runCommand(host, 'cd project; clear; cat ~/text', 'the-end');
  return { box, host };
}

test('a label copies its link, path or hash, and the program gets none of the keys', async (t) => {
  const { box, host } = await showing(t, `${LINK}.\nerror in src/a.ts:12:5\ncommit 5d2cb26 and 5d2cb26`);
  host.type('\x02e');
  await host.waitForText(/dttps:.*\n.*\nerror in src.*\ncommit ad2cb26 and ad2cb26/);
  await host.waitForText('Esc cancel');
  host.type('xd');
  await expectCopied({ box, host }, LINK);
  host.type('\x02es');
  await expectCopied({ box, host }, 'src/a.ts:12:5');
  host.type('\x02e');
  await host.waitForText('ad2cb26');
  host.click(host.find('d2cb26'));
  await expectCopied({ box, host }, '5d2cb26');

  host.type('\x02e');
  await host.waitForText('ad2cb26');
  host.press('Escape');
  await host.waitForText('commit 5d2cb26');
  await runCommand(host, 'clear; echo ok-$((6 * 7))', 'ok-42');
  expect(copies(host)).toHaveLength(3);
  host.type('\x02e');
  await host.waitForText('There is no link, path or hash');
});

test('with Shift it opens a link in the browser, and a file in the editor at its line', async (t) => {
  const { box, host } = await showing(t, `${LINK}\nsrc/gone.ts\nsrc/a.ts:12:5`);
  host.type('\x02eA');
  await host.waitForText(`editing +12 ${box.home}/project/src/a.ts`);
  host.press('Enter');
  await host.waitForText('the-end');
  host.type('\x02eS');
  await host.waitForText(/no file/);
  host.type('\x02eD');
  const opened = join(box.home, 'opened');
  await expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8')).toBe(`${LINK}\n`);

  const watcher = await box.open(['attach', '-r'], { cols: 80, rows: 24 });
  watcher.type('\x02eA');
  await watcher.waitForText('read-only');
  watcher.type('\x02ea');
  await expect.poll(() => copies(watcher)).toEqual(['src/a.ts:12:5']);
  expect((await box.call('buffer.list', {})).buffers).toEqual([]);
});

test('every pane gets labels, in what it is scrolled to, and two letters where one is not enough', async (t) => {
  const lines = Array.from({ length: 60 }, (_, at) => `x/${at}.c y/${at}.c`);
  const { box, host } = await showing(t, lines.join('\n'));
  host.type('\x02%');
  await host.waitFor('two prompts', (screen) => screen.split(PROMPT).length === 3);
  wheel(host, -30);
  await host.waitForText('x/0.c y/0.c');
  const { x, y } = host.find('x/0.c');
  host.type('\x02e');
  await host.waitForNoText('x/0.c');
  host.type(host.rows[y]?.slice(x, x + 2) as string);
  await expectCopied({ box, host }, 'x/0.c');
  await host.waitForText('x/0.c y/0.c');
});
