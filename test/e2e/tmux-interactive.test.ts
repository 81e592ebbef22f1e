import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROMPT, type Sandbox, sandbox } from '../support/sandbox.ts';
import { copies, waitForLive, withRows } from './copy-support.ts';
import { probed } from './support.ts';

const tmux = (box: Sandbox, ...words: string[]): Promise<string> => box.ok('tmux', ...words);
const shown = (box: Sandbox, format: string): Promise<string> => tmux(box, 'display', '-p', format);

test('display-popup places itself as tmux does, and -EE stays only after a failure', async (t) => {
  const { box, host } = await probed(t, { cols: 80, rows: 25 });
  const place = ['-xR', '-y', '12', '-w50%', '-h8', '-T', '#[bold]#S', '-e', 'A=b=c', '-d', '/'];
  const failing = box.run('tmux', 'popup', '-EE', ...place, 'echo "$A in $PWD."; exit 4');
  await host.waitForText('exit 4');
  await host.waitForText('b=c in /.');
  expect(host.find('╭─ work')).toEqual({ x: 40, y: 4 });
  await tmux(box, 'popup', '-C');
  expect((await failing).code).toBe(4);
  await tmux(box, 'popup', '-EE', 'true');
});

test('a script drives copy mode on the client, and pipes what it copies', async (t) => {
  const { box, host } = await withRows(t, 60);
  expect(await box.run('tmux', 'send', '-X', 'cancel')).toMatchObject({ code: 1, stderr: 'not in a mode\n' });
  const steps = [['search-backward', 'row-7.'], ['begin-selection'], ['-N2', 'cursor-down'], ['end-of-line']];
  await tmux(box, 'copy-mode', ...steps.flatMap((words) => [';', 'send', '-X', ...words]));
  await host.waitForText('COPY');
  expect(await shown(box, '#{pane_in_mode}')).toBe('1\n');
  expect((await box.run('tmux', 'send', '-X', 'fly')).stderr).toBe('unsupported copy mode command: fly\n');
  await tmux(box, 'send', '-X', 'copy-pipe-and-cancel', 'tr a-z A-Z >piped');
  expect(readFileSync(join(box.home, 'piped'), 'utf8')).toBe('ROW-7.\nROW-8.\nROW-9.');
  await waitForLive(host);
  expect(copies(host)).toEqual(['row-7.\nrow-8.\nrow-9.']);
  expect(await shown(box, '#{pane_in_mode}')).toBe('0\n');
  host.press('C-b', '[');
  await host.waitForText('COPY');
  await tmux(box, 'send', '-X', 'cancel');
  await host.waitForNoText('COPY');
});

test('copy mode that is entered with nobody attached opens on the first client', async (t) => {
  const box = sandbox(t);
  await box.start();
  await tmux(box, 'copy-mode', ';', 'copy-mode', '-q', ';', 'display', 'to nobody');
  expect(await shown(box, '#{pane_in_mode}')).toBe('0\n');
  await tmux(box, 'copy-mode');
  expect(await shown(box, '#{pane_in_mode}')).toBe('1\n');
  expect((await box.run('tmux', 'send', '-X', 'cursor-up')).stderr).toBe('no current client\n');
  await (await box.open()).waitForText('COPY');
});

