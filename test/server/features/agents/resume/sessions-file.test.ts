import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SessionsFile } from '../../../../../src/server/features/agents/resume/sessions-file.ts';
import { Log } from '../../../../../src/server/host/log.ts';
import { sandbox } from '../../../../support/sandbox.ts';
import { readIn } from '../../usage/support.ts';
import { startSession } from './support.ts';

const NAME = '.programa/agent-last-sessions.json';
const entry = (sessionId, age = 0, more = {}) => ({
  ...{ provider: 'claude', sessionId, surfaceId: sessionId, endedAt: Date.now() / 1000 - age },
  ...more,
});
const fileIn = (box) => new SessionsFile(join(box.home, NAME), new Log(join(box.home, 'log')));
const storedIds = (box) => JSON.parse(readIn(box, NAME)).sessions.map(({ sessionId }) => sessionId);

async function add(file, ...entries) {
  for (const each of entries) file.add(each);
  await file.saved();
}

test('holds one entry for each pane and agent, for 7 days, and 50 at most', async (t) => {
  const box = sandbox(t);
  const file = fileIn(box);
  await add(file, entry('expired', 7 * 86_400 + 1), entry('week', 7 * 86_400 - 600), entry('a', 3));
  await add(file, entry('b', 2, { surfaceId: 'a' }), entry('c', 1, { surfaceId: 'a', provider: 'codex' }));
  expect(storedIds(box)).toEqual(['c', 'b', 'week']);
  expect(statSync(join(box.home, NAME)).mode & 0o777).toBe(0o600);
  await add(file, ...Array.from({ length: 60 }, (_, n) => entry(`n${n}`, 100 + n)));
  expect(storedIds(box)).toHaveLength(50);
  expect(storedIds(box).at(-1)).toBe('n47');
  expect(readdirSync(join(box.home, '.programa'))).toEqual(['agent-last-sessions.json']);
});

test("waits for another server's write, and keeps what that wrote", async (t) => {
  const box = sandbox(t);
  const lock = box.write(`${NAME}.lock`, '');
  const file = fileIn(box);
  file.add(entry('ours'));
  await new Promise((resolve) => setTimeout(resolve, 1));
  expect(file.list()).toMatchObject([{ sessionId: 'ours' }]);
  box.write(NAME, `\ufeff${JSON.stringify({ version: 1, sessions: [entry('theirs', 5, { extra: true })] })}`);
  // As if that server had died before it let go.
  utimesSync(lock, 0, 0);
  await file.saved();
  expect(JSON.parse(readIn(box, NAME)).sessions).toMatchObject([{ sessionId: 'ours' }, { extra: true }]);
});

test.for([
  ['cut short', '{"version":1,"sess', []],
  ['newer', JSON.stringify({ version: 2, sessions: [entry('future')] }), []],
  ['partly wrong', JSON.stringify({ version: 1, sessions: [entry('good', 5), { provider: 1 }] }), ['good']],
])('a file that is %s is set aside', async ([, content, kept], t) => {
  const box = sandbox(t);
  box.write(NAME, content);
  await add(fileIn(box), entry('new'));
  expect(storedIds(box)).toEqual(['new', ...kept]);
  const aside = readdirSync(join(box.home, '.programa')).find((name) => name.includes('unreadable'));
  expect(readIn(box, `.programa/${aside}`)).toBe(content);
});

test('what cannot be written is still remembered', async (t) => {
  const box = sandbox(t);
  box.write('.programa', 'a file in the way');
  const file = fileIn(box);
  await add(file, entry('a'));
  expect(file.list()).toMatchObject([{ sessionId: 'a' }]);
});

test('a session that ran when the server stopped can be resumed by the next', async (t) => {
  const box = sandbox(t);
  await box.start();
  const { surface_id, workspace_id } = await box.call('surface.current', {});
  await startSession(box, surface_id, 'abc');
  await box.ok('kill-server');
  await expect.poll(() => readIn(box, NAME)).toBeDefined();
  expect(JSON.parse(readIn(box, NAME))).toEqual({
    version: 1,
    sessions: [
      entry('abc', 0, { cwd: box.home, surfaceId: surface_id, workspaceId: workspace_id, endedAt: expect.any(Number) }),
    ],
  });
  await box.start();
  expect(await box.ok('resume', '--print')).toBe('claude --resume abc\n');
});
