import { readFileSync, truncateSync } from 'node:fs';
import { expect, type TestContext, test } from 'vitest';
import type { HostTerminal } from '../support/host-terminal.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { choose, selectedRow } from './chrome-support.ts';
import { attach, detach } from './support.ts';

const PHONE = { cols: 48, rows: 30 };
const DESKTOP = { cols: 140, rows: 40 };

/** Writes down its size at each SIGWINCH. It answers a line only after the signals that came before it. */
const WATCHER = `trap 'stty size >> "$1"' WINCH; echo "in-$0"; while :; do read -r line && echo "heard-$line"; done`;

class Watcher {
  readonly argv: string[];
  surface_id = '';
  private readonly log: string;
  private asked = 0;

  constructor(
    private readonly box: Sandbox,
    name: string,
  ) {
    this.log = box.write(`${name}.sizes`, '');
    this.argv = ['sh', '-c', WATCHER, name, this.log];
  }

  async runIn(opening: Promise<{ surface_id: string }>): Promise<void> {
    this.surface_id = (await opening).surface_id;
    await this.box.waitForText(this, 'in-');
    // A new terminal gets its size in pixels just after its program has started.
    await this.sizes();
    truncateSync(this.log);
  }

  /** The sizes that it has been told of, as rows and columns. */
  async sizes(): Promise<string[]> {
    await this.box.call('surface.send_text', { surface_id: this.surface_id, text: `${++this.asked}\n` });
    await this.box.waitForText(this, `heard-${this.asked}`);
    return readFileSync(this.log, 'utf8').split('\n').slice(0, -1);
  }
}

/** A desktop on `api`, which has two panes. `web` and `docs` are out of sight. All have the desktop's size. */
async function desk(t: TestContext) {
  const box = sandbox(t);
  await box.start();
  const desktop = await box.open(['attach'], DESKTOP);
  const first = await box.call('workspace.current', {});
  const [left, right, web, docs] = ['left', 'right', 'web', 'docs'].map((name) => new Watcher(box, name)) as [
    Watcher,
    Watcher,
    Watcher,
    Watcher,
  ];
  const api = await box.call('workspace.create', { title: 'api' });
  await right.runIn(box.call('pane.create', { workspace_id: api.workspace_id, direction: 'right', argv: right.argv }));
  await left.runIn(box.call('surface.create', { pane_id: api.pane_id, argv: left.argv }));
  await box.call('surface.close', { surface_id: api.surface_id });
  await web.runIn(box.call('workspace.create', { title: 'web', argv: web.argv }));
  await docs.runIn(box.call('workspace.create', { title: 'docs', argv: docs.argv }));
  await box.call('workspace.close', { workspace_id: first.workspace_id });
  await desktop.waitForText(/in-left.*in-right/);
  return { box, desktop, left, right, web, docs };
}

async function tapWorkspace(phone: HostTerminal, title: string): Promise<void> {
  await choose(phone, '≡');
  await phone.waitForText('Esc');
  await choose(phone, title);
}

test('a phone with its own view resizes only what it shows, and the desktop gets its sizes back', async (t) => {
  const { box, desktop, left, right, web, docs } = await desk(t);
  const phone = await attach(box, { ...PHONE, args: ['--own-view', '-t', 'work:web'] });
  await phone.waitForText('in-web');
  expect(await web.sizes()).toEqual(['29 48']);
  phone.type('from-the-phone\r');
  await phone.waitForText('heard-from-the-phone');
  desktop.type('from-the-desk\r');
  await desktop.waitForText('heard-from-the-desk');
  expect(await selectedRow(box)).toBe('api');
  expect([await left.sizes(), await right.sizes(), await docs.sizes()]).toEqual([[], [], []]);

  await choose(phone, 'Inbox');
  await phone.waitForNoText('in-web');
  phone.press('Escape');
  await tapWorkspace(phone, 'api');
  await phone.waitForText('in-left');
  expect(phone.screen).not.toContain('in-right');
  expect([await left.sizes(), await right.sizes()]).toEqual([['28 48'], []]);
  await desktop.waitForText(/in-left.*in-right/);

  await choose(phone, '1/2');
  await phone.waitForText('in-right');
  expect([await left.sizes(), await right.sizes()]).toEqual([['28 48', '39 56'], ['28 48']]);

  phone.press('C-b', 'l');
  await phone.waitForText('in-web');
  expect(await right.sizes()).toEqual(['28 48', '39 55']);
  await detach(phone);
  expect([await web.sizes(), await docs.sizes()]).toEqual([['29 48'], []]);

  desktop.press('C-b', 'n');
  await desktop.waitForText('in-web');
  expect([await web.sizes(), await docs.sizes()]).toEqual([['29 48', '40 112'], []]);
  expect([await left.sizes(), await right.sizes()].map((sizes) => sizes.length)).toEqual([2, 2]);
});

test('a phone that shares the view, and a desktop that is resized, leave the other workspaces alone', async (t) => {
  const { box, desktop, left, right, web, docs } = await desk(t);
  const phone = await attach(box, PHONE);
  await phone.waitForText('in-left');
  expect(await left.sizes()).toEqual(['28 48']);
  phone.press('C-b', 'Right');
  await phone.waitForText('in-right');
  expect([await left.sizes(), await right.sizes()]).toEqual([['28 48', '39 56'], ['28 48']]);
  await detach(phone);
  await expect.poll(() => right.sizes()).toEqual(['28 48', '39 55']);
  desktop.resize(140, 30);
  await expect.poll(() => left.sizes()).toEqual(['28 48', '39 56', '29 56']);
  expect([await web.sizes(), await docs.sizes()]).toEqual([[], []]);
});

test('a view of its own holds against scripts, and through bound commands, a restart and a closing', async (t) => {
  const { box, desktop, web, docs } = await desk(t);
  const phone = box.spawnInPty('programa', ['tmux', 'new-session', '-t', 'work'], PHONE);
  await phone.waitForText('1/2');
  await box.call('surface.focus', { surface_id: docs.surface_id });
  await desktop.waitForText('in-docs');

  await box.ok('tmux', 'bind-key', 'N', 'next-window');
  await box.ok('restart-server');
  phone.type('still-here\r');
  await phone.waitForText(/in-left[\s\S]*heard-still-here/);
  phone.press('C-b', 'N');
  await phone.waitForText('in-web');
  expect(await selectedRow(box)).toBe('docs');

  await box.call('surface.close', { surface_id: web.surface_id, cascade: true });
  await phone.waitForText('in-left');
  expect(await box.run('new', '-d', '-t', 'work')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('only attaches'),
  });
});

test('another size of cell is no news to a workspace until that is shown', async (t) => {
  const { desktop, left, docs } = await desk(t);
  desktop.type('\x1b[6;20;10t');
  await expect.poll(() => left.sizes()).toHaveLength(1);
  expect(await docs.sizes()).toEqual([]);
  await choose(desktop, 'docs');
  await expect.poll(() => docs.sizes()).toHaveLength(1);
});
