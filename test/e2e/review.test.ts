import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn } from '../server/features/checkpoints/support.ts';
import { afterATurn, numbered, submitted } from '../server/features/review/support.ts';
import { repository } from '../server/host/git/support.ts';
import { needs, PROMPT, sandbox } from '../support/sandbox.ts';
import { attach } from './support.ts';

async function attached(t) {
  const scene = await afterATurn(t);
  await scene.box.call('workspace.select', { workspace_id: scene.workspace_id });
  return { ...scene, host: await attach(scene.box, { cols: 150, rows: 35 }) };
}

async function reviewing(t, prepare = (_) => {}) {
  const scene = await attached(t);
  prepare(scene.repo);
  scene.host.press('C-b', 'v');
  await scene.host.waitForText(/files? changed/);
  return scene;
}

test('by keyboard: comment on a range, keep a draft, be warned on closing, and send', async (t) => {
  const { host, heard } = await reviewing(t);
  host.press('Enter', 'j', 'j', 'v', 'j', 'j', 'c');
  await host.waitForText('Comment on code.txt:2-4');
  host.type('Half');
  host.press('C-c');
  await host.waitForNoText('Comment on');
  host.type('c done\r');
  await host.waitForText(/Lines 2-4[\s\S]*Half done[\s\S]*line 5/);
  host.press('q');
  await host.waitForText('1 review comment not sent yet');
  host.press('n', 'S');
  await expect.poll(heard).toMatch(submitted('Code review comments \\(1\\):', '', 'code.txt:2-4 — Half done'));
  await host.waitForNoText('Half done');
});

test('by mouse: open from the sidebar, comment, see it go stale, and send', async (t) => {
  const { host, heard, hook, repo } = await attached(t);
  await host.waitForText('Review');
  host.click(host.find('Review'));
  await host.waitForText('line 9');
  host.drag(host.find('line 6'), host.find('line 4'));
  await host.waitForText('Comment on code.txt:4-6');
  host.type('Dragged\r');
  await host.waitForText('Lines 4-6');
  await hook('working');
  repo.write('code.txt', numbered(9, 'row'));
  await hook('done');
  await host.waitForText(/row 6[\s\S]*Lines 4-6 · stale/);
  host.click(host.find('Send 1'));
  await expect.poll(heard).toContain('code.txt:4-6 — Dragged');
});

test('a revert is previewed and confirmed, can be undone, and says why when it cannot be done', async (t) => {
  const { host, repo, hook } = await reviewing(t);
  const atEnd = filesIn(repo.path);
  host.click(host.find('Revert'));
  await host.waitForText(/delete +code.txt/);
  expect(filesIn(repo.path)).toEqual(atEnd);
  host.press('y');
  await host.waitForText('No changes from main');
  expect(Object.keys(filesIn(repo.path))).toEqual(['file.txt']);
  host.press('R');
  await host.waitForText(/Undo the revert[\s\S]*restore +code.txt/);
  host.press('y');
  await host.waitForText('line 9');
  expect(filesIn(repo.path)).toEqual(atEnd);

  repo.write('big', Buffer.alloc(11 * 1024 * 1024));
  await hook('turn_start');
  repo.write('file.txt', 'edited\n');
  host.press('r');
  await host.waitForText(/edited/);
  await host.waitForText('Revert turn');
  host.press('R');
  await host.waitForText(/restore +file.txt[\s\S]*unsaved +big/);
  host.press('Escape');

  const index = readFileSync(join(repo.path, '.git/index'));
  repo.write('.git/index', 'damaged');
  await hook('turn_start');
  repo.write('.git/index', index);
  await hook('done');
  await host.waitForText(/no checkpoint: git .* failed/);
});

