import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { needs, Sandbox, which } from '../../../../support/sandbox.ts';
import { Api } from '../../../support.ts';
import { readIn, withoutRealAgents } from '../../usage/support.ts';
import { endedSession, standInAgent, startSession } from './support.ts';

const box = withoutRealAgents(new Sandbox({}));
const api = new Api(box);
beforeAll(async () => {
  standInAgent(box, 'codex');
  box.write('.zshrc', "PS1='ready> '\n");
  box.write('.config/fish/config.fish', "function fish_prompt; echo -n 'ready> '; end\n");
  mkdirSync(join(box.home, '.local/share/fish/generated_completions'), { recursive: true });
  await box.ok('new', '-d');
});
afterAll(() => box.dispose());
beforeEach(() => rmSync(join(box.home, 'resumed'), { force: true }));

let folders = 0;
function folder(name = 'folder') {
  const path = join(box.home, String(folders++), name);
  mkdirSync(path, { recursive: true });
  return path;
}

async function pane(t, { cwd = folder(), shell = 'bash' } = {}) {
  needs(t, shell);
  await api.call('app.set_setting', { key: 'terminal.shell', value: which(shell) });
  const { surface_id, surface_ref } = await api.window(t, { cwd, env: { PS1: 'ready> ' } });
  await box.waitForText({ surface_id }, 'ready>');
  const state = (wanted) => expect.poll(async () => (await api.surface({ surface_id })).shell_state).toBe(wanted);
  if (shell !== 'dash') await state('promptIdle');
  return {
    ...{ surface_id, surface_ref, cwd, state },
    type: (text) => api.call('surface.send_text', { surface_id, text }),
    ended: (id, more = {}) => endedSession(box, surface_id, id, { provider: 'codex', cwd, ...more }),
    command: async (more = {}) => (await api.call('agent.resume', { surface_id, print: true, ...more })).command,
    refusal: async (more = {}) => (await api.fails('invalid_state', 'agent.resume', { surface_id, ...more })).message,
  };
}

const resumedWith = (...words) => expect.poll(() => readIn(box, 'resumed')).toBe(JSON.stringify(words));

test('takes the newest session of the pane, else of its directory', async (t) => {
  const first = await pane(t);
  const link = join(folder(), 'link');
  symlinkSync(first.cwd, link);
  const second = await pane(t, { cwd: link });
  await api.fails('not_found', 'agent.resume', { surface_id: second.surface_id });

  await first.ended('older', { provider: 'opencode' });
  await first.ended('newer');
  expect(await second.command()).toBe('codex resume newer');
  expect(await first.command({ provider: 'opencode' })).toBe('opencode --session older');
  const report = await startSession(box, first.surface_id, 'newer', { provider: 'codex' });
  expect(await second.command(), 'not one that runs').toBe('opencode --session older');

  const elsewhere = folder();
  await second.ended('own', { cwd: elsewhere });
  await report('end');
  expect(await second.command()).toBe(`cd ${elsewhere} && codex resume own`);
  expect(await first.command({ session_id: 'own' })).toBe(`cd ${elsewhere} && codex resume own`);
  rmSync(elsewhere, { recursive: true });
  expect(await second.command()).toBe('codex resume own');
});

test('a Claude session without a prompt does not displace the one before it', async (t) => {
  const { surface_id, ended, command } = await pane(t);
  await ended('used', { provider: 'claude' });
  await (await startSession(box, surface_id, 'empty', { transcript_path: join(box.home, 'none.jsonl') }))('end');
  await ended('--help', { provider: 'claude' });
  expect(await command()).toBe('claude --resume used');
});

test('an id that is not recorded needs its provider', async (t) => {
  const { surface_id, command } = await pane(t);
  const commands = {
    'claude-code': 'claude --resume x1',
    gemini: 'gemini --resume x1',
    copilot: 'copilot --resume=x1',
    cursor: 'agent --resume x1',
  };
  for (const [provider, expected] of Object.entries(commands))
    expect(await command({ provider, session_id: 'x1' })).toBe(expected);
  expect(await command({ provider: 'aider' })).toBe('aider --restore-chat-history');
  await api.fails('not_found', 'agent.resume', { surface_id, session_id: 'x1' });
  await api.fails('invalid_params', 'agent.resume', { surface_id, session_id: 'x1', provider: 'other' });
  for (const session_id of ['', '--yolo', 'a\nb', 'a\x1b[201~', 'x'.repeat(257)])
    await api.fails('invalid_params', 'agent.resume', { surface_id, session_id, provider: 'codex' });
});

