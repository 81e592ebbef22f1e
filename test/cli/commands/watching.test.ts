import { spawn } from 'node:child_process';
import { expect, test } from 'vitest';
import { started, UUID } from '../support.ts';

test('search prints as grep does, and wait-surface says how it ended', async (t) => {
  const { box, ok, fails } = await started(t);
  const argv = ['sh', '-c', String.raw`printf 'one\nTwo\nthree\n'; read x`];
  await box.call('surface.create', { argv });
  expect(await ok('wait-surface --surface surface:2 --pattern th.ee')).toBe('three');
  expect(await ok('search -i two')).toBe('surface:2:1: Two');
  expect(await ok('search -C 1 --regex ^T')).toBe('surface:2-0- one\nsurface:2:1: Two\nsurface:2-2- three');
  expect(await fails('search Two --surface surface:1')).toBe('');
  expect(await fails('wait-surface')).toBe(
    'Error: wait-surface requires exactly one of --pattern, --exit, --agent-state, --program-state',
  );
  expect(await fails('wait-surface --exit --timeout 0.05')).toMatch(/^Error: timeout: /);

  // It fails whether the tab closes before its request or after.
  const waiting = box.run('wait-surface', '--surface', 'surface:2', '--pattern', 'never');
  await box.call('surface.send_text', { surface_id: 'surface:2', text: '\n' });
  expect(await waiting).toMatchObject({ code: 1, stderr: expect.stringMatching(/^Error: not_found: /) });
});

test('paste is bracketed only if the program asked, and cannot be ended from inside', async (t) => {
  const { box } = await started(t);
  const cases = { '': 'a^Mb^Mc', '\\033[?2004h': '^[[200~a\nb^M\nc^[[201~' };
  for (const [mode, shown] of Object.entries(cases)) {
    const argv = ['sh', '-c', `stty raw opost -echo; printf '${mode}set\\n'; cat -v`];
    const { surface_id } = await box.call('surface.create', { argv });
    await box.call('surface.wait', { surface_id, pattern: 'set' });
    await box.exec('programa', ['paste', '--surface', surface_id], { input: 'a\nb\r\n\x1b[201~c' });
    await box.waitForText({ surface_id }, `set\n${shown}`);
  }
});

test('watch-events prints a line for each event, and carries on with the next server', async (t) => {
  const { box, ok, fails } = await started(t);
  expect(await fails('watch-events')).toContain('requires --agent-state');
  const watchers = [['watch-events'], ['--json', 'watch-events', '--no-reconnect']].map((words) => {
    const child = spawn('programa', [...words, '--workspace-lifecycle'], { env: box.env });
    box.onCleanup(() => child.kill());
    const watcher = { child, text: '' };
    child.stdout.on('data', (data) => {
      watcher.text += data;
    });
    return watcher;
  });
  const [plain, json] = watchers;
  let count = 0;
  const afterRename = (watcher, title) => async () => {
    await box.call('workspace.rename', { workspace_id: 'workspace:1', title: `${title} ${count++}` });
    return watcher.text;
  };
  const line = new RegExp(`^\\[workspace_lifecycle\\] kind=renamed title="old \\d+" ts=[\\d.]+ workspace_id=${UUID}\n`);
  await expect.poll(afterRename(plain, 'old')).toMatch(line);
  await expect.poll(afterRename(json, 'old')).toMatch(/^\{"event":"workspace_lifecycle".*\}\n/);

  await ok('kill-server');
  await expect.poll(() => json.child.exitCode).toBe(1);
  await box.start();
  await expect.poll(afterRename(plain, 'new')).toContain('title="new ');
});
