import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { defineCommand } from '../../src/cli/command.ts';
import { families, topics } from '../../src/cli/commands/index.ts';
import { commandHelp, explainUnknown, overview } from '../../src/cli/help.ts';
import { flagLabel, flagsOf } from '../../src/cli/params.ts';
import { needs, ROOT, sandbox } from '../support/sandbox.ts';
import { checkCommandLine, commandsIn } from './support.ts';

const commands = families.flatMap((family) => family.commands);

test('help and the version need no server, and start none', async (t) => {
  const box = sandbox(t);
  const { ok } = commandsIn(box);
  const page = await ok('help --all');
  for (const { name } of commands) expect(page).toContain(name);
  expect(await ok('-v')).toBe(`programa ${version}`);
  for (const line of ['new --help', 'new -h', 'help new', '--help new-session']) {
    expect(await ok(line)).toMatch(/^Usage: programa new-session .*\n {2}-s <name> .*Example:/s);
  }
  expect(await ok('select-workspace --help')).toContain('Usage: programa select-workspace --workspace <id>');
  expect(existsSync(box.socketPath)).toBe(false);
});

test('the first help fits a small screen, and each topic that it names has a page', async (t) => {
  const { ok } = commandsIn(sandbox(t));
  const page = await ok('--help');
  const lines = page.split('\n');
  expect(lines.length).toBeLessThan(24);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  expect(page).toMatch(/Tasks:\n {2}task new .*Agents:\n {2}inbox .*Sessions:\n {2}new .*\n {2}tmux /s);
  const named = page.split('Topics: ')[1].split(/,\s/);
  const pages = (await Promise.all(named.map((topic) => ok(`help ${topic}`)))).join('\n');
  const leftOut = commands.filter(({ name }) => !pages.includes(` ${name}  `)).map(({ name }) => name);
  expect(leftOut).toEqual(['new-pane', 'markdown open', 'list-panels', 'send-panel', 'send-key-panel']);
});

test('the man page has every command and flag, and no fault that man sees', async (t) => {
  needs(t, 'man');
  const { stdout, stderr } = await sandbox(t, { env: { MANOPT: '--warnings' } }).run('help', '--man');
  expect(stderr).toBe('');
  const page = stdout.replace(/\s+/g, ' ');
  for (const { name, summary, params } of commands) {
    expect(page, name).toContain(summary);
    for (const [flag] of flagsOf(params)) expect(page, name).toContain(flagLabel(flag));
  }
});

test('no two commands share a name', () => {
  const names = commands.flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

test("each command's help has all its flags, and an example that parses", async () => {
  for (const command of commands) {
    const page = await commandHelp(command);
    for (const [name] of flagsOf(command.params)) expect(page, command.name).toContain(` ${flagLabel(name)}`);
    expect(checkCommandLine(command.example)).toBe(command);
  }
});

test('a family with subcommands has its own overview and errors', async () => {
  const nested = ['notes open', 'notes tag add', 'notes tag list'].map((name) =>
    defineCommand({ name, summary: `Do ${name}`, example: name, params: {}, run: async () => {} }),
  );
  const page = await overview({ ...topics, writing: [{ title: 'Notes', commands: nested }] }, ['notes', 'tag']);
  expect(page).toContain('Notes:\n  notes tag add   Do notes tag add\n  notes tag list  Do notes tag list\n');
  expect(page).not.toContain('notes open');
  expect(explainUnknown(nested, ['notes', 'x'])).toBe("notes: unknown subcommand 'x'");
  expect(explainUnknown(nested, ['notes', 'tag', 'x'])).toBe("notes tag: unknown subcommand 'x'");
  expect(explainUnknown(nested, ['notes'])).toBe('notes requires a subcommand: open, tag');
});

test('usage errors come before any connection', async (t) => {
  const { fails } = commandsIn(sandbox(t));
  const errors = {
    'list-pannes': "unknown command 'list-pannes'. Did you mean list-panes?",
    zzzzzzzzzz: "unknown command 'zzzzzzzzzz'. See 'programa --help'.",
    'split-window -h': "unknown command 'split-window'. For tmux's command, use 'programa tmux split-window'.",
    'neww -d': "unknown command 'neww'. For tmux's command, use 'programa tmux neww'.",
    'list-panes -a': "list-panes: unknown flag '-a'. For tmux's command, use 'programa tmux list-panes'.",
    'list-panes --nope': "list-panes: unknown flag '--nope'",
    '--nope ping': "unknown flag '--nope'",
    '--id-format short ping': "--id-format must be one of refs, uuids, both, not 'short'",
    '-L a/b ping': 'invalid_params: -L takes a name without "/", not "a/b"',
    'ping extra': "ping: unexpected argument 'extra'",
    'rename-workspace': 'rename-workspace requires a title',
    send: 'send requires text',
    'send-panel hi': 'send-panel requires --panel',
    'new-split': 'new-split requires a direction',
    'new-split sideways': "direction must be one of left, right, up, down, not 'sideways'",
    'new-split right --env A': "--env must be NAME=value, not 'A'",
    'read-screen --lines 0': '--lines must be greater than 0',
    'close-surface --surface 1': "--surface must be a UUID or a ref such as surface:1, not '1'",
    'close-surface --surface=': "--surface must be a UUID or a ref such as surface:1, not ''",
    'close-workspace': 'close-workspace requires --workspace',
    'resize-pane -L -R': 'resize-pane requires exactly one of -L, -R, -U, -D',
    'rpc system.ping []': 'rpc: params must be a JSON object',
  };
  for (const [line, message] of Object.entries(errors)) expect(await fails(line)).toBe(`Error: ${message}`);
});

test('the bundle of a plain call holds neither zod nor yargs', () => {
  const bundle = readFileSync(join(ROOT, 'dist/cli-main.cjs'), 'utf8');
  expect(['ZodError', 'recommendCommands'].filter((mark) => bundle.includes(mark))).toEqual([]);
});
