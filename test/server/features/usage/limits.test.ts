import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { isAlive } from '../../../../src/server/host/processes.ts';
import { Sandbox } from '../../../support/sandbox.ts';
import { Api } from '../../support.ts';
import { EMAIL, readIn, signedIn, standInClaude, standInCodex, withoutRealAgents } from './support.ts';

const box = withoutRealAgents(new Sandbox({}));
const api = new Api(box);
beforeAll(() => box.ok('new', '-d'));
afterAll(() => box.dispose());
beforeEach(() => {
  for (const name of ['bin/claude', 'bin/codex', '.claude', '.programa/claude-rate-limits.json'])
    rmSync(join(box.home, name), { recursive: true, force: true });
});

const limits = async () => (await api.call('usage.limits', {})).providers;
const FILE = '.claude/tmp/rate-limits.json';
const record = (more = {}) =>
  JSON.stringify({ five_hour: { used_percentage: 17, resets_at: '1785171600' }, updated_at: Date.now(), ...more });

describe('Claude', () => {
  test('has a row for each window in the file', async () => {
    standInClaude(box);
    box.write(FILE, `\ufeff${record({ seven_day: { used_percentage: 130 } })}\r\n`);
    expect(await limits()).toEqual([
      {
        ...{ provider: 'claude', plan: null, credits: null, error: null },
        windows: [
          { label: 'Current session', used_percent: 17, window_minutes: 300, resets_at: 1785171600 },
          { label: 'Weekly', used_percent: 100, window_minutes: 10080, resets_at: null },
        ],
      },
    ]);
  });

  test("takes the newer of the file and the status line's record", async () => {
    standInClaude(box);
    box.write(FILE, record({ updated_at: Date.now() - 60_000 }));
    const input = JSON.stringify({ rate_limits: { seven_day: { used_percentage: 41.4, resets_at: 1785600000 } } });
    await box.exec('programa', ['statusline'], { input });
    expect(await box.ok('usage', 'limits')).toBe('Claude\n  Weekly  59% left  has reset since\n');
    box.write(FILE, record());
    expect((await limits())[0].windows).toMatchObject([{ used_percent: 17 }]);
  });

  test.for([
    ['over an hour old', () => record({ updated_at: Date.now() - 3_700_000 })],
    ['dated ahead', () => record({ updated_at: Date.now() + 600_000 })],
    ['over 1 MiB', () => record({ padding: 'x'.repeat(1024 * 1024) })],
    ['without a window', () => record({ five_hour: null })],
  ])('is left out if the file is %s', async ([, content]) => {
    standInClaude(box);
    box.write(FILE, content());
    expect(await limits()).toEqual([]);
  });

  test('is left out unless it is installed and signed in', async () => {
    box.write(FILE, record());
    expect(await box.ok('usage', 'limits')).toBe('No usage available\n');
    for (const script of ['exit 1', `echo '{"loggedIn":false}'`]) {
      standInClaude(box, script);
      expect(await limits()).toEqual([]);
    }
  });

  test('says why it could not be read', async () => {
    standInClaude(box);
    const path = box.write(FILE, '{"five_hour":');
    expect(await limits()).toMatchObject([{ windows: [], error: `${path} is not JSON` }]);
    box.write(FILE, record());
    standInClaude(box, `echo ${EMAIL} >&2; exit 3`);
    expect(await limits()).toMatchObject([{ windows: [], error: 'claude auth status exited with status 3' }]);
  });
});

describe('OpenAI', () => {
  const codexEnded = () => expect.poll(() => isAlive(Number(readIn(box, 'codex.pid')))).toBe(false);

  test('labels windows by their length, discards the email, and ends the program', async () => {
    const codex = {
      primary: { usedPercent: 90, windowDurationMins: 10080, resetsAt: 1785600000 },
      secondary: { usedPercent: 25, windowDurationMins: 300, resetsAt: 1785171600 },
      credits: { hasCredits: true, unlimited: false, balance: '120.5000' },
    };
    standInCodex(box, signedIn({ rateLimits: null, rateLimitsByLimitId: { codex } }));
    expect(await limits()).toEqual([
      {
        ...{ provider: 'openai', plan: 'pro', credits: '120.5', error: null },
        windows: [
          { label: 'Current window', used_percent: 25, window_minutes: 300, resets_at: 1785171600 },
          { label: 'Weekly', used_percent: 90, window_minutes: 10080, resets_at: 1785600000 },
        ],
      },
    ]);
    const sent = readIn(box, 'codex.log').trim().split('\n');
    expect(sent.map((line) => JSON.parse(line))).toEqual([
      { id: 0, method: 'initialize', params: { clientInfo: { name: 'programa', version: expect.any(String) } } },
      { method: 'initialized', params: {} },
      { id: 1, method: 'account/read', params: { refreshToken: false } },
      { id: 2, method: 'account/rateLimits/read' },
    ]);
    await codexEnded();
  });

  test('is left out when signed out, and has no rows with an API key', async () => {
    standInCodex(box, { 'account/read': { result: { account: null } } });
    expect(await limits()).toEqual([]);
    standInCodex(box, { 'account/read': { result: { account: { type: 'apiKey' } } } });
    expect(await box.ok('usage', 'limits')).toBe('OpenAI  API key\n  No plan limits\n');
  });

  test('passes on an error without the email', async () => {
    standInCodex(box, { 'account/read': { error: { message: `no access for ${EMAIL}` } } });
    expect(await limits()).toMatchObject([{ error: 'codex: no access for your account' }]);
    box.write('bin/codex', '#!/bin/sh\nexit 2\n');
    expect(await limits()).toMatchObject([{ error: 'codex app-server ended without an answer' }]);
  });

  test('ends a program that does not answer', async () => {
    standInCodex(box, {});
    expect(await limits()).toMatchObject([{ windows: [], error: 'codex app-server did not answer' }]);
    await codexEnded();
  });
});
