import { cpSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, sandbox } from '../../../support/sandbox.ts';
import { Api, sharedServer } from '../../support.ts';

const FOREIGN = ['TMUX', 'TMUX_PANE', 'COLUMNS', 'LINES', 'KITTY_WINDOW_ID', 'ITERM_SESSION_ID', 'CLAUDECODE', 'STY'];

const api = sharedServer({
  env: {
    ...Object.fromEntries(FOREIGN.map((name) => [name, '1'])),
    TERM: 'screen',
    TERM_PROGRAM: 'other',
    OWN: 'kept',
  },
});

async function environmentOf(t, server, params = {}) {
  const made = await server.window(t, { argv: ['env'], remain_on_exit: true, ...params });
  const lines = (await server.output(made)).split('\n');
  return { made, env: Object.fromEntries(lines.map((line) => line.split(/=(.*)/))) };
}

async function serverWith(t, options) {
  const own = new Api(sandbox(t, options));
  await own.box.run('new', '-d');
  return own;
}

test('a pane knows itself and its server, and not what started the server', async (t) => {
  const { made, env } = await environmentOf(t, api);
  expect(env).toMatchObject({
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'programa',
    PROGRAMA_SURFACE_ID: made.surface_id,
    PROGRAMA_WORKSPACE_ID: made.workspace_id,
    PROGRAMA_SOCKET_PATH: api.box.socketPath,
    PROGRAMA_SOCKET: api.box.socketPath,
    PROGRAMA_BUNDLED_CLI_PATH: realpathSync(join(ROOT, 'bin/programa')),
    PROGRAMA_PORT: '9110',
    PROGRAMA_PORT_END: '9119',
    PROGRAMA_PORT_RANGE: '10',
    OWN: 'kept',
  });
  expect(join(env.PATH.split(':')[0], 'programa')).toBe(env.PROGRAMA_BUNDLED_CLI_PATH);
  expect([...FOREIGN, 'PROGRAMA_UNWRAPPED'].filter((name) => name in env)).toEqual([]);
});

test("a caller's variables arrive as they are, but cannot change a pane's identity", async (t) => {
  const given = { initial_env: { A: '$(id) "é"' }, env: { OWN: 'new', PROGRAMA_SURFACE_ID: 'other' } };
  const { made, env } = await environmentOf(t, api, given);
  expect(env).toMatchObject({ A: '$(id) "é"', OWN: 'new', PROGRAMA_SURFACE_ID: made.surface_id });
  for (const bad of [{ 'A=B': '' }, { A: 'x\0y' }, { A: 1 }]) {
    await api.fails('invalid_params', 'window.create', { env: bad });
  }
});

test('settings reach the environment, and a block of ports ends at the last port', async (t) => {
  const automation = { portBase: 65_530, portRange: 20, claudeCodeIntegration: false };
  expect((await environmentOf(t, await serverWith(t, { settings: { automation } }))).env).toMatchObject({
    PROGRAMA_PORT: '65530',
    PROGRAMA_PORT_END: '65535',
    PROGRAMA_PORT_RANGE: '6',
    PROGRAMA_UNWRAPPED: 'claude',
  });
});

test('a pane inherits only descriptors 0 to 2', async (t) => {
  await api.window(t);
  const made = await api.script(t, 'n=0; while [ $n -lt 99 ]; do [ -e /dev/fd/$n ] && echo $n; n=$((n+1)); done');
  expect(await api.output(made)).toBe('0\n1\n2');
});

test('a new terminal starts where the one it came from is now', async (t) => {
  const folder = join(api.box.home, 'a é');
  mkdirSync(join(folder, 'sub'), { recursive: true });
  const from = await api.script(t, 'cd "a é"; echo moved; read line');
  await expect.poll(async () => (await api.surface(from)).current_directory).toBe(folder);
  const pwd = { surface_id: from.surface_id, argv: ['pwd'], remain_on_exit: true };
  expect(await api.output(await api.call('surface.split', { ...pwd, direction: 'down' }))).toBe(folder);
  expect(await api.output(await api.call('workspace.create', pwd))).toBe(folder);
  expect(await api.output(await api.call('surface.create', { ...pwd, cwd: 'sub' }))).toBe(join(folder, 'sub'));
  expect(await api.output(await api.call('surface.create', { ...pwd, cwd: '~' }))).toBe(api.box.home);
});

test('in a missing directory a shell starts elsewhere and says so, and a command does not start', async (t) => {
  const made = await api.window(t, { cwd: '/no/such/place' });
  expect(made.warning).toContain('/no/such/place');
  await api.box.waitForText(made, '/no/such/place');
  expect((await api.surface(made)).current_directory).toBe(api.box.home);
  const { message } = await api.fails('not_found', 'window.create', { cwd: '/no/such/place', initial_command: 'ls' });
  expect(message).toContain('/no/such/place');
});

test('a missing program is named, and nothing is made', async (t) => {
  const { surface_id } = await api.window(t);
  for (const program of ['no-such-program', api.box.write('not-executable', ''), api.box.home]) {
    const error = await api.fails('unavailable', 'surface.split', { surface_id, direction: 'right', argv: [program] });
    expect(error.message).toContain(program);
  }
  expect((await api.call('surface.list', { surface_id })).surfaces).toHaveLength(1);
});

test('an argument too long for the system is refused, and the longest allowed arrives', async (t) => {
  const longest = 'x'.repeat(127 * 1024);
  const argv = ['sh', '-c', 'printf %s "$0" | wc -c', longest];
  expect((await api.output(await api.window(t, { argv, remain_on_exit: true }))).trim()).toBe(String(longest.length));
  await api.fails('invalid_params', 'window.create', { argv: ['echo', `${longest}x`] });
});

test('a missing shell is named, and another one works', async (t) => {
  const own = await serverWith(t, { settings: { terminal: { shell: '/no/such/shell' } } });
  const made = await own.window(t);
  expect(made.warning).toContain('/no/such/shell');
  await own.call('surface.send_text', { surface_id: made.surface_id, text: 'echo $((6 * 7))-works\n' });
  expect(await own.box.waitForText(made, '42-works')).toContain('/no/such/shell');
});

test("the modules that pnpm's shim adds for us are not on a pane's NODE_PATH", async (t) => {
  const box = sandbox(t);
  const modules = join(box.home, '.pnpm/programa@1/node_modules');
  const root = join(modules, 'programa');
  for (const folder of ['bin', 'dist']) cpSync(join(ROOT, folder), join(root, folder), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'));
  await box.exec(join(root, 'bin/programa'), ['new', '-d', 'cat'], { env: { NODE_PATH: `${modules}:/mine` } });
  expect((await environmentOf(t, new Api(box))).env.NODE_PATH).toBe('/mine');
});
