import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { addTab, choose, withTabs } from './chrome-support.ts';
import { POSITION } from './copy-support.ts';

test('prefix / searches every pane as one types, and jumps to the line, even in another session', async (t) => {
  const box = sandbox(t);
  const host = await box.open([], { cols: 100, rows: 30 });
  const script = `seq -f 'early-%.0f' 100; printf '%0150d the Needle here\\n' 0; seq 300; echo done; cat`;
  const { surface_id, workspace_id } = await box.call('window.create', { name: 'far', argv: ['sh', '-c', script] });
  await box.call('workspace.rename', { workspace_id, title: 'builds' });
  await box.call('surface.action', { surface_id, action: 'rename', title: 'logs' });
  await box.call('surface.wait', { surface_id, pattern: 'done' });

  host.press('C-b', '/');
  await host.waitForText('Type to search');
  host.type('needlex');
  await host.waitForText('No matches');
  host.type('\x7f');
  await host.waitFor('the hit', (screen) => /far:\d builds . logs +…0+ the Needle here/.test(screen));
  host.type('\r');
  await host.waitFor('the line in history', (screen) => screen.includes('early-100') && POSITION.test(screen));
  expect((await box.call('system.identify')).focused.surface_id).toBe(surface_id);
});

test('a click on a hit behind another tab puts the cursor on the match, and the next key finds the one after', async (t) => {
  const { box, host } = await withTabs(t, ['front'], { env: { EDITOR: 'vim' } });
  const script = `echo '漢字 needle-one'; seq 200; echo 'a needle-two'; seq 200; echo done; cat`;
  const surface_id = await addTab(box, 'behind', { argv: ['sh', '-c', script] });
  await box.call('surface.wait', { surface_id, pattern: 'done' });
  const expectCursorOn = (text: string) =>
    host.waitFor(`the cursor on ${text}`, (screen) => {
      return screen.includes('COPY') && screen.includes(text) && isDeepStrictEqual(host.cursor, host.find(text));
    });

  host.type('\x02/needle');
  await choose(host, 'needle-one');
  await expectCursorOn('needle-one');
  host.press('n');
  await expectCursorOn('needle-two');
});

test('prefix f finds a tab by the text on its screen, after those with that name', async (t) => {
  const { box, host } = await withTabs(t, ['front']);
  await addTab(box, 'refused');
  const surface_id = await addTab(box, 'database', { argv: ['sh', '-c', 'echo connection Refused: 5432; cat'] });
  await box.call('surface.wait', { surface_id, pattern: '5432' });
  await box.call('markdown.open', { path: box.write('notes.md', 'text') });

  host.type('\x02frefused');
  await host.waitFor('both, the name first', (screen) => /refused {2}0 .*\n.*database {2}Refused: 5432/.test(screen));
  host.type(': 54\r');
  await expect.poll(async () => (await box.call('system.identify')).focused.surface_id).toBe(surface_id);
});
