import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { countTokens } from '../../../../src/server/features/usage/transcripts.ts';
import { ROOT, sandbox } from '../../../support/sandbox.ts';
import { Api } from '../../support.ts';
import { endedSession, startSession } from '../agents/resume/support.ts';

const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const reply = (id, usage, more = {}) => ({ type: 'assistant', message: { id, usage, ...more } });
const record = (response_id, usage) => ({ type: 'token_usage_record', payload: { response_id, usage } });
const running = (info) => ({ type: 'event_msg', payload: { type: 'token_count', info } });
const count = async (provider, path) => (await countTokens({ provider, id: 'id', path }))[0].tokens;

test("counts each of Claude's messages once, across its helpers' files", async (t) => {
  const box = sandbox(t);
  const usage = { input_tokens: 1, output_tokens: 20, cache_read_input_tokens: 300, cache_creation_input_tokens: 4000 };
  const iterations = [
    { type: 'message', input_tokens: 10_000 },
    { type: 'advisor_message', input_tokens: 50_000 },
  ];
  const whole = lines(
    reply('a', { ...usage, output_tokens: 2 }),
    reply('a', usage, { content: '日\u2028'.repeat(100_000) }),
    reply('b', { input_tokens: 10_000, iterations }),
    reply('c', usage, { model: '<synthetic>' }),
    { type: 'user', message: { id: 'd', usage } },
  );
  const path = box.write('id.jsonl', whole.replaceAll('\n', '\r\n') + lines(reply('e', usage)).slice(0, -4));
  const helper = lines(reply('a', { output_tokens: 5 }), reply('f', { output_tokens: 600 }));
  box.write('id/subagents/deep/agent-1.jsonl', helper.trimEnd());
  box.write('id/subagents/notes.jsonl', lines(reply('g', usage)));
  expect(await count('claude', path)).toEqual({
    input: 60_001,
    output: 620,
    cache_read: 300,
    cache_write: 4000,
    total: 64_921,
  });
});

test("sums Codex's records once each, else takes its largest running total", async (t) => {
  const box = sandbox(t);
  const usage = { input_tokens: 100, cached_input_tokens: 70, output_tokens: 9, reasoning_output_tokens: 5 };
  const totals = [{ total_token_usage: usage }, null, { total_token_usage: { input_tokens: 50 } }].map(running);
  const once = { input: 30, output: 9, cache_read: 70, cache_write: 0, total: 109 };
  expect(await count('codex', box.write('old.jsonl', lines(...totals)))).toEqual(once);
  const records = lines(...totals, record('a', usage), record('a', usage), record('b', usage));
  expect(await count('codex', box.write('new.jsonl', records))).toMatchObject({ input: 60, total: 218 });
});

test('programa usage lists running and ended sessions by workspace', async (t) => {
  const box = sandbox(t);
  await box.start();
  expect(await box.ok('usage')).toBe('No agent sessions\n');
  const first = await box.call('surface.current', {});
  const second = await box.call('workspace.create', {});
  await box.call('workspace.rename', { workspace_id: first.workspace_id, title: 'api' });
  await box.call('workspace.rename', { workspace_id: second.workspace_id, title: 'web' });
  box.write('.claude/projects/-w/one.jsonl', lines(reply('a', { input_tokens: 1200, output_tokens: 34 })));
  box.write('.codex/sessions/2026/07/27/rollout-T1-two.jsonl', lines(record('a', { input_tokens: 6 })));
  await endedSession(box, first.surface_id, 'one');
  await (await startSession(box, first.surface_id, 'one'))('turn_start');
  await endedSession(box, second.surface_id, 'two', { provider: 'codex' });
  await endedSession(box, second.surface_id, 'three', { provider: 'gemini' });
  await startSession(box, second.surface_id, 'four', { transcript_path: box.home });

  expect((await box.ok('usage')).split('\n')).toEqual([
    'WORKSPACE    AGENT   SESSION  STATE    INPUT  OUTPUT  CACHE READ  CACHE WRITE  TOTAL  TITLE',
    'workspace:1  claude  one      working  1,200      34           0            0  1,234  api',
    'workspace:2  codex   two      ended        6       0           0            0      6  web',
    'Total                                  1,206      34           0            0  1,240',
    'Skipped claude four: it has no transcript',
    'Skipped gemini three: only the transcripts of Claude Code and Codex can be read',
    '',
  ]);
  expect(await new Api(box).call('usage.tokens', { workspace_id: first.workspace_id })).toMatchObject({
    workspaces: [{ sessions: [{ provider: 'claude', session_id: 'one', state: 'working' }], tokens: { total: 1234 } }],
    tokens: { total: 1234 },
    skipped: [],
  });
});

test('neither the command line nor the server holds the reader of transcripts', () => {
  // The build breaks long lines, even inside a string.
  const holdsReader = (name) =>
    readFileSync(join(ROOT, 'dist', name), 'utf8')
      .replaceAll('\\\n', '')
      .includes('token_usage_record');
  expect(readdirSync(join(ROOT, 'dist')).filter((name) => name.endsWith('js') && holdsReader(name))).toEqual([
    'usage-reader.cjs',
  ]);
});
