import { expect, test } from 'vitest';
import { PROMPT, type Sandbox, sandbox } from '../support/sandbox.ts';
import { probed } from './support.ts';

/* What a tmux.conf sets up for the person at a client. */

const source = (box: Sandbox, text: string): Promise<string> => box.ok('tmux', 'source', box.write('conf', text));
const shown = async (box: Sandbox, format: string): Promise<string> =>
  (await box.ok('tmux', 'display', '-p', format)).trim();

test('the status line is shown with its styles in the sidebar and the bar, and status off hides both', async (t) => {
  const box = sandbox(t);
  const host = await box.open(['new', '-s', 'work', '-n', 'edit'], { cols: 120, rows: 30 });
  await source(
    box,
    `set -g status-left '#[fg=colour196,underscore]<#S>#{?client_prefix,ARMED,}'
    set -g status-right '#[bg=#102030]#(cat ~/load)'
    set -g status-interval 1
    set -g window-status-format '(#I=#W)'`,
  );
  for (const [cols, load] of [[120, 'light'] as const, [90, 'heavy'] as const]) {
    host.resize(cols, 30);
    box.write('load', `${load}\n`);
    await host.waitForText(load);
    await host.waitForText('(0=edit)');
    const cell = host.cell(host.find('<work>'));
    expect([cell.getFgColor(), !!cell.isUnderline()]).toEqual([196, true]);
    expect(host.cell(host.find(load)).getBgColor()).toBe(0x102030);
  }
  host.press('C-b');
  await host.waitForText('ARMED');
  host.press('Escape');
  await host.waitForNoText('ARMED');
  await source(box, 'set -g status off');
  await expect.poll(() => shown(box, '#{window_width}x#{window_height}')).toBe('90x30');
  host.resize(120, 30);
  await expect.poll(() => shown(box, '#{window_width}x#{window_height}')).toBe('120x30');
});

test('own key tables, a second prefix, and a table that turns all keys off', async (t) => {
  const { box, host, probe } = await probed(t);
  await source(
    box,
    `set -g prefix2 C-a
    bind g switch-client -T mine
    bind -r -T mine h set -ag @keys h
    bind -T mine j set -ag @keys j
    bind -n F11 { set prefix None; set key-table off; display off-now }
    bind -T off F11 { set -u prefix; set -u key-table; display on-now }
    display ready-now`,
  );
  await host.waitForText('ready-now');
  host.type('\x01ghh\x02gjj\x02gx1');
  await probe.expectInput('j1');
  expect(await shown(box, '#{@keys}')).toBe('hhj');
  host.press('F11');
  await host.waitForText('off-now');
  host.press('C-b', 'g', 'F11');
  await probe.expectInput('\x02g');
  await host.waitForText('on-now');
});

test('the mouse runs bindings, opens a menu, and is passed on by send-keys -M', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  host.type('seq 100 200\r');
  await host.waitForText('200');
  await source(
    box,
    `bind -n MouseDown3Pane menu -t = -x M -y M -T 'Pane #D' First f 'set @got 1' '' -Never n 'set @got 2' Last l 'set @got 3'
    bind -n WheelUpPane { set @wheel up; send -M }
    display ready-now`,
  );
  await host.waitForText('ready-now');
  host.click(host.find('190'), 'right');
  await host.waitForText(/Pane %1.*First.*Never.*Last/s);
  host.press('n', 'l');
  await expect.poll(() => shown(box, '#{@got}')).toBe('3');
  await host.waitForNoText('Never');
  host.mouse('press', host.find('190'), 'wheelUp');
  await expect.poll(() => shown(box, '#{@wheel} #{pane_in_mode}')).toBe('up 1');
});

test('a bound command that fails says so', async (t) => {
  const box = sandbox(t);
  const host = await box.open();
  await source(box, "bind e run 'exit 3'\nbind f run -b 'exit 4'\nbind g popup -E no-such-program\ndisplay ready-now");
  await host.waitForText('ready-now');
  for (const [key, text] of Object.entries({ e: 'returned 3', f: 'returned 4', g: "'no-such-program' returned 127" })) {
    host.press('C-b', key);
    await host.waitForText(text);
  }
});

test('hooks hear of clients and of the focus, and a client of a group has its own window', async (t) => {
  const box = sandbox(t);
  await box.start();
  const hooks = [
    'client-attached',
    'client-resized',
    'client-focus-out',
    'pane-focus-in',
    'pane-focus-out',
    'client-detached',
  ];
  await source(box, `${hooks.map((name) => `set-hook -g ${name} 'set -ag @log ${name},'\n`).join('')}neww -n second`);
  const host = box.spawnInPty('programa', ['tmux', 'new', '-t', 'work', '-s', 'view']);
  await host.waitForText(PROMPT);
  expect(await box.ok('tmux', 'ls', '-F', '#S #I #{session_attached}')).toBe('view 0 1\nwork 1 0\n');
  host.resize(110, 28);
  await expect.poll(() => shown(box, '#{@log}')).toContain('client-resized');
  host.type('\x1b[O');
  await expect.poll(() => shown(box, '#{@log}')).toContain('client-focus-out');
  await box.ok('tmux', 'set', '-t', 'view', 'destroy-unattached', 'on');
  host.press('C-b', 'd');
  await expect
    .poll(async () => new Set((await shown(box, '#{@log}')).split(',').filter(Boolean)))
    .toEqual(new Set(hooks));
  expect(await box.ok('tmux', 'ls', '-F', '#S')).toBe('work\n');
});
