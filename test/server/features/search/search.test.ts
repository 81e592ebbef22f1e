import { expect, test } from 'vitest';
import { sharedServer } from '../../support.ts';

const api = sharedServer({ settings: { terminal: { scrollbackLines: 100_000 } } });

async function printed(t, script: string) {
  const made = await api.script(t, script, { cols: 40, rows: 10 });
  await api.call('surface.wait', { surface_id: made.surface_id, exit: true });
  return made;
}
const texts = async (params) => (await api.call('surface.search', params)).matches.map(({ text }) => text);

test('every terminal is searched, newest first, unless a target narrows it', async (t) => {
  const { window_id, workspace_id, surface_id } = await printed(t, 'echo hit 1; seq 50; echo hit 2');
  await printed(t, 'echo hit 3');
  expect(await texts({ pattern: 'hit' })).toEqual(['hit 3', 'hit 2', 'hit 1']);
  for (const target of [{ window_id }, { workspace_id }, { surface_id }])
    expect(await texts({ pattern: 'hit', ...target })).toEqual(['hit 2', 'hit 1']);
  await api.fails('not_found', 'surface.search', { pattern: 'hit', surface_id: 'surface:999' });
});

test('text is found across colours and wraps, as it is or as a regex', async (t) => {
  const { surface_id } = await printed(t, String.raw`printf '%038da.\033[31mB\033[m 日本 \naxB\n' 0`);
  const line = `${'0'.repeat(38)}a.B 日本`;
  const find = (params) => texts({ surface_id, ...params });
  expect(await find({ pattern: 'a.B' })).toEqual([line]);
  expect(await find({ pattern: 'a.b' })).toEqual([]);
  expect(await find({ pattern: 'a.b', ignore_case: true, regex: true })).toEqual(['axB', line]);
  expect(await find({ pattern: '\\p{Script=Han}$', regex: true })).toEqual([line]);
  expect(await find({ pattern: '31m' })).toEqual([]);
  await api.fails('invalid_params', 'surface.search', { pattern: '[', regex: true });
});

test('a long history gives exact pages, context and line ids, and is read whole', async (t) => {
  const { surface_id } = await printed(t, "seq -f 'line %020.0f' 0 109999");
  const lineAt = (id) => `line ${String(id).padStart(20, '0')}`;
  const kept = (await api.call('surface.read_text', { surface_id, scrollback: true })).text.split('\n');
  const firstId = 110_000 - kept.length;
  expect(kept.length).toBeGreaterThanOrEqual(100_000);
  expect(kept.findIndex((line, index) => line !== lineAt(firstId + index))).toBe(-1);
  expect((await api.call('surface.capture', { surface_id, start: '-' })).text.trimEnd() === kept.join('\n')).toBe(true);

  const found = [];
  for (let offset = 0; offset !== undefined; ) {
    const page = await api.call('surface.search', {
      surface_id,
      pattern: '00$',
      regex: true,
      context: 100,
      limit: 300,
      offset,
    });
    found.push(...page.matches);
    offset = page.nextOffset;
  }
  const lines = (from, to) => kept.slice(Math.max(0, from - firstId), to - firstId).join();
  expect(found.map(({ line, text, before, after }) => [line, text, before.join(), after.join()])).toEqual(
    Array.from({ length: 1000 }, (_, index) => 109_900 - index * 100).map((id) => [
      id,
      lineAt(id),
      lines(id - 100, id),
      lines(id + 1, id + 101),
    ]),
  );
  expect(
    (await api.call('surface.search', { surface_id, pattern: lineAt(50_000), limit: 1 })).nextOffset,
  ).toBeUndefined();
});

test('a runaway regex times out, while other searches are answered', async (t) => {
  const { surface_id } = await printed(t, `echo ${'a'.repeat(60)}!`);
  const runaway = api.fails('timeout', 'surface.search', { surface_id, pattern: '(a+)+$', regex: true });
  expect(await Promise.race([runaway, texts({ surface_id, pattern: 'a!' })])).toHaveLength(1);
  await runaway;
});