test.for(['bash', 'zsh', 'fish', 'dash'])('%s gets awkward ids and directories as they are', async (shell, t) => {
  const { surface_ref, ended } = await pane(t, { shell });
  const id = `it's "a" $(id) \`id\` !! \\' \\\\ * ~ #é`;
  for (const name of [`-a b'c"d\\e$f!g%s日本`, "-two\nlines\t'\\n%s!\x1b[201~é\n"]) {
    const cwd = folder(name);
    await ended(id, { cwd });
    const printed = await box.ok('resume', '--surface', surface_ref, '--print');
    const force = shell === 'dash' ? ['--force'] : [];
    await expect
      .poll(() => box.run('resume', '--surface', surface_ref, ...force))
      .toMatchObject({
        stdout: `OK ${surface_ref}: ${printed}`,
      });
    await resumedWith(cwd, 'resume', id);
  }
});

test.for(['bash', 'zsh', 'fish'])('typed in %s itself, it resumes at the next prompt', async (shell, t) => {
  const { cwd, ended, type } = await pane(t, { shell });
  await ended('mine');
  await type('programa resume\n');
  await resumedWith(cwd, 'resume', 'mine');
});

test('dash gets no paste, even if a program has left pastes on', async (t) => {
  const { surface_id, cwd, ended, type } = await pane(t, { shell: 'dash' });
  await ended('left-on');
  await type("printf '\\033[?2004h%s\\n' on-$((6 * 7))\r");
  await box.waitForText({ surface_id }, 'on-42');
  await api.call('agent.resume', { surface_id, force: true });
  await resumedWith(cwd, 'resume', 'left-on');
});

test('tells the person if the prompt does not come back', async (t) => {
  const { ended, type } = await pane(t);
  await ended('mine');
  await type('programa resume; sleep 100\n');
  await expect
    .poll(async () => (await api.call('notification.list', {})).notifications)
    .toMatchObject([{ title: 'Not resumed', body: expect.stringContaining('sleep is in front') }]);
});

test('refuses while an agent runs, even by force', async (t) => {
  const { surface_id, ended, refusal } = await pane(t);
  await ended('old');
  await startSession(box, surface_id, 'new');
  for (const force of [false, true]) expect(await refusal({ force })).toContain('Claude Code is still running');
});

test('types away from a prompt only by force', async (t) => {
  const { surface_id, ended, type, state, refusal } = await pane(t);
  await ended('abc');
  await type('read -r line; echo "read: $line"\n');
  await state('commandRunning');
  expect(await refusal()).toContain('not at a prompt');
  const json = await box.ok('resume', '--surface', surface_id, '--force', '--json');
  expect(JSON.parse(json)).toMatchObject({
    command: 'codex resume abc',
    provider: 'codex',
    session_id: 'abc',
    surface_id,
  });
  await box.waitForText({ surface_id }, 'read: codex resume abc');

  const plain = await pane(t, { shell: 'dash' });
  expect(await plain.refusal({ session_id: 'abc' })).toContain('does not mark its prompts');
});

test.for([
  ['bash', 'rm -r '],
  ['bash', 'echo "open\n'],
  ['dash', 'rm -r '],
])('is never joined to what %s holds: %j', async ([shell, typed], t) => {
  const { surface_id, cwd, ended, type, refusal } = await pane(t, { shell });
  await ended('abc');
  await type(typed);
  expect(await refusal({ force: true })).toContain('half typed');
  await api.call('surface.send_key', { surface_id, key: 'ctrl+c' });
  await api.call('agent.resume', { surface_id, force: true });
  await resumedWith(cwd, 'resume', 'abc');
});
