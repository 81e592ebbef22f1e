import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFailed, onTestFinished, test } from 'vitest';
import { Desk } from './support/desk.ts';
import { driverOf } from './support/drivers.ts';

const SHELL = {
  claude: driverOf('claude').shell,
  codex: (cmd: string) => ({ tool: 'exec_command', input: { cmd } }),
};

/** In the order that they are started, and so numbered. */
const TASKS = [
  { agent: 'claude', prompt: 'Greet in French', command: 'echo Bonjour > README.md' },
  { agent: 'claude', prompt: 'Add a licence', command: 'echo MIT > LICENSE && git add . && git commit -qm "Add MIT"' },
  { agent: 'codex', prompt: 'Write the manual', command: 'echo Read me > manual.md' },
  { agent: 'codex', prompt: 'Greet in German', command: 'echo Hallo > README.md' },
  { agent: 'codex', prompt: 'Try a cache', command: 'cat .env > cache.txt' },
] as const;

test('by keyboard alone, five tasks start, show a conflict, land or are dropped, and leave nothing', async () => {
  const desk = new Desk();
  onTestFinished(() => desk.dispose());
  const { box, model, repo } = desk;
  // The agents trust the main checkout, and no folder of a task.
  await desk.setUp(['claude', 'codex'].map(driverOf));
  const read = (path: string) => readFileSync(path, 'utf8');
  const git = async (...args: string[]) => (await box.exec('git', args, { cwd: repo })).stdout.trim();
  box.write('.claude/settings.json', '{"permissions": {"allow": ["Bash"], "defaultMode": "acceptEdits"}}');
  // Else Claude Code offers to change that mode after its first turn.
  box.write('.claude.json', read(join(box.home, '.claude.json')).replace('{', '{"hasSeenAutoDefaultNudge": true,'));
  const unasked = 'approval_policy = "never"\nsandbox_mode = "danger-full-access"\n';
  box.write('.codex/config.toml', unasked + read(join(box.home, '.codex/config.toml')));
  box.write('repo/programa.json', JSON.stringify({ tasks: { setup: 'test -f .env', check: 'test -s README.md' } }));
  for (const name of ['.gitignore', '.worktreeinclude']) box.write(`repo/${name}`, '.env\n');
  box.write('repo/.env', 'KEY=1\n');
  await git('add', '.');
  await git('commit', '-m', 'Set up for tasks');
  for (const { agent, prompt, command } of TASKS) model.script(prompt, SHELL[agent](command));
  model.script('Resolve them', SHELL.codex('echo Bonjour, Hallo > README.md'));

  await box.ok('new', '-d', '-s', 'shop', '-c', repo);
  const host = await box.open(['attach'], { cols: 130, rows: 38 });
  let lastScreen = '';
  onTestFinished(() => {
    lastScreen = host.screen;
  });
  onTestFailed(() => console.log(lastScreen));
  const sidebar = () => host.rows.map((row) => row.slice(0, 27)).join('\n');
  const tasks = async () => (await box.call('task.list', { repo })).tasks;
  const answered = (words: string) => model.heard(words).some(({ results }) => results.length > 0);
  const allRest = () =>
    expect.poll(async () => (await tasks()).filter((task) => task.agent_state !== 'idle')).toEqual([]);
  await host.waitForText('C-b T starts a task');

  host.press('C-b', 'T');
  for (const [index, { prompt }] of TASKS.entries()) {
    if (index === 2) host.press('Tab', 'Right', 'S-Tab');
    host.type(`${prompt}\r`);
    // While one Codex sets up its folder, another writes a warning across its own input box.
    if (index === 2) await expect.poll(() => answered(prompt)).toBe(true);
    if (index > 0) continue;
    await host.waitForText('Trust this repository?');
    host.press('y');
  }
  await host.waitForText('try-cache started with codex');
  host.press('Escape');
  await expect.poll(() => TASKS.filter(({ prompt }) => !answered(prompt))).toEqual([]);
  await allRest();
  await expect.poll(() => sidebar().match(/conflict/gi)).toHaveLength(2);
  const conflicts = (await tasks()).flatMap(({ branch, conflicts_with }) =>
    conflicts_with.map((other) => [branch, other]),
  );
  expect(Object.fromEntries(conflicts)).toEqual({ 'greet-french': 'greet-german', 'greet-german': 'greet-french' });

  host.press('C-b', 'G');
  await host.waitForText('Tick the tasks to land');
  host.press('Space', 'Down', 'Space', 'Down', 'Space');
  await host.waitForText('Land 3 tasks, in a queue');
  host.press('Enter');
  await host.waitForText('Landed greet-french, add-licence, write-manual');
  expect(await git('ls-files', '*.md', 'LICENSE')).toBe('LICENSE\nREADME.md\nmanual.md');

  host.press('C-b', '4', 'C-b', 'G');
  await host.waitForText('conflicts with main');
  host.press('Enter');
  await host.waitForText('hand to its agent');
  expect(read(join(repo, 'README.md'))).toBe('Bonjour\n');
  host.press('f');
  await expect.poll(() => answered('Resolve them')).toBe(true);
  await allRest();
  host.press('C-b', 'G', 'Enter');
  await host.waitForText('Landed greet-german on main');
  expect(read(join(repo, 'README.md'))).toBe('Bonjour, Hallo\n');

  const [{ path }] = await tasks();
  async function drop() {
    host.press('C-b', 'D');
    await host.waitForText('Drop try-cache?');
    host.press('Enter');
    await host.waitForText('Dropped try-cache');
    expect(await tasks()).toEqual([]);
  }
  await drop();
  host.press('C-b', 'Z');
  await host.waitForText('Restored try-cache');
  expect(['cache.txt', '.env'].map((name) => read(join(path, name)))).toEqual(['KEY=1\n', 'KEY=1\n']);
  await drop();

  expect((await git('worktree', 'list')).split('\n')).toHaveLength(1);
  expect(await git('branch')).toBe('* main');
  expect(await git('status', '--short')).toBe('');
  await expect.poll(sidebar).not.toMatch(/greet|licence|manual|cache/);
  expect((await box.call('workspace.list', {})).workspaces).toHaveLength(1);
});
