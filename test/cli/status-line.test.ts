import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readIn } from '../server/features/usage/support.ts';
import { sandbox } from '../support/sandbox.ts';

const RECORD = '.programa/claude-rate-limits.json';
const five_hour = { used_percentage: 12.5, resets_at: 1785171600 };
const settings = (command) => JSON.stringify({ statusLine: { type: 'command', command } });
const status = (box, input, args = [], env = {}) => box.exec('programa', ['statusline', ...args], { input, env });

test('records only the limits, privately, and starts no server', async (t) => {
  const box = sandbox(t);
  const input = JSON.stringify({ session_id: 'abc', rate_limits: { five_hour } });
  expect(await status(box, input)).toEqual({ code: 0, stdout: '', stderr: '' });
  for (const other of ['{}', 'null', 'not JSON']) expect((await status(box, other)).code).toBe(0);
  expect(JSON.parse(readIn(box, RECORD))).toEqual({ version: 1, five_hour, updated_at: expect.any(Number) });
  expect(statSync(join(box.home, RECORD)).mode & 0o777).toBe(0o600);
  expect(existsSync(box.socketPath)).toBe(false);
});

test("gives the user's command the same input, even if nothing can be recorded", async (t) => {
  const box = sandbox(t);
  box.write('.programa', 'a file in the way');
  box.write('.claude/settings.json', `\ufeff${settings("printf '\\033[1m'; cat; exit 3")}`);
  const input = `${JSON.stringify({ rate_limits: { five_hour }, text: "é'$(x)".repeat(20_000) })}\n`;
  expect(await status(box, input)).toEqual({ code: 3, stdout: `\x1b[1m${input}`, stderr: '' });
  expect(await status(box, input, ['--command', 'echo unread'])).toEqual({ code: 0, stdout: 'unread\n', stderr: '' });
});

test("looks for the command where Claude would, the project's first", async (t) => {
  const box = sandbox(t);
  const input = JSON.stringify({ workspace: { project_dir: join(box.home, 'project') } });
  const shown = async () => (await status(box, input, [], { CLAUDE_CONFIG_DIR: join(box.home, 'moved') })).stdout;
  for (const name of ['moved/settings.json', 'project/.claude/settings.json', 'project/.claude/settings.local.json']) {
    box.write(name, settings(`echo ${name}`));
    expect(await shown()).toBe(`${name}\n`);
  }
  box.write('project/.claude/settings.local.json', settings('programa statusline'));
  expect(await shown()).toBe('project/.claude/settings.json\n');
});

test('a command that calls programa statusline runs once', async (t) => {
  const box = sandbox(t);
  box.write('.claude/settings.json', settings('programa statusline; echo mine'));
  expect((await status(box, '{}')).stdout).toBe('mine\n');
});

test('finds the command in settings that years of saved permissions have made long', async (t) => {
  const box = sandbox(t);
  const allow = Array.from({ length: 20_000 }, (_, index) => `Bash(npm run task-${index})`);
  box.write('.claude/settings.json', JSON.stringify({ permissions: { allow }, statusLine: { command: 'echo mine' } }));
  expect((await status(box, '{}')).stdout).toBe('mine\n');
});
