import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn } from '../server/features/checkpoints/support.ts';
import { afterATurn, numbered, submitted } from '../server/features/review/support.ts';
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
  await host.waitForText('No uncommitted changes');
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
  await host.waitForText('Revert files');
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