test('20,000 lines can be crossed and searched, in any size, and their text steers nothing', async (t) => {
  const { host } = await reviewing(t, (repo) => {
    repo.write('long.txt', numbered(20_000, 'long'));
    repo.write('z\x1b[2J', '\x1b]52;c;eA==\x07\u202e\n');
  });
  host.press('G');
  await host.waitForText(/long 20000[\s\S]*z\^\[\[2J[\s\S]*\^\[\]52;c;eA==\^G<U\+202E>/);
  expect(host.output).not.toContain('\x1b]52');
  host.type('/long 12345\r');
  await host.waitForText(/long.txt[\s\S]*12345 \+ long 12345/);
  host.resize(22, 5);
  host.press('j', 'k', 'Space', 'b');
  host.resize(150, 35);
  host.press('g');
  await host.waitForText('3 files changed');
});

const BEFORE = ['const limit = 500;', ...numbered(30, '// note').trim().split('\n'), 'return first;', ''].join('\n');
const AFTER = BEFORE.replace('500', '2000').replace('first', 'second');

/** A task that has committed one change to a file and left another uncommitted, with its review open. */
async function reviewingTask(t, options) {
  needs(t, 'git');
  const box = sandbox(t);
  const repo = repository(box, 'repo');
  repo.write('code.ts', BEFORE);
  repo.git('add', '.');
  repo.git('commit', '-m', 'Code');
  await box.start();
  const made = await box.call('worktree.create', { repo: repo.path, branch: 'topic' });
  const root = made.worktree.path;
  const path = join(root, 'code.ts');
  writeFileSync(path, BEFORE.replace('500', '2000'));
  repo.git('-C', root, 'commit', '-am', 'Raise the limit');
  writeFileSync(path, AFTER);
  await box.call('workspace.select', { workspace_id: made.workspace_id });
  const host = await attach(box, { ...options, env: { VISUAL: box.write('editor', EDITOR, 0o755) } });
  await host.waitForText(PROMPT);
  host.press('C-b', 'v');
  await host.waitForText(/2000[\s\S]*second/);
  return { box, repo, root, path, host };
}

const EDITOR = '#!/bin/sh\necho "editing at $1"; read -r word; echo "$word" >> "$2"\n';

test('a wide review is side by side, with syntax in colour and changed words marked', async (t) => {
  const { host } = await reviewingTask(t, { cols: 200, rows: 50 });
  expect(host.screen).toMatch(/1 - const limit = 500; +│ +1 \+ const limit = 2000;/);
  const cell = (text) => host.cell(host.find(text, { x: host.find('+ const').x }));
  await host.waitFor('colour', () => cell('const').getFgColor() !== cell('limit').getFgColor());
  expect(cell('2000').getBgColor()).not.toBe(cell('limit').getBgColor());
  expect(cell('const').getBgColor()).toBe(cell('limit').getBgColor());
  host.press('|');
  await host.waitForText(/- const limit = 500; *\n.*\+ const limit = 2000;/);
});

test('by keyboard: edit at the line, discard and undo, and see only what is new', async (t) => {
  const { host, path } = await reviewingTask(t, { cols: 80, rows: 24 });
  host.press('G', 'c');
  await host.waitForText('Comment on code.ts:32');
  expect(host.screen).toMatch(/return first;[\s\S]*return second;/);
  host.press('C-c', 'X');
  await host.waitForNoText('second');
  expect(readFileSync(path, 'utf8')).toBe(BEFORE.replace('500', '2000'));
  host.press('U');
  await host.waitForText('second');
  host.press('q');
  await host.waitForText(PROMPT);
  host.press('C-b', 'v');
  await host.waitForText('second');
  host.press('s');
  await host.waitForText('Nothing new');
  host.press('a');
  await host.waitForText('second');
  host.press('G', 'e');
  await host.waitForText('editing at +32');
  host.type('edited\r');
  await host.waitForText('+ edited');
  host.press('s');
  await host.waitForNoText('- return first');
  expect(host.screen).toMatch(/32 {3}return second;.*\n.*33 \+ edited/);
});

test('at 48x30 by mouse alone: comment, discard, mark as viewed, and no toast hides the header', async (t) => {
  const { box, host, path } = await reviewingTask(t, { cols: 48, rows: 30 });
  const click = async (text) => {
    await host.waitForText(text);
    host.click(host.find(text));
  };
  await click('Add an overall comment');
  await host.waitForText('What should change?');
  host.type('Add a test\r');
  await host.waitForText(/Overall[\s\S]*Add a test[\s\S]*Send 1/);
  const header = host.rows[1];
  await click('return second');
  await click('more');
  await click('Discard this hunk');
  await host.waitForText('Discarded a hunk');
  expect(host.rows[1]).toBe(header);
  expect(readFileSync(path, 'utf8')).toContain('return first');
  await click('U undo');
  await click('Put the hunk back');
  await host.waitForText('return second');
  await click('○');
  await host.waitForText('1 viewed');
  expect(host.screen).not.toContain('2000');

  const { surface_id } = await box.call('workspace.create', {});
  await box.call('notification.create', { surface_id, title: 'Elsewhere' });
  await host.waitForText('Elsewhere');
  expect(host.rows[1]).toBe(header);
});

test('conflicts are shown as such, and without what the merge brings', async (t) => {
  const { host, repo, root } = await reviewingTask(t, { cols: 100, rows: 40 });
  repo.write('code.ts', BEFORE.replace('500', '900'));
  repo.write('file.txt', 'from the base\n');
  repo.git('commit', '-am', 'Meanwhile');
  repo.git('-C', root, 'commit', '-am', 'Second');
  expect(() => repo.git('-C', root, 'merge', 'main')).toThrow();
  host.press('r');
  await host.waitForText(
    /1 file with conflicts[\s\S]*! <{7} HEAD +current[\s\S]*! ={7} +incoming[\s\S]*! const limit = 900/,
  );
  expect(host.screen).not.toContain('file.txt');
});
