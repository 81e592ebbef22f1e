import { expect, test } from 'vitest';
import { filterIds, row } from '../../src/cli/output.ts';
import { started, UUID } from './support.ts';

test('an id is dropped only where its twin is there', () => {
  const result = { id: 'A', ref: 'a', comment_id: 'C', grid: 1, list: [{ x_ids: ['B'], x_refs: ['b'], y_ref: null }] };
  expect(filterIds(result, 'refs')).toEqual({
    ref: 'a',
    comment_id: 'C',
    grid: 1,
    list: [{ x_refs: ['b'], y_ref: null }],
  });
  expect(filterIds(result, 'uuids')).toEqual({
    id: 'A',
    comment_id: 'C',
    grid: 1,
    list: [{ x_ids: ['B'], y_ref: null }],
  });
  expect(filterIds(result, 'both')).toEqual(result);
});

test('a title cannot break its row', () => {
  expect(row(true, 'a\nb\x1b[2J', false, 'c')).toBe('* a b [2J  c');
});

test('--id-format shapes plain text and JSON', async (t) => {
  const { box, ok, json } = await started(t);
  const { surface_id, workspace_id } = await box.call('surface.current');
  expect(await ok('trigger-flash')).toBe('OK surface:1 workspace:1');
  expect(await ok('--id-format uuids trigger-flash')).toBe(`OK ${surface_id} ${workspace_id}`);
  expect(await ok('--id-format both trigger-flash')).toBe(`OK surface:1 (${surface_id}) workspace:1 (${workspace_id})`);
  expect(await ok('--id-format both list-panes')).toMatch(new RegExp(`^\\* pane:1 ${UUID} {2}\\[1 surface\\]`));

  const refs = { window_ref: 'window:1', workspace_ref: 'workspace:1', surface_ref: 'surface:1' };
  expect(await json('trigger-flash')).toEqual(refs);
  expect(await json('trigger-flash --id-format uuids')).toEqual({
    window_id: expect.any(String),
    workspace_id,
    surface_id,
  });
  expect(await json('--id-format uuids read-screen')).toMatchObject({ ...refs, surface_id });
  expect(JSON.parse(await ok('rpc surface.current'))).toMatchObject({ ...refs, surface_id });
  expect(JSON.parse(await ok('--id-format refs rpc surface.current'))).not.toHaveProperty('surface_id');
});

test('long output survives a slow reader, and a reader that leaves is no error', async (t) => {
  const { box, ok } = await started(t);
  await ok('send', 'clear; seq 60000; echo end-$?\\n');
  await box.waitForText({}, 'end-0');
  const pipe = (line: string) => box.exec('bash', ['-o', 'pipefail', '-c', line]);
  const count = `(sleep 0.3; grep -c '^[0-9]*[0-9]$')`;
  const all = { code: 0, stdout: '60000\n', stderr: '' };
  expect(await pipe(`programa read-screen --scrollback | ${count}`)).toEqual(all);
  // Node makes a pipe non-blocking, for every program that shares it, until it exits.
  const sharing = `process.stdout; child_process.spawn('sh', ['-c', 'programa read-screen --scrollback >&3'], { stdio: [0, 'ignore', 2, 1] })`;
  expect(await pipe(`node -e "${sharing}" | ${count}`)).toEqual(all);
  expect(await pipe('programa capture-pane -S - | head -c 0')).toEqual({ code: 0, stdout: '', stderr: '' });
});
