import { join } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import { asked, scene } from '../../../server/features/tasks/start-support.ts';

async function attached(t: TestContext, size = { cols: 100, rows: 30 }) {
  const made = await scene(t);
  const { box } = made;
  const EDITOR = box.write('editor', '#!/bin/sh\nprintf "and from the editor\\r\\n" >> "$1"', 0o755);
  const host = await box.open(['attach'], { ...size, env: { EDITOR } });
  const askedIn = (branch: string) => asked(join(box.home, '.programa/worktrees/repo', branch));
  return { ...made, host, askedIn };
}

test('one chord, the prompt and Enter start a task, and the form is ready for the next', async (t) => {
  const { box, repo, host, askedIn, list } = await attached(t);
  repo.git('branch', 'develop');
  await host.waitForText('C-b T starts a task');
  host.type('\x02TFix the login\rWrite docs\nfor it');
  host.type('\x1b[200~ all\r\n\tpasted\x1b[31m\x1b[201~');
  await host.waitForText('write-docs');
  host.press('Up', 'Home', '>', 'Down', 'Down', 'Right', 'Tab', 'Right', 'Tab');
  host.type('docs/all');
  host.press('C-g');
  await host.waitForText('and from the editor');
  host.press('Enter');
  expect(await askedIn('fix-login')).toBe('claude|--|Fix the login|');
  expect(await askedIn('docs-all')).toBe('codex|--|Write docs\n>for it all\n\tpasted[31m\nand from the editor|');
  expect((await list()).map(({ branch, base }) => `${branch} ${base}`).sort()).toEqual([
    'docs/all develop',
    'fix-login main',
  ]);
  expect((await box.call('buffer.list', {})).buffers).toEqual([]);
  expect((await box.call('workspace.current')).workspace_ref).toBe('workspace:1');

  await host.dispose();
  const next = await box.open(['attach']);
  next.press('C-b', 'T');
  await next.waitForText(/Agent +codex.*Base +develop/s);
  expect(next.screen).not.toContain('starts a task');
});

test('the form asks for trust, and gives back a prompt that did not start', async (t) => {
  const { host, configure, askedIn, list } = await attached(t, { cols: 48, rows: 30 });
  configure({ setup: 'echo installing' });
  host.type('\x02TTidy up\r');
  await host.waitForText('setup: echo installing');
  host.press('Enter');
  await host.waitForText('was not started');
  host.press('Escape');
  await host.waitForNoText('New task');
  expect(await list()).toEqual([]);
  host.press('C-b', 'T', 'Enter');
  await host.waitForText('Trust this repository?');
  host.press('y');
  expect(await askedIn('tidy-up')).toBe('claude|--|Tidy up|');
});
