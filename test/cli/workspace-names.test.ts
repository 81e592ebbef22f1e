import { expect, test } from 'vitest';
import { started } from './support.ts';

test('a workspace is named by its number or its whole title, and never by a guess', async (t) => {
  const { box, ok, fails } = await started(t);
  await ok(
    'tmux neww -d -t 5 -n build ; neww -d -n twin ; neww -d -n twin ; new -d -s other -n far ; neww -d -n build',
  );
  await box.call('window.focus', { window_id: 'work' });
  expect(await ok('select-workspace --workspace 5')).toBe('OK workspace:2');
  expect(await ok('select-workspace --workspace build')).toBe('OK workspace:2');
  expect(await ok('rename-workspace --workspace far near')).toBe('OK workspace:5');
  expect(await ok('rename-workspace --window other --workspace build built')).toBe('OK workspace:6');
  expect(await fails('close-workspace --workspace twin')).toContain(
    "'twin' is the title of workspace:3 and workspace:4",
  );
  expect(await fails('close-workspace --workspace bui')).toContain("no workspace has the number or title 'bui'");
  expect(await fails('close-workspace --workspace surface:1')).toContain('must be a UUID or a ref');
});

test('with --json, a failure is JSON on stderr', async (t) => {
  const { fails } = await started(t);
  const errorOf = async (line: string) => JSON.parse(await fails(line)).error;
  expect(await errorOf('--json close-surface --surface surface:9')).toEqual({
    code: 'not_found',
    message: 'no such surface: surface:9',
    data: { surface_id: 'surface:9' },
  });
  expect(await errorOf('tree --json --nope')).toMatchObject({ code: 'usage' });
  expect(await errorOf('--json has-session -t none')).toEqual({ code: 'failed', message: "can't find session: none" });
});