test('the prefix, the mode keys and bound keys change on a running client', async (t) => {
  const { box, host, probe } = await probed(t);
  await tmux(box, 'bind', 'g', 'set', '@mark', 'on', '\\;', 'display', 'marked #{@mark} in #S');
  await tmux(box, 'bind', '-n', 'M-p', 'popup', '-E', 'read -r word; echo "got $word"; read -r _');
  await tmux(box, 'bind', '-r', 'e', 'send-prefix');
  await tmux(box, 'setw', '-g', 'mode-keys', 'vi', ';', 'unbind', '%', ';', 'set', '-g', 'prefix', '^a');
  await host.waitForText('C-a ?');
  host.press('C-b', 'C-a', '%', 'C-a', 'e', 'C-a', 'g');
  await probe.expectInput('\x02\x01');
  await host.waitForText('marked on in work');
  host.type('\x1bpahead\r');
  await host.waitForText('got ahead');
  host.press('Enter');
  await host.waitForNoText('got ahead');
  host.press('C-a', '[');
  await host.waitForText('Space select');
  expect((await box.call('pane.list', {})).panes).toHaveLength(1);

  expect(await tmux(box, 'lsk', '-T', 'prefix', 'g')).toBe(
    'bind-key -T prefix g set-option @mark on \\; display-message "marked #{@mark} in #S"\n',
  );
  expect(await tmux(box, 'lsk', '-T', 'prefix', 'Up')).toBe('bind-key -r -T prefix Up select-pane -U\n');
  const failures = [
    [['lsk', '%'], 'unknown key: %'],
    [['bind', 'Foo', 'display'], 'unknown key: Foo'],
    [['bind', 'x', 'foo'], 'unknown command: foo'],
    [['bind', '-n', 'MouseDrag1Border', 'display'], 'unsupported key: MouseDrag1Border'],
    [['bind', 'x', 'clock-mode'], 'unsupported command: clock-mode'],
    [['set', '-g', 'prefix', 'Foo'], 'bad key: Foo'],
  ] as const;
  for (const [words, text] of failures) expect((await box.run('tmux', ...words)).stderr).toBe(`${text}\n`);
});

test("a prompt's answer stays one word, and a question that is refused runs nothing", async (t) => {
  const { box, host } = await probed(t);
  const prompting = tmux(box, 'command-prompt', '-p', 'Name it', '-I', '#S', 'set -g @name "%%"');
  await host.waitForText('Name it');
  host.type('" ; set -g @other x\r');
  await prompting;
  expect(await shown(box, '#{@name}|#{@other}')).toBe('work" ; set -g @other x|\n');
  for (const [key, code, value] of [['n', 1, ''] as const, ['y', 0, 'yes'] as const]) {
    await host.waitForNoText('Sure');
    const asking = box.run('tmux', 'confirm', '-p', 'Sure? (y/n)', 'set -g @sure yes');
    await host.waitForText('Sure?');
    host.press(key);
    expect((await asking).code).toBe(code);
    expect(await shown(box, '#{@sure}')).toBe(`${value}\n`);
  }
});

test('the palette runs tmux commands, and shows their output and their errors', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  host.type('\x02:splitw -h\recho in-$((1+1))\r');
  await host.waitForText('in-2');
  await box.waitForText({ surface_id: 'surface:2' }, 'in-2');
  host.type('\x02:setw synchronize-panes\r');
  await host.waitForText(/SYNC.*SYNC/);
  host.type('\x02:set -p synchronize-panes off\r');
  await host.waitFor('one sign', (screen) => screen.split('SYNC').length === 2);
  host.type('\x02:select-pane -t %9\r');
  await host.waitForText("can't find pane: %9");
  host.type('\x02:list-panes -F "pane #D"\r');
  await host.waitForText(/pane %1.*\n.*pane %2/);
  host.press('Escape');
  host.type('\x02:new tab\r');
  await expect.poll(async () => (await box.call('surface.list', {})).surfaces).toHaveLength(3);
  await box.waitForText({ surface_id: 'surface:3' }, PROMPT);
  host.type('\x02:kill-server\r');
  expect(await host.exitCode).toBe(0);
});

test('what list-keys prints can be sourced', async (t) => {
  const box = sandbox(t);
  await box.start();
  await tmux(box, 'bind', '-n', 'M-\\;', 'display', "it's $5; #{pane_id}", '\\;', 'last-pane');
  const keys = await tmux(box, 'list-keys');
  await tmux(box, 'unbind', '-a', ';', 'unbind', '-an');
  expect(await tmux(box, 'list-keys')).toBe('');
  await tmux(box, 'source-file', box.write('keys.conf', keys));
  const again = (await tmux(box, 'list-keys')).split('\n');
  expect(again).toHaveLength(keys.split('\n').length);
  expect(again.at(-2)).toMatch(/root +"M-;" +display-message "it's \$5; #\{pane_id\}" \\; last-pane$/);
});
